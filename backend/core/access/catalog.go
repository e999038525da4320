package access

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// A Catalog is one unchanging state of the Blocks, clients, rules and settings, held in RAM so that
// an access check reads nothing from disk.
type Catalog struct{ schema.Catalog }

// BlockByID finds deleted Blocks too.
func (c *Catalog) BlockByID(id memory.ID) *memory.Block {
	return lists.Find(c.Blocks, func(b *memory.Block) bool { return b.ID == id })
}

// LiveBlocks are those that are not deleted, oldest first.
func (c *Catalog) LiveBlocks() []*memory.Block {
	var live []*memory.Block
	for i := range c.Blocks {
		if c.Blocks[i].DeletedAt.IsZero() {
			live = append(live, &c.Blocks[i])
		}
	}
	return live
}

// Named returns the Block with this name or id, or nil.
func Named(blocks []*memory.Block, name string) *memory.Block {
	key := memory.NameKey(name)
	for _, b := range blocks {
		if string(b.ID) == key || memory.NameKey(b.Name) == key {
			return b
		}
	}
	return nil
}

// ActiveBlock is the Block that the user chose, or else their oldest.
func (c *Catalog) ActiveBlock() *memory.Block {
	live := c.OpenBlocks()
	if chosen := Named(live, c.Settings[settings.ActiveBlockKey]); chosen != nil {
		return chosen
	}
	return live[max(0, slices.IndexFunc(live, func(b *memory.Block) bool { return !b.IsInbox() }))]
}

// RepositoriesBlock is the Block for what is said in a repository that has no rule, or nil.
func (c *Catalog) RepositoriesBlock() *memory.Block {
	if id := c.Settings[settings.RepositoriesKey]; id != "" {
		return Named(c.OpenBlocks(), id)
	}
	return nil
}

// Client returns nil for a name that is unknown. The name must be a memory.NameKey.
func (c *Catalog) Client(name string) *memory.Client {
	return lists.Find(c.Clients, func(client *memory.Client) bool { return client.Name == name })
}

// GrantsOf returns a client's grants, expired ones too.
func (c *Catalog) GrantsOf(client memory.ID) []memory.Grant {
	return slices.DeleteFunc(slices.Clone(c.Grants), func(g memory.Grant) bool { return g.ClientID != client })
}

// UnknownClients returns those of some names that no client has.
func (c *Catalog) UnknownClients(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return c.Client(memory.NameKey(name)) != nil })
}

// WaitingClients names those that the user has yet to approve. It is never nil.
func (c *Catalog) WaitingClients() []string {
	waiting := []string{}
	for _, client := range c.Clients {
		if client.State == memory.Waiting {
			waiting = append(waiting, client.Name)
		}
	}
	return waiting
}

// Value returns a setting's fallback when none is stored.
func (c *Catalog) Value(s *settings.Setting) string { return cmp.Or(c.Settings[s.Key], s.Fallback) }

// Enabled is Value for a switch.
func (c *Catalog) Enabled(s *settings.Setting) bool { return c.Value(s) == "true" }

// Number is Value for a whole number.
func (c *Catalog) Number(s *settings.Setting) int {
	number, _ := strconv.Atoi(c.Value(s)) // checked when it was set
	return number
}

// TokenOf returns nil for a client that has no token.
func (c *Catalog) TokenOf(client memory.ID) *memory.Token {
	return lists.Find(c.Tokens, func(t *memory.Token) bool { return t.ClientID == client })
}

// TokenByDigest returns nil for a token that was revoked, or never made.
func (c *Catalog) TokenByDigest(digest string) *memory.Token {
	return lists.Find(c.Tokens, func(t *memory.Token) bool { return t.Digest == digest })
}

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

// ErrArchived refuses a change to an archived Block, and says how to bring it back.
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
