package memories

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// List lists memories. Filters come before the limit.
func (s *Service) List(ctx context.Context, caller wire.Caller, req wire.ListRequest) (wire.MemoryList, error) {
	list := wire.MemoryList{Memories: []wire.MemoryInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		filter, err := listFilter(r, &req)
		if err != nil {
			return err
		}
		list.Block = r.BlockByID(filter.Block).Name
		scope, err := r.ProjectScope("")
		if err != nil {
			return err
		}
		return r.EachVisible(filter, func(m memory.Memory) error {
			if !scope.Accepts(m.Scope.Project) || !selects(&req, &m) || !caller.IsOwner() && !m.InForce(r.Clock()) {
				return nil
			}
			if req.Limit > 0 && len(list.Memories) == req.Limit {
				list.Next = string(list.Memories[req.Limit-1].ID)
				return schema.ErrStop
			}
			list.Memories = append(list.Memories, r.Describe(m))
			return nil
		})
	})
	return list, err
}

func selects(r *wire.ListRequest, m *memory.Memory) bool {
	return (r.Type == "" || m.Type == r.Type) && (m.Core || !r.Core) && (m.IsRestricted() || !r.Restricted) &&
		(r.Tag == "" || slices.ContainsFunc(m.Tags, func(tag string) bool { return memory.NameKey(tag) == memory.NameKey(r.Tag) }))
}

func listFilter(r *core.Reader, req *wire.ListRequest) (schema.MemoryFilter, error) {
	block, err := r.Block(req.Block, memory.Read)
	if err != nil {
		return schema.MemoryFilter{}, err
	}
	filter := schema.MemoryFilter{Block: block.ID, State: memory.Current}
	if req.All {
		filter.State, err = "", r.Caller.MustOwn()
	}
	if req.Restricted {
		err = r.Caller.MustOwn()
	}
	if err == nil && req.Type != "" {
		req.Type, err = wire.ParseType(req.Type)
	}
	if err == nil && req.Cursor != "" {
		last, findErr := r.Find(req.Cursor, memory.Read)
		if findErr != nil {
			return filter, wire.ErrBadCursor()
		}
		filter.Before = last.ID()
	}
	return filter, lists.FirstError(err, wire.CheckLimit(req.Limit))
}

// Get returns one memory.
func (s *Service) Get(ctx context.Context, caller wire.Caller, req wire.Target) (detail wire.MemoryDetail, err error) {
	s.SaveAccessesFor(caller)
	err = s.Read(ctx, caller, func(r *core.Reader) error {
		m, err := r.FindMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		detail.MemoryInfo = r.Describe(*m)
		if all := r.AsOwner(); all != nil {
			return addPast(all, &detail, m)
		}
		return nil
	})
	return detail, err
}

func addPast(r *core.FullReader, detail *wire.MemoryDetail, m *memory.Memory) (err error) {
	if detail.History, err = r.History(m.ID); err != nil {
		return err
	}
	for i := range detail.History {
		detail.History[i].Text = memory.OwnersText(&detail.History[i])
	}
	if detail.Links, err = r.Links(m.ID); err != nil {
		return err
	}
	strength, err := r.StrengthOf(m)
	if err != nil {
		return err
	}
	detail.Uses, detail.Strength = strength.Uses, strength.Strength
	sources, err := r.Sources(m.ID)
	for _, source := range sources {
		if !source.Mention {
			detail.Sources = append(detail.Sources, source.SourceID)
		}
	}
	return err
}
