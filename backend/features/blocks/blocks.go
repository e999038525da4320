// Package blocks makes, sets up, archives and deletes Blocks.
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

// A Service has the use cases.
type Service struct {
	*core.Store
}

// New returns the Service of an open vault.
func New(store *core.Store) *Service {
	return &Service{Store: store}
}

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

// putBlock stores the Block that prepare returns, and describes it.
func (s *Service) putBlock(
	ctx context.Context, caller wire.Caller, verb string, prepare func(*core.Writer) (memory.Block, error),
) (info wire.BlockInfo, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		b, err := prepare(w)
		if err != nil {
			return err
		}
		w.Undoable(verb, "the Block", strconv.Quote(b.Name))
		if err := w.PutBlock(b); err != nil {
			return err
		}
		if err := w.Settle(); err != nil {
			return err
		}
		info, err = core.DescribeBlock(w.Reader, w.BlockByID(b.ID))
		return err
	})
	return info, err
}

// changeBlock stores the Block that ref names as apply leaves b, which begins as a copy of it.
func (s *Service) changeBlock(
	ctx context.Context, caller wire.Caller, verb, ref string, need memory.Right, apply func(w *core.Writer, was, b *memory.Block) error,
) (wire.BlockInfo, error) {
	return s.putBlock(ctx, caller, verb, func(w *core.Writer) (b memory.Block, err error) {
		was, err := w.NamedBlock(ref, need)
		if err == nil {
			b = *was
			err = apply(w, was, &b)
		}
		return b, err
	})
}

// CreateBlock makes a Block.
func (s *Service) CreateBlock(ctx context.Context, caller wire.Caller, req wire.CreateBlockRequest) (wire.BlockInfo, error) {
	return s.putBlock(ctx, caller, "Created", func(w *core.Writer) (memory.Block, error) {
		if len(w.Reachable) >= memory.MaxBlocks {
			return memory.Block{}, memory.Errorf(memory.TooLarge, "A vault can have %d Blocks.", memory.MaxBlocks).
				WithHint("Delete one that you no longer need.")
		}
		name, err := w.FreeBlockName(req.Name, "")
		b := memory.NewBlock(name, w.Now())
		b.Description = intake.SecretsOnly().Label(req.Description)
		return b, err
	})
}

// UpdateBlock renames, describes, sets up or activates a Block.
func (s *Service) UpdateBlock(ctx context.Context, caller wire.Caller, req wire.UpdateBlockRequest) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, verbFor(req), req.Ref, memory.Write, func(w *core.Writer, was, b *memory.Block) (err error) {
		if err := w.ApplyBlockFields(b, req); err != nil {
			return err
		}
		if (b.IsInbox() || was.IsInbox()) && (req.Active || b.Everywhere || b.IsInbox() != was.IsInbox()) {
			return wire.ErrInbox()
		}
		if req.Active {
			err = w.PutSetting(settings.ActiveBlockKey, string(b.ID))
		}
		if err == nil && req.Summary != nil {
			err = w.SetSummary(b, *req.Summary, req.SummarySources)
		}
		if err == nil && req.MessageDays != nil {
			err = w.LimitMessages(b, *req.MessageDays)
		}
		return err
	})
}

// verbFor begins the name of an update, which ends in "the Block" and its name.
func verbFor(req wire.UpdateBlockRequest) string {
	switch {
	case req.Name != nil:
		return "Renamed"
	case req.Summary != nil:
		return "Wrote the summary of"
	case req.CoreCap != nil:
		return "Changed the size of core in"
	case req.Active:
		return "Switched to"
	}
	return "Changed the settings of"
}

// DeleteBlock puts a Block and all in it out of reach, and ends its grants. RestoreBlock brings it back.
func (s *Service) DeleteBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Deleted", req.Ref, memory.Read, func(w *core.Writer, was, b *memory.Block) error {
		if err := w.MustLeaveAnother(was); err != nil {
			return err
		}
		b.DeletedAt = w.Now()
		return w.RemoveGrants(func(g memory.Grant) bool { return g.BlockID == b.ID })
	})
}

// RestoreBlock brings back the Block of this name or id that was deleted last, without its grants.
func (s *Service) RestoreBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.putBlock(ctx, caller, "Restored", func(w *core.Writer) (memory.Block, error) {
		found := access.Named(w.DeletedBlocks(), req.Ref)
		if found == nil {
			return memory.Block{}, memory.Errorf(memory.NotFound, "No deleted Block has that name.").
				WithHint("`cairn block list --deleted` shows them.")
		}
		b := *found
		b.DeletedAt = time.Time{}
		if access.Named(w.Reachable, b.Name) != nil {
			return b, memory.Errorf(memory.Exists, "Another Block is named %q now.", b.Name).WithHint("Rename that one first.")
		}
		return b, w.ClearFileMarks()
	})
}

// ArchiveBlock makes a Block read-only, and takes it out of every client's reach and of a recall that does not name it.
// Its grants and rules are kept for UnarchiveBlock.
func (s *Service) ArchiveBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Archived", req.Ref, memory.Read, func(w *core.Writer, was, b *memory.Block) error {
		switch {
		case b.IsInbox():
			return wire.ErrInbox()
		case !b.IsArchived():
			b.ArchivedAt = w.Now()
		}
		return w.MustLeaveAnother(was)
	})
}

// UnarchiveBlock undoes ArchiveBlock. Followed sources are read again for what was left out meanwhile.
func (s *Service) UnarchiveBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Unarchived", req.Ref, memory.Read, func(w *core.Writer, was, b *memory.Block) error {
		if b.ArchivedAt = (time.Time{}); was.IsArchived() {
			return w.ClearFileMarks()
		}
		return nil
	})
}
