// Package access decides what a caller may read and change. It works from the catalog alone, and reads no record.
package access

import (
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"cairn/backend/index"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/project"
	"cairn/backend/wire"
)

// A View is all that one caller may reach. It is the only way from a request to a Block.
type View struct {
	*Catalog
	Caller wire.Caller
	// Reachable is in order of granting, and rights has an entry for each.
	Reachable []*memory.Block
	Rights    map[memory.ID]memory.Right
	// Attached are read, and active is written, when a request names no Block.
	Attached []*memory.Block
	Active   *memory.Block
	Confined bool
	// lost is set when the Block that the connection switched to is out of its reach.
	lost   bool
	lapses []lapse
	// located is nil until places has looked at the caller's folders.
	located []project.Location
}

// ViewFor is the access check. It fails for a client that may reach no Block, rather than give it an empty View.
func (c *Catalog) ViewFor(caller wire.Caller, now time.Time) (*View, error) {
	v := &View{Catalog: c, Caller: caller, Rights: map[memory.ID]memory.Right{}}
	if caller.IsOwner() {
		v.Caller = wire.Owner()
		v.Reachable = c.LiveBlocks()
		for _, b := range v.Reachable {
			if v.Rights[b.ID] = memory.Write; b.IsArchived() {
				v.Rights[b.ID] = memory.Read
			}
		}
		if v.Attached = c.OpenBlocks(); len(v.Attached) > 0 {
			v.Active = c.ActiveBlock()
		}
		return v, nil
	}
	var err error
	if v.Caller.Client, err = intake.ClientName(caller.Client); err != nil {
		return nil, memory.Errorf(memory.Denied, "The caller did not give a usable name.").
			WithHint("Start the bridge as `cairn mcp --client NAME`.")
	}
	if err := v.applyGrants(now); err != nil {
		return nil, err
	}
	home, err := v.confine()
	if err != nil {
		return nil, err
	}
	v.attach(home)
	return v, nil
}

func (v *View) applyGrants(now time.Time) error {
	client := v.Client(v.Caller.Client)
	if client != nil && client.State == memory.Paused {
		return memory.Errorf(memory.Denied, "The user has paused the access of %q to their memory.", client.Name).
			WithHint("Go on without it, or ask them to resume it in Cairn's window or with `cairn clients resume %s`.",
				wire.ShellWord(client.Name))
	}
	if client != nil && client.State == memory.Approved {
		for _, g := range v.GrantsOf(client.ID) {
			b := v.BlockByID(g.BlockID)
			switch lapsed := lapseOf(&g, b, client.Name, now); {
			case !b.DeletedAt.IsZero():
			case lapsed != nil:
				v.lapses = append(v.lapses, *lapsed)
			default:
				v.Reachable, v.Rights[b.ID] = append(v.Reachable, b), g.Right
			}
		}
	}
	if len(v.Reachable) == 0 && len(v.lapses) > 0 {
		return v.lapses[len(v.lapses)-1].refusal
	}
	if len(v.Reachable) == 0 {
		return memory.Errorf(memory.Denied, "The user has not given %q access to their memory.", v.Caller.Client).
			WithHint("Ask them to approve it in Cairn's window, or with `cairn grant %s BLOCK write`.", wire.ShellWord(v.Caller.Client))
	}
	return nil
}

// confine narrows the view to the Blocks that the rules for the caller's folders name, and returns those.
func (v *View) confine() ([]*memory.Block, error) {
	if len(v.Rules) == 0 {
		return nil, nil
	}
	var home []*memory.Block
	for _, at := range v.Places() {
		rule := at.Rule(v.Rules)
		switch {
		case rule == nil:
		case rule.BlockID == "":
			return nil, memory.Errorf(memory.Denied, "The user keeps this project out of their memory.").
				WithHint("They can change that with `cairn rules`.")
		case v.lapsed(string(rule.BlockID)) != nil:
			return nil, v.lapsed(string(rule.BlockID))
		case v.Rights[rule.BlockID] == "":
			return nil, memory.Errorf(memory.Denied, "This project's memory is in a Block that %q was not given.", v.Caller.Client).
				WithHint("Ask the user to look it up with `cairn rules`, and to run `cairn grant %s BLOCK write`.",
					wire.ShellWord(v.Caller.Client))
		case !slices.Contains(home, v.BlockByID(rule.BlockID)):
			home = append(home, v.BlockByID(rule.BlockID))
		}
	}
	if v.Confined = len(home) > 0; v.Confined {
		v.lapses = nil
		v.Reachable = slices.DeleteFunc(v.Reachable, func(b *memory.Block) bool {
			outside := !b.Everywhere && !slices.Contains(home, b)
			if outside {
				delete(v.Rights, b.ID)
			}
			return outside
		})
	}
	return home, nil
}

