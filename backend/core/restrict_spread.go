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

// restrictions is what a write has left to do about restricted memories, and what it has done.
type restrictions struct {
	// worded have new words or a new Block. Each of pairs is a memory and the one that replaced or absorbed it.
	worded  []memory.ID
	pairs   [][2]memory.ID
	changed []memory.ID
	// arrived came from another vault with a restriction that is new here.
	arrived []memory.ID
}

// settleRestrictions comes late in a write, so that no use case is left holding an outdated version.
func (w *Writer) settleRestrictions() error {
	work := w.restrictions
	w.restrictions = restrictions{changed: work.changed}
	if len(work.worded)+len(work.pairs)+len(work.arrived) == 0 {
		return nil
	}
	some, err := w.AnyRestricted()
	if some {
		err = w.withMemories(work.worded, w.takeUpRestrictions)
	}
	if err != nil {
		return err
	}
	err = w.withMemories(work.arrived, func(m *memory.Memory) error {
		if err := w.takeOutOfReach(m); err != nil {
			return err
		}
		return w.passOn(m)
	})
	if err != nil {
		return err
	}
	return lists.Each(work.pairs, w.alignPair)
}

// alignPair restricts a memory and the one that took its place alike. Each step reads both again, since the last may have changed them.
func (w *Writer) alignPair(pair [2]memory.ID) error {
	return lists.Each([]func(old, by *memory.Memory) error{
		func(old, by *memory.Memory) error { return w.narrow(by, old) },
		func(old, by *memory.Memory) error { return w.follow(by, old) },
		w.follow,
	}, func(step func(old, by *memory.Memory) error) error {
		return w.WithMemory(pair[0], func(old *memory.Memory) error {
			return w.WithMemory(pair[1], func(by *memory.Memory) error { return step(old, by) })
		})
	})
}

// noteArrival is for a head that was made elsewhere. A Block that arrives whole brings its followers as they were.
func (w *Writer) noteArrival(was, m *memory.Memory) {
	if !m.Restriction().Equal(was.Restriction()) && !slices.Contains(w.created, m.BlockID) {
		w.restrictions.arrived = append(w.restrictions.arrived, m.ID)
	}
}

// RestrictByHand makes a memory a cause.
func (w *Writer) RestrictByHand(m *memory.Memory, r memory.Restriction) error {
	if err := w.tx.DropCauses(m.ID); err != nil {
		return err
	}
	if err := w.tx.Follow(m.ID, m.ID); err != nil {
		return err
	}
	if err := w.restrict(m, r, ""); err != nil {
		return err
	}
	return w.passOn(m)
}

// passOn has the followers of a memory, old and new, keep up with its restriction.
func (w *Writer) passOn(m *memory.Memory) error {
	followers, err := w.Followers(m.ID)
	if err != nil {
		return err
	}
	if err := w.withMemories(followers, w.reconsider); err != nil {
		return err
	}
	if !m.IsRestricted() {
		return w.tx.DropFollowers(m.ID)
	}
	return w.spread(m)
}

// reconsider gives a follower what its causes now demand. One that is a cause itself, or whose cause is gone, loses nothing.
func (w *Writer) reconsider(m *memory.Memory) error {
	causes, err := w.Causes(m.ID)
	if err != nil {
		return err
	}
	var r memory.Restriction
	for _, cause := range causes {
		found, err := w.FindMemories(string(cause))
		if err != nil {
			return err
		}
		r = r.With(append(found, *m)[0].Restriction())
	}
	return w.restrict(m, r, followsReason)
}

// follow adds the restriction of leader to m, and to what would give m away in turn.
func (w *Writer) follow(m, leader *memory.Memory) error {
	if !leader.IsRestricted() {
		return nil
	}
	if err := w.followAlone(m, leader); err != nil {
		return err
	}
	return w.spread(m)
}

func (w *Writer) followAlone(m, leader *memory.Memory) error {
	if _, err := w.causesOf(m); err != nil {
		return err
	}
	causes, err := w.causesOf(leader)
	if err != nil {
		return err
	}
	if err := lists.Each(causes, func(cause memory.ID) error { return w.tx.Follow(m.ID, cause) }); err != nil {
		return err
	}
	return w.restrict(m, m.Restriction().With(leader.Restriction()), followsReason)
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
	for i := 0; i < len(line); i++ {
		err := w.WithMemory(line[i], func(next *memory.Memory) error {
			if i > 0 {
				if err := w.followAlone(next, m); err != nil {
					return err
				}
			}
			held, err := w.holdersOf(next)
			if err != nil {
				return err
			}
			kin, err := w.kinOf(next)
			for _, id := range kin {
				if !reached[id] {
					line, reached[id] = append(line, id), true
				}
			}
			holders = append(holders, held...)
			return err
		})
		if err != nil {
			return err
		}
	}
	// It stops at these: the rest of a long note says nothing of the one statement in it.
	holders = slices.DeleteFunc(holders, func(id memory.ID) bool {
		known := reached[id]
		reached[id] = true
		return known
	})
	return w.withMemories(holders, func(holder *memory.Memory) error { return w.followAlone(holder, m) })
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
		if r.Action == memory.ActMerge && r.Stands() {
			kin = append(kin, r.Memory, r.Other)
		}
	}
	return kin, lists.FirstError(err, linksErr, decisionsErr)
}

// holdersOf returns the notes that a memory was drawn from, and what else was drawn from the same words of a message.
func (w *Writer) holdersOf(m *memory.Memory) (holders []memory.ID, err error) {
	w.rewatch(m.ID)
	sources, err := w.Sources(m.ID)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		if source.SourceKind == memory.MemoryKind && (source.Mention || m.Origin.Actor == memory.CuratorActor) {
			holders = append(holders, source.SourceID)
		} else if source.SourceKind == memory.MessageKind {
			siblings, err := w.drawnFromSameWords(source)
			if err != nil {
				return nil, err
			}
			holders = append(holders, siblings...)
		}
	}
	return holders, w.refreshSources(m.ID)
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
	if err := lists.FirstError(sourcesErr, err); err != nil {
		return err
	}
	err = w.withMemories(append(leaders, repeated...), func(leader *memory.Memory) error {
		if !leader.IsRestricted() {
			return nil
		}
		return w.followAlone(m, leader)
	})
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
	for _, d := range sources {
		err := w.WithRecord(d.SourceID, func(source memory.Record) (err error) {
			barred, err = w.SaidByBarred(source, r)
			return err
		})
		if err != nil || barred {
			return barred, err
		}
	}
	return barred, err
}

// SaidByBarred reports whether a client that r keeps out had a hand in a record.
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
		if !r.Sealed && len(r.Denied) == 0 {
			continue
		}
		if apart, err := w.writtenByBarred(pair[0], r); err != nil || apart {
			return apart, err
		}
	}
	return false, nil
}

// RestrictedSoFar returns the memories whose readers this write has changed so far.
func (w *Writer) RestrictedSoFar() []memory.ID { return w.restrictions.changed }
