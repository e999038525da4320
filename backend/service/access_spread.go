package service

import (
	"slices"

	"cairn/backend/echo"
	"cairn/backend/memory"
)

// A restriction spreads from the memory that the user set it on, its cause, to the followers that would give that away.
// It is copied onto them, so that a reader checks one record, and they are freed when their causes are.

const followsReason = "it follows another memory"

// restrictions is what an edit has left to do about restricted memories, and what it has done.
type restrictions struct {
	// worded have new words or a new Block. Each of pairs is a memory and the one that replaced or absorbed it.
	worded  []memory.ID
	pairs   [][2]memory.ID
	changed []memory.ID
	// arrived came from another vault with a restriction that is new here.
	arrived []memory.ID
}

// settleRestrictions comes late in an edit, so that no use case is left holding an outdated version.
func (e *edit) settleRestrictions() error {
	work := e.restrictions
	e.restrictions = restrictions{changed: work.changed}
	if len(work.worded)+len(work.pairs)+len(work.arrived) == 0 {
		return nil
	}
	some, err := e.AnyRestricted()
	for i := 0; i < len(work.worded) && some && err == nil; i++ {
		err = e.withMemory(work.worded[i], e.takeUpRestrictions)
	}
	for i := 0; i < len(work.arrived) && err == nil; i++ {
		err = e.withMemory(work.arrived[i], func(m *memory.Memory) error { return firstError(e.takeOutOfReach(m), e.passOn(m)) })
	}
	for _, pair := range work.pairs {
		for _, step := range []func(old, by *memory.Memory) error{
			func(old, by *memory.Memory) error { return e.narrow(by, old) },
			func(old, by *memory.Memory) error { return e.follow(by, old) },
			e.follow,
		} {
			err = firstError(err, e.withMemory(pair[0], func(old *memory.Memory) error {
				return e.withMemory(pair[1], func(by *memory.Memory) error { return step(old, by) })
			}))
		}
	}
	return err
}

// noteArrival is for a head that was made elsewhere. A Block that arrives whole brings its followers as they were.
func (e *edit) noteArrival(was, m *memory.Memory) {
	if !m.Restriction().Equal(was.Restriction()) && !slices.Contains(e.created, m.BlockID) {
		e.restrictions.arrived = append(e.restrictions.arrived, m.ID)
	}
}

func (e *edit) withMemory(id memory.ID, visit func(*memory.Memory) error) error {
	found, err := e.FindMemories(string(id))
	if err != nil || len(found) == 0 {
		return err
	}
	return visit(&found[0])
}

// restrictByHand makes a memory a cause.
func (e *edit) restrictByHand(m *memory.Memory, r memory.Restriction) error {
	if err := firstError(e.tx.DropCauses(m.ID), e.tx.Follow(m.ID, m.ID), e.restrict(m, r, "")); err != nil {
		return err
	}
	return e.passOn(m)
}

// passOn has the followers of a memory, old and new, keep up with its restriction.
func (e *edit) passOn(m *memory.Memory) error {
	followers, err := e.Followers(m.ID)
	for i := 0; i < len(followers) && err == nil; i++ {
		err = e.withMemory(followers[i], e.reconsider)
	}
	if !m.IsRestricted() {
		return firstError(err, e.tx.DropFollowers(m.ID))
	}
	return firstError(err, e.spread(m))
}

// reconsider gives a follower what its causes now demand. One that is a cause itself, or whose cause is gone, loses nothing.
func (e *edit) reconsider(m *memory.Memory) error {
	var r memory.Restriction
	causes, err := e.Causes(m.ID)
	for i := 0; i < len(causes) && err == nil; i++ {
		var found []memory.Memory
		found, err = e.FindMemories(string(causes[i]))
		r = r.With(append(found, *m)[0].Restriction())
	}
	if err != nil {
		return err
	}
	return e.restrict(m, r, followsReason)
}

// follow adds the restriction of leader to m, and to what would give m away in turn.
func (e *edit) follow(m, leader *memory.Memory) error {
	if !leader.IsRestricted() {
		return nil
	}
	return firstError(e.followAlone(m, leader), e.spread(m))
}

