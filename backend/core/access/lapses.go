package access

import (
	"slices"
	"time"

	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// MustLeaveAnother keeps one Block that can be written to.
func (c *Catalog) MustLeaveAnother(going *memory.Block) error {
	if slices.ContainsFunc(c.OpenBlocks(), func(other *memory.Block) bool { return other != going && !other.IsInbox() }) {
		return nil
	}
	return memory.Errorf(memory.Invalid, "%q is the last Block.", going.Name).WithHint("Create another first.")
}

// OpenBlocks are the live Blocks that are not archived.
func (c *Catalog) OpenBlocks() []*memory.Block {
	return slices.DeleteFunc(c.LiveBlocks(), (*memory.Block).IsArchived)
}

func ErrArchived(b *memory.Block) error {
	return memory.Errorf(memory.Invalid, "The Block %q is archived, and cannot be changed.", b.Name).
		WithHint("Bring it back with `cairn block unarchive %s`.", wire.ShellWord(b.Name))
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
			WithHint("Ask them to renew it in Cairn's window, or with `cairn grant %s BLOCK %s`.", wire.ShellWord(client), g.Right)}
	case b.IsArchived():
		return &lapse{b, memory.Errorf(memory.Denied, "The user has archived the Block that %q was given.", client).
			WithHint("Go on without it, or ask them to bring it back in Cairn's window or with `cairn block unarchive`.")}
	default:
		return nil
	}
}

// lapsed says why the client has lost the Block with this name or id, or returns nil if it never had it.
func (v *View) lapsed(name string) error {
	for _, l := range v.lapses {
		if Named([]*memory.Block{l.block}, name) != nil {
			return l.refusal
		}
	}
	return nil
}

// DeletedBlocks returns the latest to be deleted first.
func (c *Catalog) DeletedBlocks() []*memory.Block {
	var deleted []*memory.Block
	for i := range c.Blocks {
		if !c.Blocks[i].DeletedAt.IsZero() {
			deleted = append(deleted, &c.Blocks[i])
		}
	}
	slices.SortFunc(deleted, func(a, b *memory.Block) int { return b.DeletedAt.Compare(a.DeletedAt) })
	return deleted
}
