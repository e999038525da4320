package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/project"
)

// A Caller is who is asking. The zero Caller is nobody, and is refused.
type Caller struct {
	owner bool
	// Client is the name of the AI tool.
	Client string
	// Using is the Block that this connection has switched to, if any.
	Using string
	// Folders are the folders that the client is working in. Their rules confine the connection.
	Folders []string
}

// Owner returns the Caller that may do everything.
func Owner() Caller { return Caller{owner: true} }

// IsOwner reports whether c is the owner.
func (c Caller) IsOwner() bool { return c.owner }

func (c Caller) actor() memory.Actor {
	if c.owner {
		return memory.OwnerActor
	}
	return memory.ClientActor(c.Client)
}

func (c Caller) mustOwn() error {
	if c.owner {
		return nil
	}
	return memory.Errorf(memory.Denied, "Only the vault's owner may do this.").
		WithHint("Ask the user to do it in Cairn's window or with the cairn command.")
}

// A view is all that one caller may reach. It is the only way from a request to a Block.
type view struct {
	*catalog
	caller Caller
	// reachable is in order of granting, and rights has an entry for each.
	reachable []*memory.Block
	rights    map[memory.ID]memory.Right
	// attached are read, and active is written, when a request names no Block.
	attached []*memory.Block
	active   *memory.Block
	confined bool
	// lost is set when the Block that the connection switched to is out of its reach.
	lost   bool
	lapses []lapse
	// located is nil until places has looked at the caller's folders.
	located []project.Location
}

// admit is the access check. A client that it does not know is recorded as waiting for approval.
func (s *Service) admit(ctx context.Context, caller Caller) (*view, error) {
	c := s.currentCatalog()
	v, err := c.viewFor(caller, s.opts.Clock())
	if name, nameErr := clientName(caller.Client); err != nil && nameErr == nil && c.client(name) == nil {
		s.recordWaiting(ctx, name)
	}
	return v, err
}