func (e *edit) followAlone(m, leader *memory.Memory) error {
	_, ownErr := e.causesOf(m)
	causes, err := e.causesOf(leader)
	for i := 0; i < len(causes) && err == nil; i++ {
		err = e.tx.Follow(m.ID, causes[i])
	}
	return firstError(ownErr, err, e.restrict(m, m.Restriction().With(leader.Restriction()), followsReason))
}

// causesOf takes a memory that arrived restricted, as from a bundle, for its own cause.
func (e *edit) causesOf(m *memory.Memory) ([]memory.ID, error) {
	causes, err := e.Causes(m.ID)
	if err == nil && len(causes) == 0 && m.IsRestricted() {
		return []memory.ID{m.ID}, e.tx.Follow(m.ID, m.ID)
	}
	return causes, err
}

// spread passes a memory's restriction on to its kin and theirs, and to the memories that hold the source of any.
func (e *edit) spread(m *memory.Memory) error {
	line, reached := []memory.ID{m.ID}, map[memory.ID]bool{m.ID: true}
	var holders []memory.ID
	var err error
	for i := 0; i < len(line) && err == nil; i++ {
		err = e.withMemory(line[i], func(next *memory.Memory) error {
			if i > 0 {
				if err := e.followAlone(next, m); err != nil {
					return err
				}
			}
			held, heldErr := e.holdersOf(next)
			kin, err := e.kinOf(next)
			for _, id := range kin {
				if !reached[id] {
					line, reached[id] = append(line, id), true
				}
			}
			holders = append(holders, held...)
			return firstError(heldErr, err)
		})
	}
	// It stops at these: the rest of a long note says nothing of the one statement in it.
	for _, id := range holders {
		if !reached[id] && err == nil {
			reached[id], err = true, e.withMemory(id, func(holder *memory.Memory) error { return e.followAlone(holder, m) })
		}
	}
	return err
}

// kinOf returns the memories that were drawn from one, and those that replaced it, were replaced by it or were merged with it.
func (e *edit) kinOf(m *memory.Memory) (kin []memory.ID, err error) {
	err = e.eachDerived(m.ID, func(r record) error {
		kin = append(kin, r.id())
		return nil
	})
	if m.SupersededBy != "" {
		// Its link may have been cut by a move.
		kin = append(kin, m.SupersededBy)
	}
	links, linksErr := e.Links(m.ID)
	for _, link := range links {
		if link.Type == memory.Supersedes {
			kin = append(kin, link.OtherEnd(m.ID))
		}
	}
	rulings, rulingsErr := e.RulingsOn(m.ID)
	for _, r := range rulings {
		if r.Action == memory.ActMerge && !r.Proposed && r.UndoneAt.IsZero() {
			kin = append(kin, r.Memory, r.Other)
		}
	}
	return kin, firstError(err, linksErr, rulingsErr)
}

// holdersOf returns the notes that a memory was drawn from, and what else was drawn from the same words of a message.
func (e *edit) holdersOf(m *memory.Memory) (holders []memory.ID, err error) {
	e.rewatch(m.ID)
	sources, sourcesErr := e.Sources(m.ID)
	for _, source := range sources {
		if source.SourceKind == memory.MemoryKind && (source.Mention || m.Origin.Actor == memory.CuratorActor) {
			holders = append(holders, source.SourceID)
		} else if source.SourceKind == memory.MessageKind && err == nil {
			var siblings []memory.ID
			siblings, err = e.drawnFromSameWords(source)
			holders = append(holders, siblings...)
		}
	}
	return holders, firstError(err, sourcesErr, e.refreshSources(m.ID))
}

func (e *edit) drawnFromSameWords(quotation memory.Derivation) (ids []memory.ID, err error) {
	derived, err := e.Derived(quotation.SourceID)
	for _, d := range derived {
		if d.DerivedKind == memory.MemoryKind && !d.Mention && d.DerivedID != quotation.DerivedID && d.Span.Overlaps(quotation.Span) {
			ids = append(ids, d.DerivedID)
		}
	}
	return ids, err
}

