package merge

import (
	"slices"

	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// Next returns the operations that make a version of what its author had seen. A member who had seen nothing can make none.
func Next(seen []Op, v *memory.Memory, by Author) []Op {
	return Fold(seen, by.IsOwner).next(v, by)
}

// Restate returns the owner's operations that make some of those seen come to a version, or none if they do already.
func Restate(seen, some []Op, v *memory.Memory, by Author) []Op {
	f := Fold(some, true)
	if f.Shown == nil {
		return nil
	}
	shown, said := *f.Shown, *v
	// Its rivals stay in the Blocks in which they were written.
	if said.Rivals, said.Origin = shown.Rivals, shown.Origin; memory.SameState(shown, said) {
		return nil
	}
	ops := f.next(&said, by)
	for i := range ops {
		if ops[i].Depth = Fold(seen, true).nextDepth(); ops[i].Body != nil {
			ops[i].Body = v
		}
	}
	return ops
}

func (f *Outcome) next(v *memory.Memory, by Author) []Op {
	if f.Erased || f.Shown == nil && !by.IsOwner {
		return nil
	}
	edit := Op{Kind: Edit, ID: v.Version.ID, Header: Header{Epoch: f.Live(), Depth: f.nextDepth()}, Author: by, Body: v}
	if by.IsOwner && f.changesReaders(v) {
		f.open(&edit, v.IsSealed())
		if len(v.Version.Parents) == 0 && len(f.ops) == 0 {
			edit.Epoch = v.ID
		}
	}
	for _, part := range []Part{Place, Words, Details, Standing, Denials} {
		f.setPart(&edit, part)
	}
	wordings := idsOf(f.wordings())
	for _, id := range v.Rivals {
		if !slices.ContainsFunc(f.ops, func(op *Op) bool { return op.ID == id }) {
			continue
		}
		settled := !slices.Contains(wordings, id)
		if settled {
			edit.Reopens = append(edit.Reopens, id)
		}
		if edit.Opens || settled && by.IsOwner {
			edit.Keeps = append(edit.Keeps, id)
		}
	}
	life, replaced := lifeOf(v), f.lives()
	switch {
	case edit.sets(Place) && f.Shown != nil:
		// Members of the old Block lose their say, and those of the new one never get what was said there.
		replaced = slices.DeleteFunc(slices.Clone(f.ops), func(op *Op) bool { return op.Life == nil && op.Kind != Erase })
	case edit.Opens && life != LifeState{State: memory.Current}:
		// It may have come with an edit of the old epoch, as in format 1.
	case life == f.life():
		return []Op{edit}
	}
	return []Op{edit, {Kind: SetLife, ID: edit.ID, Author: by, Header: Header{
		Epoch: edit.Epoch, Depth: edit.Depth, Sets: []Part{Life}, Life: &life, Replaces: map[Part][]memory.ID{Life: idsOf(replaced)},
	}}}
}

// Afresh returns the owner's operations that make a memory just what a version says, whatever each vault has made of those seen.
func Afresh(seen []Op, v *memory.Memory, by Author) []Op {
	f, life := Fold(seen, true), lifeOf(v)
	edit := Op{Kind: Edit, ID: v.Version.ID, Author: by, Body: v, Header: Header{
		Depth: max(f.nextDepth(), freshDepth), Sets: []Part{Words, Details, Standing, Denials}, Keeps: v.Rivals, Reopens: v.Rivals,
	}}
	f.open(&edit, v.IsSealed())
	setLife := Op{Kind: SetLife, ID: edit.ID, Author: by, Header: Header{Epoch: edit.Epoch, Depth: edit.Depth, Sets: []Part{Life}, Life: &life}}
	for _, op := range f.ops {
		setLife.replace(Life, op.ID)
		// Another vault may take any of them to open an epoch.
		edit.Succeeds = append(edit.Succeeds, op.ID)
		for _, part := range edit.Sets {
			if part != Words || !slices.Contains(v.Rivals, op.ID) {
				edit.replace(part, op.ID)
			}
		}
	}
	return []Op{edit, setLife}
}

// Repeat does to m what a version did to the one before it, in each part in which m is still like that one.
// A forgetting holds whatever came before, and is all that holds if before is nil.
func Repeat(m, before, after *memory.Memory) {
	if before != nil && !differs(Details, m, before) {
		setDetails(m, after)
	}
	// Members never have the owner's pin, and consent to core is to the words.
	if before != nil && !differs(Standing, m, before) && after.Version.Actor.Member() == "" && (!after.Core || after.Text == m.Text) {
		setStanding(m, after)
	}
	if before != nil && lifeOf(m) == lifeOf(before) || after.State == memory.Forgotten {
		m.State, m.SupersededBy, m.ValidTo = after.State, after.SupersededBy, after.ValidTo
	}
}

func (f *Outcome) nextDepth() int64 {
	if op := last(f.ops); op != nil {
		return min(op.Depth+1, maxDepth)
	}
	return 1
}

func (f *Outcome) changesReaders(v *memory.Memory) bool {
	was, change := f.Shown, v.Version.Change
	return was == nil || f.live == nil || !f.inPlace(f.live) || was.IsSealed() != v.IsSealed() ||
		change == memory.SealSet || change == memory.SealLifted || change == memory.Moved ||
		was.BlockID != v.BlockID || was.Visibility != v.Visibility || !slices.Equal(was.Audience, v.Audience)
}

func (f *Outcome) open(op *Op, sealed bool) {
	op.Epoch, op.Opens, op.Sealed = op.ID, true, sealed
	// All of them, so that a device which lacks one in between does not take the rest for rivals.
	for _, e := range f.byAge {
		op.Succeeds = append(op.Succeeds, e.open.Epoch)
	}
}

func (op *Op) replace(part Part, id memory.ID) {
	if op.Replaces == nil {
		op.Replaces = map[Part][]memory.ID{}
	}
	if !slices.Contains(op.Replaces[part], id) {
		op.Replaces[part] = append(op.Replaces[part], id)
	}
}

// setPart has an edit set a part if it changes that, or if its epoch's readers need it from this edit.
func (f *Outcome) setPart(edit *Op, part Part) {
	by, standing := edit.Author, f.standing(f.edits, part)
	if !by.IsOwner && part.isOwn() {
		return
	}
	// A move says everything, since some devices get the new Block alone.
	sets := f.Shown == nil || edit.sets(Place) || differs(part, f.Shown, edit.Body)
	switch winner := f.winner(standing); {
	case part == Place:
		sets = sets || edit.Body.Version.Change == memory.Moved
	case part == Standing:
		// What is shown may be less than what was set, as when another's words have taken it out of core.
		sets = sets || len(standing) > 0 && differs(part, last(standing).Body, edit.Body)
	case part != Denials && edit.Opens:
		travels := !edit.Sealed && edit.Body.Visibility != memory.Private
		sets = sets || travels || len(standing) > 1 || winner == nil || !winner.Author.IsOwner
	}
	if sets {
		edit.Sets = append(edit.Sets, part)
	} else if !edit.Opens {
		return
	}
	replaced := standing
	switch {
	case edit.sets(Place):
		// All of them, since a device that gets this Block alone lacks what replaced them while the memory was away.
		replaced = slices.DeleteFunc(slices.Clone(f.ops), func(op *Op) bool { return op.Kind != Edit || !op.sets(part) })
	case by.IsOwner:
		// The owner's own edits, and those that they keep, outlive the members' that replaced them.
		lasting := slices.DeleteFunc(slices.Clone(f.edits), func(op *Op) bool { return !op.Author.IsOwner && !f.kept[op.ID] })
		replaced = slices.Concat(standing, f.unlisted(lasting, part))
	}
	for _, op := range replaced {
		stays := !sets && slices.Contains(standing, op) && (op.Author.IsOwner || part == Words)
		// Words that have been erased here are not shown as a rival, but others may still have them.
		stays = stays || part == Words && slices.Contains(standing, op) && phrase.Empty(op.Body.Text)
		if !stays && (part != Words || !slices.Contains(edit.Body.Rivals, op.ID)) {
			edit.replace(part, op.ID)
		}
	}
}

// unlisted returns those of the owner's lasting edits that set a part, and that none of the owner's own has replaced.
func (f *Outcome) unlisted(lasting []*Op, part Part) []*Op {
	listed := map[memory.ID]bool{}
	for _, op := range f.own() {
		for _, id := range op.Replaces[part] {
			listed[id] = listed[id] || !f.reopenedSince(op, id)
		}
	}
	return slices.DeleteFunc(lasting, func(op *Op) bool { return !op.sets(part) || listed[op.ID] })
}

func differs(part Part, was, now *memory.Memory) bool {
	changed := *was
	switch part {
	case Words:
		// To settle a conflict is to choose words, even the same ones.
		return was.Text != now.Text || slices.ContainsFunc(was.Rivals, func(id memory.ID) bool { return !slices.Contains(now.Rivals, id) })
	case Details:
		setDetails(&changed, now)
	case Place:
		changed.BlockID = now.BlockID
	case Standing:
		setStanding(&changed, now)
	default:
		changed.DeniedClients = now.DeniedClients
	}
	return !memory.SameState(changed, *was)
}