func (c *catalog) viewFor(caller Caller, now time.Time) (*view, error) {
	v := &view{catalog: c, caller: caller, rights: map[memory.ID]memory.Right{}}
	if caller.IsOwner() {
		v.caller = Owner()
		v.reachable = c.liveBlocks()
		for _, b := range v.reachable {
			if v.rights[b.ID] = memory.Write; b.IsArchived() {
				v.rights[b.ID] = memory.Read
			}
		}
		if v.attached = c.openBlocks(); len(v.attached) > 0 {
			v.active = c.activeBlock()
		}
		return v, nil
	}
	var err error
	if v.caller.Client, err = clientName(caller.Client); err != nil {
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

func (v *view) applyGrants(now time.Time) error {
	client := v.client(v.caller.Client)
	if client != nil && client.State == memory.Paused {
		return memory.Errorf(memory.Denied, "The user has paused the access of %q to their memory.", client.Name).
			WithHint("Go on without it, or ask them to resume it in Cairn's window or with `cairn clients resume %s`.", ShellWord(client.Name))
	}
	if client != nil && client.State == memory.Approved {
		for _, g := range v.grantsOf(client.ID) {
			b := v.blockByID(g.BlockID)
			switch lapsed := lapseOf(&g, b, client.Name, now); {
			case !b.DeletedAt.IsZero():
			case lapsed != nil:
				v.lapses = append(v.lapses, *lapsed)
			default:
				v.reachable, v.rights[b.ID] = append(v.reachable, b), g.Right
			}
		}
	}
	if len(v.reachable) == 0 && len(v.lapses) > 0 {
		return v.lapses[len(v.lapses)-1].refusal
	}
	if len(v.reachable) == 0 {
		return memory.Errorf(memory.Denied, "The user has not given %q access to their memory.", v.caller.Client).
			WithHint("Ask them to approve it in Cairn's window, or with `cairn grant %s BLOCK write`.", ShellWord(v.caller.Client))
	}
	return nil
}

// confine narrows the view to the Blocks that the rules for the caller's folders name, and returns those.
func (v *view) confine() ([]*memory.Block, error) {
	if len(v.Rules) == 0 {
		return nil, nil
	}
	var home []*memory.Block
	for _, at := range v.places() {
		rule := at.Rule(v.Rules)
		switch {
		case rule == nil:
		case rule.BlockID == "":
			return nil, memory.Errorf(memory.Denied, "The user keeps this project out of their memory.").
				WithHint("They can change that with `cairn rules`.")
		case v.lapsed(string(rule.BlockID)) != nil:
			return nil, v.lapsed(string(rule.BlockID))
		case v.rights[rule.BlockID] == "":
			return nil, memory.Errorf(memory.Denied, "This project's memory is in a Block that %q was not given.", v.caller.Client).
				WithHint("Ask the user to look it up with `cairn rules`, and to run `cairn grant %s BLOCK write`.", ShellWord(v.caller.Client))
		case !slices.Contains(home, v.blockByID(rule.BlockID)):
			home = append(home, v.blockByID(rule.BlockID))
		}
	}
	if v.confined = len(home) > 0; v.confined {
		v.lapses = nil
		v.reachable = slices.DeleteFunc(v.reachable, func(b *memory.Block) bool {
			outside := !b.Everywhere && !slices.Contains(home, b)
			if outside {
				delete(v.rights, b.ID)
			}
			return outside
		})
	}
	return home, nil
}

func (v *view) attach(home []*memory.Block) {
	if v.caller.Using != "" {
		v.active = named(v.reachable, v.caller.Using)
		if v.lost = v.active == nil; !v.lost {
			v.attached = []*memory.Block{v.active}
		}
		return
	}
	if len(home) == 0 {
		home = v.reachable[:1]
		if chosen := v.activeBlock(); v.rights[chosen.ID] != "" {
			home = []*memory.Block{chosen}
		}
		// The history of repositories is read from anywhere, and added to from inside one.
		if code := v.repositoriesBlock(); code != nil && v.rights[code.ID] != "" && code != home[0] {
			if home = []*memory.Block{home[0], code}; v.rights[code.ID] == memory.Write && len(v.workingIn()) > 0 {
				slices.Reverse(home)
			}
		}
	}
	v.active, v.attached = home[0], slices.Clone(home)
	for _, b := range v.reachable {
		if b.Everywhere && !slices.Contains(home, b) {
			v.attached = append(v.attached, b)
		}
	}
}

// block returns the named Block, or the active one for an empty name.
func (v *view) block(name string, need memory.Right) (*memory.Block, error) {
	b := v.active
	switch {
	case name != "":
		if b = named(v.reachable, name); b == nil {
			return nil, firstError(v.lapsed(name), v.noSuchBlock(name))
		}
	case v.lost && v.lapsed(v.caller.Using) != nil:
		return nil, v.lapsed(v.caller.Using)
	case v.lost:
		// Falling back would put this conversation's memories in a Block that nobody chose.
		return nil, memory.Errorf(memory.Denied, "The Block that this connection was using is no longer open to it.").
			WithHint("Choose another with use_block: %s.", v.blockNames())
	}
	return b, v.allow(b.ID, need)
}

// required is block for a request that must not fall back on the active Block.
func (v *view) required(name string, need memory.Right) (*memory.Block, error) {
	if strings.TrimSpace(name) == "" {
		return nil, memory.Errorf(memory.Invalid, "No Block was named.").WithHint("Name one of: %s.", v.blockNames())
	}
	return v.block(name, need)
}

// readable returns the named Blocks, or the attached ones when none is named.
func (v *view) readable(names ...string) ([]*memory.Block, error) {
	var blocks []*memory.Block
	for _, name := range names {
		if name == "" {
			continue
		}
		b, err := v.block(name, memory.Read)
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
	_, err := v.block("", memory.Read)
	return v.attached, err
}

func (v *view) reaches(block memory.ID) bool { return v.rights[block] != "" }

// allow checks the right on a Block that the view reaches.
func (v *view) allow(block memory.ID, need memory.Right) error {
	if v.rights[block].Allows(need) {
		return nil
	}
	if b := v.blockByID(block); b.IsArchived() {
		return errArchived(b)
	}
	name := v.blockByID(block).Name
	return memory.Errorf(memory.Denied, "%q may read the Block %q but not change it.", v.caller.Client, name).
		WithHint("Ask the user to run `cairn grant %s %s write`.", ShellWord(v.caller.Client), ShellWord(name))
}

// sees reports whether the caller may know that m exists.
func (v *view) sees(m *memory.Memory) bool {
	return v.reaches(m.BlockID) && (v.caller.IsOwner() || !m.HiddenFrom(v.caller.Client))
}

// seesMessage is sees for a message in a Block.
func (v *view) seesMessage(m *memory.Message, block memory.ID) bool {
	return v.reaches(block) && (v.caller.IsOwner() || !m.HiddenFrom(v.caller.Client))
}

// seesItem is sees for what the index of a Block in reach holds.
func (v *view) seesItem(item *index.Item) bool {
	return v.caller.IsOwner() || !slices.Contains(item.DeniedClients(), v.caller.Client)
}

// noSuchBlock answers alike for a Block that does not exist and for one that is out of reach.
func (v *view) noSuchBlock(name string) error {
	name = memory.Head(name, memory.MaxNameRunes)
	suggestion := ""
	if near := nearestName(v.reachable, name); near != "" {
		suggestion = "Did you mean \"" + near + "\"? "
	}
	if v.caller.IsOwner() {
		return memory.Errorf(memory.NotFound, "There is no Block named %q.", name).
			WithHint("%sThe Blocks are: %s. `cairn block create` makes a new one.", suggestion, v.blockNames())
	}
	remedy := "Only the user can create or grant another, with `cairn grant`."
	if v.confined {
		remedy = "This project's rule allows no other."
	}
	return memory.Errorf(memory.Denied, "No Block named %q is open to this connection.", name).
		WithHint("%sIt can use: %s. %s", suggestion, v.blockNames(), remedy)
}

func (v *view) blockNames() string {
	var names []string
	for _, b := range v.reachable {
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
