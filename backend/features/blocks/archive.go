package blocks

import (
	"context"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// ArchiveBlock makes a Block read-only, and takes it out of every client's reach and of a recall that does not name it.
// Its grants and rules are kept for UnarchiveBlock.
func (s *Service) ArchiveBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Archived", func(w *core.Writer) (memory.Block, error) {
		found, err := w.NamedBlock(req.Ref, memory.Read)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		switch {
		case b.IsInbox():
			return b, wire.ErrInbox()
		case !b.IsArchived():
			b.ArchivedAt = w.Now()
		}
		return b, w.MustLeaveAnother(found)
	})
}

// UnarchiveBlock undoes ArchiveBlock. Followed sources are read again for what was left out meanwhile.
func (s *Service) UnarchiveBlock(ctx context.Context, caller wire.Caller, req wire.Target) (wire.BlockInfo, error) {
	return s.changeBlock(ctx, caller, "Unarchived", func(w *core.Writer) (memory.Block, error) {
		found, err := w.NamedBlock(req.Ref, memory.Read)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		if b.ArchivedAt = (time.Time{}); found.IsArchived() {
			err = w.ClearFileMarks()
		}
		return b, err
	})
}
