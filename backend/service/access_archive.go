package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/local"
	"cairn/backend/memory"
)

// ArchiveBlock makes a Block read-only, and takes it out of every client's reach and of a recall that does not name it.
// Its grants and rules are kept for UnarchiveBlock.
func (s *Service) ArchiveBlock(ctx context.Context, caller Caller, req Target) (BlockInfo, error) {
	return s.changeBlock(ctx, caller, func(e *edit) (memory.Block, error) {
		found, err := e.required(req.Ref, memory.Read)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		switch {
		case b.IsInbox():
			return b, ErrInbox()
		case !b.IsArchived():
			b.ArchivedAt = e.Now()
		}
		return b, e.mustLeaveAnother(found)
	})
}

// UnarchiveBlock undoes ArchiveBlock. Followed sources are read again for what was left out meanwhile.
func (s *Service) UnarchiveBlock(ctx context.Context, caller Caller, req Target) (BlockInfo, error) {
	return s.changeBlock(ctx, caller, func(e *edit) (memory.Block, error) {
		found, err := e.required(req.Ref, memory.Read)
		if err != nil {
			return memory.Block{}, err
		}
		b := *found
		if b.ArchivedAt = (time.Time{}); found.IsArchived() {
			err = e.ClearFileMarks()
		}
		return b, err
	})
}

// mustLeaveAnother keeps one Block that can be written to.
func (c *catalog) mustLeaveAnother(going *memory.Block) error {
	if slices.ContainsFunc(c.openBlocks(), func(other *memory.Block) bool { return other != going && !other.IsInbox() }) {
		return nil
	}
	return memory.Errorf(memory.Invalid, "%q is the last Block.", going.Name).WithHint("Create another first.")
}

// openBlocks are the live Blocks that are not archived.
func (c *catalog) openBlocks() []*memory.Block {
	return slices.DeleteFunc(c.liveBlocks(), (*memory.Block).IsArchived)
}

func errArchived(b *memory.Block) error {
	return memory.Errorf(memory.Invalid, "The Block %q is archived, and cannot be changed.", b.Name).
		WithHint("Bring it back with `cairn block unarchive %s`.", ShellWord(b.Name))
}

// A lapse is a grant that no longer opens its Block, with what its client is told. That does not name the Block.
type lapse struct {
	block   *memory.Block
	refusal error
}

// lapseOf returns nil for a grant that holds.
func lapseOf(g *memory.Grant, b *memory.Block, client string, now time.Time) *lapse {
	switch {
	case g.Expired(now):
		return &lapse{b, memory.Errorf(memory.Denied, "The access that the user gave %q expired at %s.", client, local.Stamp(g.ExpiresAt)).
			WithHint("Ask them to renew it in Cairn's window, or with `cairn grant %s BLOCK %s`.", ShellWord(client), g.Right)}
	case b.IsArchived():
		return &lapse{b, memory.Errorf(memory.Denied, "The user has archived the Block that %q was given.", client).
			WithHint("Go on without it, or ask them to bring it back in Cairn's window or with `cairn block unarchive`.")}
	default:
		return nil
	}
}

// lapsed says why the client has lost the Block with this name or id, or returns nil if it never had it.
func (v *view) lapsed(name string) error {
	for _, l := range v.lapses {
		if named([]*memory.Block{l.block}, name) != nil {
			return l.refusal
		}
	}
	return nil
}
