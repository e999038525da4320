package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
)

const maxNamed = 200

// MemoryAccess changes, in the fields that it sets, who can get a memory. Only the owner sets any.
type MemoryAccess struct {
	Visibility *memory.Visibility `json:"visibility,omitempty" enum:"private,shared,org,public"`
	// Audience narrows a shared memory to these members of its Block.
	Audience *[]string `json:"audience,omitempty"`
	// Deny adds to the clients that the memory is kept from, and Allow takes from them.
	Deny   []string `json:"deny,omitempty"`
	Allow  []string `json:"allow,omitempty"`
	Sealed *bool    `json:"sealed,omitempty"`
}

// IsZero reports whether nothing is asked for.
func (a *MemoryAccess) IsZero() bool {
	return a.Visibility == nil && a.Audience == nil && len(a.Deny)+len(a.Allow) == 0 && a.Sealed == nil
}

// An AccessRequest changes who can get the target memory.
type AccessRequest struct {
	Target
	MemoryAccess
}

// AccessChanged is a memory after SetAccess.
type AccessChanged struct {
	MemoryInfo
	// Also are the memories that changed with it, since they came from it or would give it away.
	Also []memory.ID `json:"also"`
	// UnknownClients are the denied names that no client has. One may be mistyped.
	UnknownClients []string `json:"unknown_clients,omitempty"`
	// UnknownMembers are the names in its audience that no member has.
	UnknownMembers []string `json:"unknown_members,omitempty"`
	Echoes         *Echoes  `json:"echoes,omitempty"`
}

// SetAccess sets a memory's visibility, audience and denied clients, and seals or unseals it.
func (s *Service) SetAccess(ctx context.Context, caller Caller, req AccessRequest) (done AccessChanged, err error) {
	if err := caller.mustOwn(); err != nil {
		return done, err
	}
	change := s.withholding
	if req.IsZero() {
		change = s.change
	}
	err = change(ctx, caller, func(e *edit) error {
		// Not Write: who can get a memory is set in an archived Block too.
		m, err := e.findMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if err := e.setAccess(m, req.MemoryAccess); err != nil {
			return err
		}
		if err := e.settle(); err != nil {
			return err
		}
		also := slices.DeleteFunc(slices.Sorted(slices.Values(e.restricted())), func(id memory.ID) bool { return id == m.ID })
		done = AccessChanged{MemoryInfo: e.describe(*m), Also: orEmpty(slices.Compact(also))}
		done.UnknownClients = e.unknownClients(m.DeniedClients)
		done.UnknownMembers = s.strangersIn(ctx, e.fullReader, m)
		return nil
	})
	if err == nil && !req.IsZero() && (done.IsSealed || len(done.DeniedClients) > 0) {
		done.Echoes = s.echoesOf(ctx, caller, done.ID)
	}
	return done, err
}

func (c *catalog) unknownClients(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return c.client(memory.NameKey(name)) != nil })
}

func (e *edit) setAccess(m *memory.Memory, req MemoryAccess) error {
	if req.IsZero() {
		return nil
	}
	if err := e.caller.mustOwn(); err != nil {
		return err
	}
	wanted, restrictionErr := req.restrictionOf(m)
	visibility, audience, err := req.visibilityOf(m)
	if err := firstError(restrictionErr, err); err != nil {
		return err
	}
	if visibility != m.Visibility || !slices.Equal(audience, m.Audience) {
		m.Visibility, m.Audience = visibility, audience
		if err := firstError(e.save(m, memory.AccessSet, ""), e.narrowDerived(m)); err != nil {
			return err
		}
	}
	if len(req.Deny)+len(req.Allow) == 0 && req.Sealed == nil {
		return nil
	}
	return e.restrictByHand(m, wanted)
}

func (a *MemoryAccess) restrictionOf(m *memory.Memory) (memory.Restriction, error) {
	denied, denyErr := checkNames(a.Deny, clientName)
	allowed, err := checkNames(a.Allow, clientName)
	if both := findIn(denied, func(name *string) bool { return slices.Contains(allowed, *name) }); both != nil {
		err = memory.Errorf(memory.Invalid, "%q is both denied and allowed.", *both).WithHint("Choose one.")
	}
	r := m.Restriction().With(memory.Restriction{Denied: denied})
	r.Denied = slices.DeleteFunc(r.Denied, func(name string) bool { return slices.Contains(allowed, name) })
	setIfGiven(&r.Sealed, a.Sealed)
	return r, firstError(denyErr, err, inRange("number of denied clients", len(r.Denied), 0, maxNamed))
}