func (v *View) attach(home []*memory.Block) {
	if v.Caller.Using != "" {
		v.Active = Named(v.Reachable, v.Caller.Using)
		if v.lost = v.Active == nil; !v.lost {
			v.Attached = []*memory.Block{v.Active}
		}
		return
	}
	if len(home) == 0 {
		home = v.Reachable[:1]
		if chosen := v.ActiveBlock(); v.Rights[chosen.ID] != "" {
			home = []*memory.Block{chosen}
		}
		// The history of repositories is read from anywhere, and added to from inside one.
		if code := v.RepositoriesBlock(); code != nil && v.Rights[code.ID] != "" && code != home[0] {
			if home = []*memory.Block{home[0], code}; v.Rights[code.ID] == memory.Write && len(v.WorkingIn()) > 0 {
				slices.Reverse(home)
			}
		}
	}
	v.Active, v.Attached = home[0], slices.Clone(home)
	for _, b := range v.Reachable {
		if b.Everywhere && !slices.Contains(home, b) {
			v.Attached = append(v.Attached, b)
		}
	}
}

// Block returns the named Block, or the active one for an empty name.
func (v *View) Block(name string, need memory.Right) (*memory.Block, error) {
	b := v.Active
	switch {
	case name != "":
		if b = Named(v.Reachable, name); b == nil {
			return nil, lists.FirstError(v.lapsed(name), v.NoSuchBlock(name))
		}
	case v.lost && v.lapsed(v.Caller.Using) != nil:
		return nil, v.lapsed(v.Caller.Using)
	case v.lost:
		// Falling back would put this conversation's memories in a Block that nobody chose.
		return nil, memory.Errorf(memory.Denied, "The Block that this connection was using is no longer open to it.").
			WithHint("Choose another with use_block: %s.", v.BlockNames())
	}
	return b, v.MustAllow(b.ID, need)
}

// NamedBlock is block for a request that must not fall back on the active Block.
func (v *View) NamedBlock(name string, need memory.Right) (*memory.Block, error) {
	if strings.TrimSpace(name) == "" {
		return nil, memory.Errorf(memory.Invalid, "No Block was named.").WithHint("Name one of: %s.", v.BlockNames())
	}
	return v.Block(name, need)
}

// ReadableBlocks returns the named Blocks, or the attached ones when none is named.
func (v *View) ReadableBlocks(names ...string) ([]*memory.Block, error) {
	var blocks []*memory.Block
	for _, name := range names {
		if name == "" {
			continue
		}
		b, err := v.Block(name, memory.Read)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(blocks, b) {
			blocks = append(blocks, b)
		}
	}
	if len(blocks) > 0 {
		return blocks, nil
	}
	_, err := v.Block("", memory.Read)
	return v.Attached, err
}

// Reaches reports whether the caller has any right to a Block.
func (v *View) Reaches(block memory.ID) bool { return v.Rights[block] != "" }

// MustAllow checks the right on a Block that the view reaches.
func (v *View) MustAllow(block memory.ID, need memory.Right) error {
	if v.Rights[block].Allows(need) {
		return nil
	}
	if b := v.BlockByID(block); b.IsArchived() {
		return ErrArchived(b)
	}
	name := v.BlockByID(block).Name
	return memory.Errorf(memory.Denied, "%q may read the Block %q but not change it.", v.Caller.Client, name).
		WithHint("Ask the user to run `cairn grant %s %s write`.", wire.ShellWord(v.Caller.Client), wire.ShellWord(name))
}

// Sees reports whether the caller may know that m exists.
func (v *View) Sees(m *memory.Memory) bool {
	return v.Reaches(m.BlockID) && (v.Caller.IsOwner() || !m.HiddenFrom(v.Caller.Client))
}

// SeesMessage is sees for a message in a Block.
func (v *View) SeesMessage(m *memory.Message, block memory.ID) bool {
	return v.Reaches(block) && (v.Caller.IsOwner() || !m.HiddenFrom(v.Caller.Client))
}

