package core

import (
	"slices"

	"cairn/backend/echo"
	"cairn/backend/lists"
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
func (w *Writer) settleRestrictions() error {
	work := w.restrictions
	w.restrictions = restrictions{changed: work.changed}
	if len(work.worded)+len(work.pairs)+len(work.arrived) == 0 {
		return nil
	}
	some, err := w.AnyRestricted()
	for i := 0; i < len(work.worded) && some && err == nil; i++ {
		err = w.WithMemory(work.worded[i], w.takeUpRestrictions)
	}
	for i := 0; i < len(work.arrived) && err == nil; i++ {
		err = w.WithMemory(work.arrived[i], func(m *memory.Memory) error { return lists.FirstError(w.takeOutOfReach(m), w.passOn(m)) })
	}
	for _, pair := range work.pairs {
		for _, step := range []func(old, by *memory.Memory) error{
			func(old, by *memory.Memory) error { return w.narrow(by, old) },
			func(old, by *memory.Memory) error { return w.follow(by, old) },
			w.follow,
		} {
			err = lists.FirstError(err, w.WithMemory(pair[0], func(old *memory.Memory) error {
				return w.WithMemory(pair[1], func(by *memory.Memory) error { return step(old, by) })
			}))
		}
	}
	return err
}

// noteArrival is for a head that was made elsewhere. A Block that arrives whole brings its followers as they were.
func (w *Writer) noteArrival(was, m *memory.Memory) {
	if !m.Restriction().Equal(was.Restriction()) && !slices.Contains(w.created, m.BlockID) {
		w.restrictions.arrived = append(w.restrictions.arrived, m.ID)
	}
}

func (w *Writer) WithMemory(id memory.ID, visit func(*memory.Memory) error) error {
	found, err := w.FindMemories(string(id))
	if err != nil || len(found) == 0 {
		return err
	}
	return visit(&found[0])
}

// RestrictByHand makes a memory a cause.
func (w *Writer) RestrictByHand(m *memory.Memory, r memory.Restriction) error {
	if err := lists.FirstError(w.tx.DropCauses(m.ID), w.tx.Follow(m.ID, m.ID), w.restrict(m, r, "")); err != nil {
		return err
	}
	return w.passOn(m)
}

// passOn has the followers of a memory, old and new, keep up with its restriction.
func (w *Writer) passOn(m *memory.Memory) error {
	followers, err := w.Followers(m.ID)
	for i := 0; i < len(followers) && err == nil; i++ {
		err = w.WithMemory(followers[i], w.reconsider)
	}
	if !m.IsRestricted() {
		return lists.FirstError(err, w.tx.DropFollowers(m.ID))
	}
	return lists.FirstError(err, w.spread(m))
}

// reconsider gives a follower what its causes now demand. One that is a cause itself, or whose cause is gone, loses nothing.
func (w *Writer) reconsider(m *memory.Memory) error {
	var r memory.Restriction
	causes, err := w.Causes(m.ID)
	for i := 0; i < len(causes) && err == nil; i++ {
		var found []memory.Memory
		found, err = w.FindMemories(string(causes[i]))
		r = r.With(append(found, *m)[0].Restriction())
	}
	if err != nil {
		return err
	}
	return w.restrict(m, r, followsReason)
}

// follow adds the restriction of leader to m, and to what would give m away in turn.
func (w *Writer) follow(m, leader *memory.Memory) error {
	if !leader.IsRestricted() {
		return nil
	}
	return lists.FirstError(w.followAlone(m, leader), w.spread(m))
}

func (w *Writer) followAlone(m, leader *memory.Memory) error {
	_, ownErr := w.causesOf(m)
	causes, err := w.causesOf(leader)
	for i := 0; i < len(causes) && err == nil; i++ {
		err = w.tx.Follow(m.ID, causes[i])
	}
	return lists.FirstError(ownErr, err, w.restrict(m, m.Restriction().With(leader.Restriction()), followsReason))
}

// causesOf takes a memory that arrived restricted, as from a bundle, for its own cause.
func (w *Writer) causesOf(m *memory.Memory) ([]memory.ID, error) {
	causes, err := w.Causes(m.ID)
	if err == nil && len(causes) == 0 && m.IsRestricted() {
		return []memory.ID{m.ID}, w.tx.Follow(m.ID, m.ID)
	}
	return causes, err
}

// spread passes a memory's restriction on to its kin and theirs, and to the memories that hold the source of any.
func (w *Writer) spread(m *memory.Memory) error {
	line, reached := []memory.ID{m.ID}, map[memory.ID]bool{m.ID: true}
	var holders []memory.ID
	var err error
	for i := 0; i < len(line) && err == nil; i++ {
		err = w.WithMemory(line[i], func(next *memory.Memory) error {
			if i > 0 {
				if err := w.followAlone(next, m); err != nil {
					return err
				}
			}
			held, heldErr := w.holdersOf(next)
			kin, err := w.kinOf(next)
			for _, id := range kin {
				if !reached[id] {
					line, reached[id] = append(line, id), true
				}
			}
			holders = append(holders, held...)
			return lists.FirstError(heldErr, err)
		})
	}
	// It stops at these: the rest of a long note says nothing of the one statement in it.
	for _, id := range holders {
		if !reached[id] && err == nil {
			reached[id], err = true, w.WithMemory(id, func(holder *memory.Memory) error { return w.followAlone(holder, m) })
		}
	}
	return err
}

// kinOf returns the memories that were drawn from one, and those that replaced it, were replaced by it or were merged with it.
func (w *Writer) kinOf(m *memory.Memory) (kin []memory.ID, err error) {
	err = w.EachDerived(m.ID, func(r memory.Record) error {
		kin = append(kin, r.ID())
		return nil
	})
	if m.SupersededBy != "" {
		// Its link may have been cut by a move.
		kin = append(kin, m.SupersededBy)
	}
	links, linksErr := w.Links(m.ID)
	for _, link := range links {
		if link.Type == memory.Supersedes {
			kin = append(kin, link.OtherEnd(m.ID))
		}
	}
	decisions, decisionsErr := w.DecisionsOn(m.ID)
	for _, r := range decisions {
		if r.Action == memory.ActMerge && !r.Proposed && r.UndoneAt.IsZero() {
			kin = append(kin, r.Memory, r.Other)
		}
	}
	return kin, lists.FirstError(err, linksErr, decisionsErr)
}

// holdersOf returns the notes that a memory was drawn from, and what else was drawn from the same words of a message.
func (w *Writer) holdersOf(m *memory.Memory) (holders []memory.ID, err error) {
	w.rewatch(m.ID)
	sources, sourcesErr := w.Sources(m.ID)
	for _, source := range sources {
		if source.SourceKind == memory.MemoryKind && (source.Mention || m.Origin.Actor == memory.CuratorActor) {
			holders = append(holders, source.SourceID)
		} else if source.SourceKind == memory.MessageKind && err == nil {
			var siblings []memory.ID
			siblings, err = w.drawnFromSameWords(source)
			holders = append(holders, siblings...)
		}
	}
	return holders, lists.FirstError(err, sourcesErr, w.refreshSources(m.ID))
}

func (w *Writer) drawnFromSameWords(quotation memory.Derivation) (ids []memory.ID, err error) {
	derived, err := w.Derived(quotation.SourceID)
	for _, d := range derived {
		if d.DerivedKind == memory.MemoryKind && !d.Mention && d.DerivedID != quotation.DerivedID && d.Span.Overlaps(quotation.Span) {
			ids = append(ids, d.DerivedID)
		}
	}
	return ids, err
}

// takeUpRestrictions has a memory with new words follow those that it was drawn from, and those that it repeats. It does not follow
// one that is kept from a client who had a hand in it: that client would see its guess vanish, and know it to be right.
func (w *Writer) takeUpRestrictions(m *memory.Memory) error {
	var leaders []memory.ID
	sources, sourcesErr := w.Sources(m.ID)
	for _, source := range sources {
		if source.SourceKind == memory.MemoryKind && !source.Mention && len(m.Version.Parents) == 0 {
			leaders = append(leaders, source.SourceID)
		}
	}
	repeated, err := w.repeatedBy(m)
	err = lists.FirstError(sourcesErr, err)
	for _, id := range append(leaders, repeated...) {
		err = lists.FirstError(err, w.WithMemory(id, func(leader *memory.Memory) error {
			if !leader.IsRestricted() {
				return nil
			}
			return w.followAlone(m, leader)
		}))
	}
	if err != nil || !m.IsRestricted() {
		return err
	}
	if len(repeated) > 0 && m.Origin.Actor != memory.CuratorActor {
		return w.refreshSources(m.ID)
	}
	return w.spread(m)
}

func (w *Writer) repeatedBy(m *memory.Memory) (repeated []memory.ID, err error) {
	opened, err := w.Opened(*m)
	if err != nil {
		return nil, err
	}
	near, err := w.WatchesNear(m.BlockID, opened.Text)
	if err != nil {
		return nil, err
	}
	text := echo.NewText(opened.Text)
	for _, watched := range near {
		if watched.ID() == m.ID || watched.Moved || watched.Memory == nil || !watched.Memory.IsRestricted() {
			continue
		}
		barred, err := w.writtenByBarred(m, watched.Restriction)
		if err != nil {
			return nil, err
		}
		// The curator words a statement its own way.
		reworded := m.Origin.Actor == memory.CuratorActor && watched.WordingWithin(opened.Text) != nil
		if !barred && (reworded || len(watched.Restatements(text)) > 0) {
			repeated = append(repeated, watched.ID())
		}
	}
	return repeated, nil
}

// writtenByBarred reports whether a client that r keeps out wrote m, or what the curator drew it from.
func (w *Writer) writtenByBarred(m *memory.Memory, r memory.Restriction) (barred bool, err error) {
	if barred, err = w.editedByBarred(m.ID, r); barred || err != nil || m.Origin.Actor != memory.CuratorActor {
		return barred, err
	}
	sources, err := w.Sources(m.ID)
	for i := 0; i < len(sources) && err == nil && !barred; i++ {
		err = w.WithRecord(sources[i].SourceID, func(source memory.Record) (err error) {
			barred, err = w.SaidByBarred(source, r)
			return err
		})
	}
	return barred, err
}

func (w *Writer) SaidByBarred(source memory.Record, r memory.Restriction) (bool, error) {
	if source.Message != nil {
		return r.Bars(source.Conversation.Actor), nil
	}
	return w.editedByBarred(source.ID(), r)
}

func (w *Writer) editedByBarred(id memory.ID, r memory.Restriction) (bool, error) {
	history, err := w.History(id)
	return slices.ContainsFunc(history, func(version memory.Memory) bool { return r.Bars(version.Version.Actor) }), err
}

// KeptApart reports whether one of two memories is kept from a client who wrote the other and can still see it. Whatever the
// curator then did to either would tell that client, or let it change what it may not read.
func (w *Writer) KeptApart(a, b *memory.Memory) (apart bool, err error) {
	for _, pair := range [][2]*memory.Memory{{a, b}, {b, a}} {
		r := pair[1].Restriction()
		r.Denied = slices.DeleteFunc(r.Denied, pair[0].HiddenFrom)
		if !apart && err == nil && (r.Sealed || len(r.Denied) > 0) {
			apart, err = w.writtenByBarred(pair[0], r)
		}
	}
	return apart, err
}

// RestrictedSoFar returns the memories whose readers this edit has changed so far.
func (w *Writer) RestrictedSoFar() []memory.ID { return w.restrictions.changed }