func (a *MemoryAccess) visibilityOf(m *memory.Memory) (visibility memory.Visibility, audience []string, err error) {
	visibility = m.Visibility
	if a.Audience != nil {
		audience, err = checkNames(*a.Audience, func(name string) (string, error) { return checkName("member", name) })
		if len(audience) > 0 {
			visibility = memory.Shared
		}
	}
	if setIfGiven(&visibility, a.Visibility); a.Audience == nil && visibility == memory.Shared {
		audience = m.Audience
	}
	if err == nil && len(audience) > 0 && visibility != memory.Shared {
		err = memory.Errorf(memory.Invalid, "Only a shared memory has an audience.").WithHint("Make it shared, or leave the audience out.")
	}
	return visibility, audience, firstError(oneOf("visibility", visibility, memory.Visibilities...), err)
}

// checkNames returns the names as check gives them, sorted and each once.
func checkNames(names []string, check func(string) (string, error)) (checked []string, err error) {
	err = inRange("number of names", len(names), 0, maxNamed)
	for i := 0; i < len(names) && err == nil; i++ {
		var name string
		name, err = check(names[i])
		checked = append(checked, name)
	}
	slices.Sort(checked)
	return slices.Compact(checked), err
}

// tighten gives a memory the denials, seal and visibility of another state of it, wherever they are stricter.
func (e *edit) tighten(id memory.ID, like *memory.Memory) error {
	return e.withMemory(id, func(m *memory.Memory) error {
		if err := e.narrow(m, like); err != nil {
			return err
		}
		if r := m.Restriction().With(like.Restriction()); !r.Equal(m.Restriction()) {
			return e.restrictByHand(m, r)
		}
		return nil
	})
}

// narrowDerived keeps what was drawn from a memory from reaching further than it does. Nothing is widened but by hand.
func (e *edit) narrowDerived(m *memory.Memory) error {
	return e.eachDerived(m.ID, func(r record) error { return e.narrow(r.memory, m) })
}

func (e *edit) narrow(m, to *memory.Memory) error {
	visibility, audience := m.Visibility, m.Audience
	switch {
	case visibility.Wider(to.Visibility), visibility == to.Visibility && len(audience) == 0:
		visibility, audience = to.Visibility, to.Audience
	case visibility == to.Visibility && len(to.Audience) > 0:
		audience = slices.DeleteFunc(slices.Clone(audience), func(name string) bool { return !slices.Contains(to.Audience, name) })
		if len(audience) == 0 {
			visibility = memory.Private
		}
	}
	if visibility == m.Visibility && slices.Equal(audience, m.Audience) || isAnothers(m) {
		return nil
	}
	m.Visibility, m.Audience = visibility, audience
	e.restrictions.changed = append(e.restrictions.changed, m.ID)
	return firstError(e.save(m, memory.AccessSet, followsReason), e.narrowDerived(m))
}

// Reveal is Get with the text of a sealed memory and of its earlier versions. It leaves the memory sealed.
func (s *Service) Reveal(ctx context.Context, caller Caller, req Target) (detail MemoryDetail, err error) {
	if err = caller.mustOwn(); err == nil {
		detail, err = s.Get(ctx, caller, req)
	}
	if err != nil {
		return MemoryDetail{}, err
	}
	err = s.lookAsOwner(ctx, caller, func(tx *fullReader) (err error) {
		detail.History, err = tx.OpenedHistory(detail.ID)
		if shown := findIn(detail.History, func(v *memory.Memory) bool { return v.Version.ID == detail.Version.ID }); shown != nil {
			detail.Memory = *shown
		}
		return err
	})
	return detail, err
}

// ownersText is what the owner is shown of a memory without asking for its seal to be opened.
func ownersText(m *memory.Memory) string {
	if m.IsSealed() {
		return memory.SealedMark
	}
	return m.Text
}

func mustBeUnsealed(m *memory.Memory) error {
	if m.IsSealed() {
		return memory.Errorf(memory.Invalid, "Memory %s is sealed.", m.ID.Short()).WithHint("Unseal it first with `cairn unseal %s`.", m.ID.Short())
	}
	return nil
}
