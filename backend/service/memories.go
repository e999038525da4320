package service

import (
	"context"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// A MemoryInfo is a memory with the name of its Block.
type MemoryInfo struct {
	memory.Memory
	Block string `json:"block"`
	// IsSealed says that Text is only a mark, unless the memory was revealed.
	IsSealed bool `json:"sealed,omitempty"`
}

func (v *view) describe(m memory.Memory) MemoryInfo {
	if !v.caller.IsOwner() {
		// These name other clients, and files and records that may be out of the caller's reach.
		m.DeniedClients, m.Audience, m.Origin.Source, m.SupersededBy, m.Version.Reason = nil, nil, "", "", ""
	}
	m.Text = ownersText(&m)
	return MemoryInfo{m, v.blockByID(m.BlockID).Name, m.IsSealed()}
}

// A ListRequest selects memories of one Block.
type ListRequest struct {
	Block string      `query:"block"`
	Type  memory.Type `query:"type"`
	Tag   string      `query:"tag"`
	Core  bool        `query:"core"`
	// Restricted selects what is sealed or denied to a client, which only the owner may ask for.
	Restricted bool `query:"restricted"`
	// All includes what is superseded, archived or forgotten, which only the owner may ask for.
	All bool `query:"all"`
	// Limit is the size of a page. Without one the list is whole.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A MemoryList is one page of memories, newest first.
type MemoryList struct {
	Block    string       `json:"block"`
	Memories []MemoryInfo `json:"memories"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// List lists memories. Filters come before the limit.
func (s *Service) List(ctx context.Context, caller Caller, req ListRequest) (MemoryList, error) {
	list := MemoryList{Memories: []MemoryInfo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		filter, err := v.listFilter(&req)
		if err != nil {
			return err
		}
		list.Block = v.blockByID(filter.Block).Name
		scope, err := v.projectScope("")
		if err != nil {
			return err
		}
		return v.eachVisible(filter, func(m memory.Memory) error {
			if !scope.Accepts(m.Scope.Project) || !req.selects(&m) || !caller.IsOwner() && !m.InForce(v.clock()) {
				return nil
			}
			if req.Limit > 0 && len(list.Memories) == req.Limit {
				list.Next = string(list.Memories[req.Limit-1].ID)
				return schema.ErrStop
			}
			list.Memories = append(list.Memories, v.describe(m))
			return nil
		})
	})
	return list, err
}

func (r *ListRequest) selects(m *memory.Memory) bool {
	return (r.Type == "" || m.Type == r.Type) && (m.Core || !r.Core) && (m.IsRestricted() || !r.Restricted) &&
		(r.Tag == "" || slices.ContainsFunc(m.Tags, func(tag string) bool { return memory.NameKey(tag) == memory.NameKey(r.Tag) }))
}

func (v *reader) listFilter(req *ListRequest) (schema.MemoryFilter, error) {
	block, err := v.block(req.Block, memory.Read)
	if err != nil {
		return schema.MemoryFilter{}, err
	}
	filter := schema.MemoryFilter{Block: block.ID, State: memory.Current}
	if req.All {
		filter.State, err = "", v.caller.mustOwn()
	}
	if req.Restricted {
		err = v.caller.mustOwn()
	}
	if err == nil && req.Type != "" {
		req.Type, err = parseType(req.Type)
	}
	if err == nil && req.Cursor != "" {
		last, findErr := v.find(req.Cursor, memory.Read)
		if findErr != nil {
			return filter, errBadCursor()
		}
		filter.Before = last.id()
	}
	return filter, firstError(err, checkLimit(req.Limit))
}

func checkLimit(limit int) error {
	if limit < 0 {
		return memory.Errorf(memory.Invalid, "The limit cannot be negative.").WithHint("Give a number above 0, or none for the whole list.")
	}
	return nil
}

func errBadCursor() error {
	return memory.Errorf(memory.Invalid, "That cursor does not belong to this list.").WithHint("Start again without one.")
}

// A MemoryDetail is a memory with, for the owner, its past and its ties.
type MemoryDetail struct {
	MemoryInfo
	// History is every version, oldest first.
	History []memory.Memory `json:"history,omitempty"`
	Links   []memory.Link   `json:"links,omitempty"`
	Sources []memory.ID     `json:"sources,omitempty"`
	// Uses is how many times a client has been given it.
	Uses     int     `json:"uses"`
	Strength float64 `json:"strength"`
}

// Get returns one memory.
func (s *Service) Get(ctx context.Context, caller Caller, req Target) (detail MemoryDetail, err error) {
	s.saveAccessesFor(caller)
	err = s.look(ctx, caller, func(v *reader) error {
		m, err := v.findMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		detail.MemoryInfo = v.describe(*m)
		if all := v.asOwner(); all != nil {
			return addPast(all, &detail, m)
		}
		return nil
	})
	return detail, err
}

func addPast(v *fullReader, detail *MemoryDetail, m *memory.Memory) (err error) {
	if detail.History, err = v.History(m.ID); err != nil {
		return err
	}
	for i := range detail.History {
		detail.History[i].Text = ownersText(&detail.History[i])
	}
	if detail.Links, err = v.Links(m.ID); err != nil {
		return err
	}
	strength, err := v.strengthOf(m)
	if err != nil {
		return err
	}
	detail.Uses, detail.Strength = strength.Uses, strength.Strength
	sources, err := v.Sources(m.ID)
	for _, source := range sources {
		if !source.Mention {
			detail.Sources = append(detail.Sources, source.SourceID)
		}
	}
	return err
}

// A BlockRequest names a Block, or leaves it to the caller's active one.
type BlockRequest struct {
	Block string `query:"block"`
}
