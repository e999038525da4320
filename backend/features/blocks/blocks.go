package blocks

import (
	"context"
	"strconv"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// Blocks lists the Blocks that the caller can reach.
func (s *Service) Blocks(ctx context.Context, caller wire.Caller, req wire.BlocksRequest) (wire.BlockList, error) {
	list := wire.BlockList{Blocks: []wire.BlockInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		blocks := r.Reachable
		if req.Deleted {
			if err := caller.MustOwn(); err != nil {
				return err
			}
			blocks = r.DeletedBlocks()
		}
		for _, b := range blocks {
			info, err := core.DescribeBlock(r, b)
			if err != nil {
				return err
			}
			if req.SkipSummaries {
				info.Summary = ""
			}
			list.Blocks = append(list.Blocks, info)
		}
		return nil
	})
	return list, err
}

// Block describes one Block that the caller can reach.
func (s *Service) Block(ctx context.Context, caller wire.Caller, req wire.Target) (info wire.BlockInfo, err error) {
	err = s.Read(ctx, caller, func(r *core.Reader) error {
		b, err := r.NamedBlock(req.Ref, memory.Read)
		if err == nil {
			info, err = core.DescribeBlock(r, b)
		}
		return err
	})
	return info, err
}

type blockChange func(*core.Writer) (memory.Block, error)

// changeBlock stores the Block that apply returns, and describes it.
func (s *Service) changeBlock(ctx context.Context, caller wire.Caller, verb string, apply blockChange) (info wire.BlockInfo, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		b, err := apply(w)
		w.Undoable(verb, "the Block", strconv.Quote(b.Name))
		if err == nil {
			err = w.PutBlock(b)
		}
		if err == nil {
			err = w.Settle()
		}
		if err == nil {
			info, err = core.DescribeBlock(w.Reader, w.BlockByID(b.ID))
		}
		return err
	})
	return info, err
}

// CreateBlock makes a Block.
func (s *Service) CreateBlock(ctx context.Context, caller wire.Caller, req wire.CreateBlockRequest) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Created", func(w *core.Writer) (memory.Block, error) {
		if len(w.Reachable) >= memory.MaxBlocks {
			return memory.Block{}, memory.Errorf(memory.TooLarge, "A vault can have %d Blocks.", memory.MaxBlocks).WithHint("Delete one that you no longer need.")
		}
		name, err := w.FreeBlockName(req.Name, "")
		b := memory.NewBlock(name, w.Now())
		b.Description = intake.SecretsOnly().Label(req.Description)
		return b, err
	})
}

// UpdateBlock renames, describes, sets up or activates a Block.
func (s *Service) UpdateBlock(ctx context.Context, caller wire.Caller, req wire.UpdateBlockRequest) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Changed", func(w *core.Writer) (memory.Block, error) {
		found, err := w.NamedBlock(req.Ref, memory.Write)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		if err := w.ApplyBlockFields(&b, req); err != nil {
			return b, err
		}
		if (b.IsInbox() || found.IsInbox()) && (req.Active || b.Everywhere || b.IsInbox() != found.IsInbox()) {
			return b, wire.ErrInbox()
		}
		if req.Active {
			err = w.PutSetting(settings.ActiveBlockKey, string(b.ID))
		}
		if err == nil && req.Summary != nil {
			err = w.SetSummary(&b, *req.Summary, req.SummarySources)
		}
		if err == nil && req.MessageDays != nil {
			err = w.LimitMessages(&b, *req.MessageDays)
		}
		if err == nil && b.PersonalData != found.PersonalData {
			// What a strict setting refused may be welcome now.
			err = w.ClearFileMarks()
		}
		return b, err
	})
}

// DeleteBlock puts a Block and all in it out of reach, and ends its grants. RestoreBlock brings it back.
func (s *Service) DeleteBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Deleted", func(w *core.Writer) (memory.Block, error) {
		found, err := w.NamedBlock(req.Ref, memory.Read)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		if err := w.MustLeaveAnother(found); err != nil {
			return b, err
		}
		b.DeletedAt = w.Now()
		return b, w.RemoveGrants(func(g memory.Grant) bool { return g.BlockID == b.ID })
	})
}

// RestoreBlock brings back the Block of this name or id that was deleted last, without its grants.
func (s *Service) RestoreBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Restored", func(w *core.Writer) (memory.Block, error) {
		found := access.Named(w.DeletedBlocks(), req.Ref)
		if found == nil {
			return memory.Block{}, memory.Errorf(memory.NotFound, "No deleted Block has that name.").WithHint("`cairn block list --deleted` shows them.")
		}
		b := *found
		b.DeletedAt = time.Time{}
		if access.Named(w.Reachable, b.Name) != nil {
			return b, memory.Errorf(memory.Exists, "Another Block is named %q now.", b.Name).WithHint("Rename that one first.")
		}
		return b, w.ClearFileMarks()
	})
}