// SeesItem is sees for what the index of a Block in reach holds.
func (v *View) SeesItem(item *index.Item) bool {
	return v.Caller.IsOwner() || !slices.Contains(item.DeniedClients(), v.Caller.Client)
}

// NoSuchBlock answers alike for a Block that does not exist and for one that is out of reach.
func (v *View) NoSuchBlock(name string) error {
	name = memory.Head(name, memory.MaxNameRunes)
	suggestion := ""
	if near := nearestName(v.Reachable, name); near != "" {
		suggestion = "Did you mean \"" + near + "\"? "
	}
	if v.Caller.IsOwner() {
		return memory.Errorf(memory.NotFound, "There is no Block named %q.", name).
			WithHint("%sThe Blocks are: %s. `cairn block create` makes a new one.", suggestion, v.BlockNames())
	}
	remedy := "Only the user can create or grant another, with `cairn grant`."
	if v.Confined {
		remedy = "This project's rule allows no other."
	}
	return memory.Errorf(memory.Denied, "No Block named %q is open to this connection.", name).
		WithHint("%sIt can use: %s. %s", suggestion, v.BlockNames(), remedy)
}

// BlockNames lists the Blocks that the caller reaches, for a hint.
func (v *View) BlockNames() string {
	var names []string
	for _, b := range v.Reachable {
		names = append(names, b.Name)
	}
	return strings.Join(names, ", ")
}

func nearestName(blocks []*memory.Block, name string) string {
	const farthest = 3
	key := memory.NameKey(name)
	nearest, least := "", farthest+1
	for _, b := range blocks {
		other := memory.NameKey(b.Name)
		distance := levenshtein.ComputeDistance(key, other)
		if key != "" && (strings.Contains(key, other) || strings.Contains(other, key)) {
			distance = min(distance, farthest)
		} else if distance > len(other)/2 {
			continue
		}
		if distance < least {
			nearest, least = b.Name, distance
		}
	}
	return nearest
}

// Within returns a View that reaches only one of v's Blocks.
func (v *View) Within(block *memory.Block) *View {
	return &View{Catalog: v.Catalog, Caller: v.Caller, Rights: map[memory.ID]memory.Right{block.ID: v.Rights[block.ID]}}
}

// BlocksToChange is for a change, so to a client it means one Block that it may write.
func (v *View) BlocksToChange(req wire.BlocksScope) ([]*memory.Block, error) {
	if !v.Caller.IsOwner() {
		block, err := v.Block(req.Block, memory.Write)
		return []*memory.Block{block}, err
	}
	blocks, err := v.ReadableBlocks(req.Block)
	if err == nil && len(blocks) == 1 && blocks[0].IsArchived() {
		return nil, ErrArchived(blocks[0])
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b *memory.Block) bool { return b.IsInbox() && req.Block == "" }), err
}

// Shows reports whether the caller may know of a memory or a message.
func (v *View) Shows(r memory.Record) bool {
	return r.Memory != nil && v.Sees(r.Memory) || r.Message != nil && v.SeesMessage(r.Message, r.Block())
}

// WorkIn gives the owner a place of work, which no rule confines.
func (v *View) WorkIn(folder string) {
	if v.Caller.IsOwner() && folder != "" {
		v.Caller.Folders, v.located = []string{folder}, nil
	}
}

// Describe returns a memory that the caller sees, less what only the owner may learn of it.
func (v *View) Describe(m memory.Memory) wire.MemoryInfo {
	if !v.Caller.IsOwner() {
		// These name other clients, and files and records that may be out of the caller's reach.
		m.DeniedClients, m.Audience, m.Origin.Source, m.SupersededBy, m.Version.Reason = nil, nil, "", "", ""
	}
	m.Text = memory.OwnersText(&m)
	return wire.MemoryInfo{Memory: m, Block: v.BlockByID(m.BlockID).Name, IsSealed: m.IsSealed()}
}

// DestinationBlock returns the id of a Block that a setting or a rule may send things to.
func (v *View) DestinationBlock(name string) (memory.ID, error) {
	block, err := v.NamedBlock(name, memory.Write)
	if err != nil {
		return "", err
	}
	if block.IsInbox() {
		return "", wire.ErrInbox()
	}
	return block.ID, nil
}
