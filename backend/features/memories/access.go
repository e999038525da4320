package memories

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const maxNamed = 200

// SetAccess sets a memory's visibility, audience and denied clients, and seals or unseals it.
func (s *Service) SetAccess(ctx context.Context, caller wire.Caller, req wire.AccessRequest) (done wire.AccessChanged, err error) {
	if err := caller.MustOwn(); err != nil {
		return done, err
	}
	change := s.WriteWithholding
	if req.IsZero() {
		change = s.Write
	}
	err = change(ctx, caller, func(w *core.Writer) error {
		// Not Write: who can get a memory is set in an archived Block too.
		m, err := w.FindMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if err := setAccess(w, m, req.MemoryAccess); err != nil {
			return err
		}
		if err := w.Settle(); err != nil {
			return err
		}
		if req.Sealed != nil && *req.Sealed {
			w.Undoable("Sealed", m.ID)
		} else {
			w.Undoable("Changed who can get", m.ID)
		}
		also := slices.DeleteFunc(slices.Sorted(slices.Values(w.RestrictedSoFar())), func(id memory.ID) bool { return id == m.ID })
		done = wire.AccessChanged{MemoryInfo: w.Describe(*m), Also: lists.OrEmpty(slices.Compact(also))}
		done.UnknownClients = w.UnknownClients(m.DeniedClients)
		done.UnknownMembers = s.members.StrangersIn(ctx, w.FullReader, m)
		return nil
	})
	if err == nil && !req.IsZero() && (done.IsSealed || len(done.DeniedClients) > 0) {
		done.Echoes = s.EchoesOf(ctx, caller, done.ID)
	}
	return done, err
}

func setAccess(w *core.Writer, m *memory.Memory, req wire.MemoryAccess) error {
	if req.IsZero() {
		return nil
	}
	if err := w.Caller.MustOwn(); err != nil {
		return err
	}
	wanted, restrictionErr := restrictionOf(&req, m)
	visibility, audience, err := visibilityOf(&req, m)
	if err := lists.FirstError(restrictionErr, err); err != nil {
		return err
	}
	if visibility != m.Visibility || !slices.Equal(audience, m.Audience) {
		m.Visibility, m.Audience = visibility, audience
		if err := w.Save(m, memory.AccessSet, ""); err != nil {
			return err
		}
		if err := w.NarrowDerived(m); err != nil {
			return err
		}
	}
	if len(req.Deny)+len(req.Allow) == 0 && req.Sealed == nil {
		return nil
	}
	return w.RestrictByHand(m, wanted)
}

func restrictionOf(a *wire.MemoryAccess, m *memory.Memory) (memory.Restriction, error) {
	denied, denyErr := checkNames(a.Deny, intake.ClientName)
	allowed, err := checkNames(a.Allow, intake.ClientName)
	if both := lists.Find(denied, func(name *string) bool { return slices.Contains(allowed, *name) }); both != nil {
		err = memory.Errorf(memory.Invalid, "%q is both denied and allowed.", *both).WithHint("Choose one.")
	}
	r := m.Restriction().With(memory.Restriction{Denied: denied})
	r.Denied = slices.DeleteFunc(r.Denied, func(name string) bool { return slices.Contains(allowed, name) })
	lists.SetIfGiven(&r.Sealed, a.Sealed)
	return r, lists.FirstError(denyErr, err, wire.InRange("number of denied clients", len(r.Denied), 0, maxNamed))
}

func visibilityOf(a *wire.MemoryAccess, m *memory.Memory) (visibility memory.Visibility, audience []string, err error) {
	visibility = m.Visibility
	if a.Audience != nil {
		audience, err = checkNames(*a.Audience, func(name string) (string, error) { return intake.CheckName("member", name) })
		if len(audience) > 0 {
			visibility = memory.Shared
		}
	}
	if lists.SetIfGiven(&visibility, a.Visibility); a.Audience == nil && visibility == memory.Shared {
		audience = m.Audience
	}
	if err == nil && len(audience) > 0 && visibility != memory.Shared {
		err = memory.Errorf(memory.Invalid, "Only a shared memory has an audience.").WithHint("Make it shared, or leave the audience out.")
	}
	return visibility, audience, lists.FirstError(wire.OneOf("visibility", visibility, memory.Visibilities...), err)
}

// checkNames returns the names as check gives them, sorted and each once.
func checkNames(names []string, check func(string) (string, error)) (checked []string, err error) {
	err = lists.FirstError(wire.InRange("number of names", len(names), 0, maxNamed), lists.Each(names, func(name string) error {
		name, err := check(name)
		checked = append(checked, name)
		return err
	}))
	slices.Sort(checked)
	return slices.Compact(checked), err
}

// Reveal is Get with the text of a sealed memory and of its earlier versions. It leaves the memory sealed.
func (s *Service) Reveal(ctx context.Context, caller wire.Caller, req wire.Target) (detail wire.MemoryDetail, err error) {
	if err = caller.MustOwn(); err == nil {
		detail, err = s.Get(ctx, caller, req)
	}
	if err != nil {
		return wire.MemoryDetail{}, err
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		detail.History, err = r.OpenedHistory(detail.ID)
		if shown := lists.Find(detail.History, func(v *memory.Memory) bool { return v.Version.ID == detail.Version.ID }); shown != nil {
			detail.Memory = *shown
		}
		return err
	})
	return detail, err
}