// takeUpRestrictions has a memory with new words follow those that it was drawn from, and those that it repeats. It does not follow
// one that is kept from a client who had a hand in it: that client would see its guess vanish, and know it to be right.
func (e *edit) takeUpRestrictions(m *memory.Memory) error {
	var leaders []memory.ID
	sources, sourcesErr := e.Sources(m.ID)
	for _, source := range sources {
		if source.SourceKind == memory.MemoryKind && !source.Mention && len(m.Version.Parents) == 0 {
			leaders = append(leaders, source.SourceID)
		}
	}
	repeated, err := e.repeatedBy(m)
	err = firstError(sourcesErr, err)
	for _, id := range append(leaders, repeated...) {
		err = firstError(err, e.withMemory(id, func(leader *memory.Memory) error {
			if !leader.IsRestricted() {
				return nil
			}
			return e.followAlone(m, leader)
		}))
	}
	if err != nil || !m.IsRestricted() {
		return err
	}
	if len(repeated) > 0 && m.Origin.Actor != memory.CuratorActor {
		return e.refreshSources(m.ID)
	}
	return e.spread(m)
}

func (e *edit) repeatedBy(m *memory.Memory) (repeated []memory.ID, err error) {
	opened, err := e.Opened(*m)
	if err != nil {
		return nil, err
	}
	near, err := e.watchesNear(m.BlockID, opened.Text)
	if err != nil {
		return nil, err
	}
	text := echo.NewText(opened.Text)
	for _, w := range near {
		if w.id() == m.ID || w.Moved || w.memory == nil || !w.memory.IsRestricted() {
			continue
		}
		barred, err := e.writtenByBarred(m, w.Restriction)
		if err != nil {
			return nil, err
		}
		// The curator words a statement its own way.
		reworded := m.Origin.Actor == memory.CuratorActor && w.wordingWithin(opened.Text) != nil
		if !barred && (reworded || len(w.restatements(text)) > 0) {
			repeated = append(repeated, w.id())
		}
	}
	return repeated, nil
}

// writtenByBarred reports whether a client that r keeps out wrote m, or what the curator drew it from.
func (e *edit) writtenByBarred(m *memory.Memory, r memory.Restriction) (barred bool, err error) {
	if barred, err = e.editedByBarred(m.ID, r); barred || err != nil || m.Origin.Actor != memory.CuratorActor {
		return barred, err
	}
	sources, err := e.Sources(m.ID)
	for i := 0; i < len(sources) && err == nil && !barred; i++ {
		err = e.withRecord(sources[i].SourceID, func(source record) (err error) {
			barred, err = e.saidByBarred(source, r)
			return err
		})
	}
	return barred, err
}

func (e *edit) saidByBarred(source record, r memory.Restriction) (bool, error) {
	if source.message != nil {
		return r.Bars(source.conversation.Actor), nil
	}
	return e.editedByBarred(source.id(), r)
}

func (e *edit) editedByBarred(id memory.ID, r memory.Restriction) (bool, error) {
	history, err := e.History(id)
	return slices.ContainsFunc(history, func(version memory.Memory) bool { return r.Bars(version.Version.Actor) }), err
}

// keptApart reports whether one of two memories is kept from a client who wrote the other and can still see it. Whatever the
// curator then did to either would tell that client, or let it change what it may not read.
func (e *edit) keptApart(a, b *memory.Memory) (apart bool, err error) {
	for _, pair := range [][2]*memory.Memory{{a, b}, {b, a}} {
		r := pair[1].Restriction()
		r.Denied = slices.DeleteFunc(r.Denied, pair[0].HiddenFrom)
		if !apart && err == nil && (r.Sealed || len(r.Denied) > 0) {
			apart, err = e.writtenByBarred(pair[0], r)
		}
	}
	return apart, err
}

// restricted returns the memories whose readers this edit has changed so far.
func (e *edit) restricted() []memory.ID { return e.restrictions.changed }
