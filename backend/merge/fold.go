package merge

import (
	"cmp"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// An Outcome is what a set of operations comes to, for the memory's owner or for another member.
type Outcome struct {
	// Erased says that nothing of the memory may be kept.
	Erased bool
	// Shown is nil if there is nothing to show. It has the Version of the newest edit that counts.
	Shown *memory.Memory

	asOwner bool
	// ops are in the order of compare, and edits those of them that count.
	ops, edits []*Op
	epochs     map[memory.ID]*epoch
	byAge      []*epoch
	live       *epoch
	// move put it in the Block that it is in.
	move   *Op
	closed map[memory.ID]bool
	// kept has the wordings that outlive their epoch, and reopened the edit that last opened one again.
	kept     map[memory.ID]bool
	reopened map[memory.ID]*Op
	// disowned are those who have erased their copy.
	disowned map[string]bool
}

// Fold takes the operations in any order, and any of them twice.
func Fold(ops []Op, asOwner bool) *Outcome {
	f := &Outcome{
		asOwner: asOwner, epochs: map[memory.ID]*epoch{}, closed: map[memory.ID]bool{},
		kept: map[memory.ID]bool{}, reopened: map[memory.ID]*Op{}, disowned: map[string]bool{},
	}
	for i := range ops {
		op := &ops[i]
		if f.ops = append(f.ops, op); op.Kind == Erase {
			f.Erased, f.disowned[op.Author.Name] = f.Erased || op.Final, true
		}
	}
	if f.Erased {
		return &Outcome{Erased: true}
	}
	slices.SortFunc(f.ops, compare)
	f.ops = slices.CompactFunc(f.ops, func(a, b *Op) bool { return compare(a, b) == 0 })
	if f.findEpochs(); asOwner {
		f.findPlace()
		f.chooseAsOwner()
	} else {
		f.chooseAsMember()
	}
	f.findEdits()
	f.show()
	return f
}

func (f *Outcome) findEdits() {
	for _, op := range f.ops {
		for _, id := range op.Keeps {
			f.kept[id] = f.kept[id] || op.Author.IsOwner
		}
	}
	byID := map[memory.ID]*Op{}
	for _, op := range f.ops {
		if op.Kind != Edit || op.Body == nil || !f.Counts(op) {
			continue
		}
		f.edits, byID[op.ID] = append(f.edits, op), op
		for _, id := range op.Reopens {
			if byID[id] != nil && f.reaches(op, byID[id]) {
				f.reopened[id] = op
			}
		}
	}
}

// reaches reports whether all the members who have an earlier edit have a later one too.
func (f *Outcome) reaches(later, earlier *Op) bool {
	at, of := f.epochs[later.Epoch], f.epochs[earlier.Epoch]
	return !of.travels() || at.travels() && at.age >= of.age
}

// reopenedSince reports whether a wording was opened again after an operation replaced it.
func (f *Outcome) reopenedSince(op *Op, wording memory.ID) bool {
	return f.reopened[wording] != nil && f.reopened[wording].Depth > op.Depth
}

// Counts reports whether an edit has a say. A member's that crosses the close of its epoch has none, in any vault.
func (f *Outcome) Counts(op *Op) bool {
	return !f.Destroys(op) && (f.epochs[op.Epoch].travels() || f.asOwner && (op.Author.IsOwner || f.kept[op.ID]))
}

// Keeps reports whether the owner has kept a wording open beyond its epoch.
func (f *Outcome) Keeps(edit memory.ID) bool { return f.kept[edit] }

// Destroys reports whether an edit's version must go even from the owner's history.
func (f *Outcome) Destroys(op *Op) bool { return f.Erased || f.disowned[op.Author.Name] }

// Waits reports whether the edits of an epoch have to wait for the operation that opens it.
func (f *Outcome) Waits(epoch memory.ID) bool {
	return !f.Erased && epoch != "" && f.epochs[epoch] == nil && !f.closed[epoch]
}

// Readers returns the members who are to have the edits of an epoch, if any.
func (f *Outcome) Readers(epoch memory.ID) (Reach, bool) {
	if e := f.epochs[epoch]; e.travels() {
		return ReachOf(e.body), true
	}
	return Reach{}, false
}

// MustClose reports whether the owner has to take an epoch back from the members who may have it.
func (f *Outcome) MustClose(epoch memory.ID) bool {
	return f.asOwner && f.epochs[epoch] != nil && f.epochs[epoch].closed && !f.closed[epoch]
}

// Live returns the epoch that new edits belong to, or "".
func (f *Outcome) Live() memory.ID {
	if f.live == nil {
		return ""
	}
	return f.live.open.Epoch
}

// wordings returns the edits whose words nobody has done away with, the newest last.
func (f *Outcome) wordings() []*Op { return f.standing(f.edits, Words) }

// standing returns those of some operations that set a part, and that none of the others replaces.
func (f *Outcome) standing(ops []*Op, part Part) []*Op {
	setters := map[memory.ID]*Op{}
	for _, op := range ops {
		// Format 1 could name any later version of a wording as the one that lost.
		if op.sets(part) || part == Words && f.kept[op.ID] {
			setters[op.ID] = op
		}
	}
	for _, op := range ops {
		for _, id := range op.Replaces[part] {
			if replaced := setters[id]; replaced != nil && f.mayReplace(op, replaced, part) {
				delete(setters, id)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(ops), func(op *Op) bool { return setters[op.ID] != op })
}

func (f *Outcome) mayReplace(op, replaced *Op, part Part) bool {
	switch of := f.epochs[replaced.Epoch]; {
	case compare(op, replaced) <= 0:
		return false
	case part == Life:
		// Those who once read a memory cannot bring back what its owner has forgotten since making it private.
		return op.Author.IsOwner || of == nil || of != f.live || of.travels()
	case part.isOwn():
		return true
	case part == Words && f.reopenedSince(op, replaced.ID):
		return false
	}
	return f.reaches(op, replaced)
}

// winner returns the newest of some edits that may be shown. While members read the memory, that is one which they all have.
func (f *Outcome) winner(ops []*Op) *Op {
	for _, op := range slices.Backward(ops) {
		if f.epochs[op.Epoch] == f.live && f.live.travels() || !f.live.travels() && op.Author.IsOwner {
			return op
		}
	}
	return nil
}

func (f *Outcome) show() {
	top := f.winner(f.edits)
	if top == nil {
		return
	}
	m := *top.Body
	wordings := f.wordings()
	words, details := cmp.Or(f.winner(wordings), top), cmp.Or(f.winner(f.standing(f.edits, Details)), top).Body
	m.Text, m.Rivals = words.Body.Text, f.rivalsOf(words, wordings)
	setDetails(&m, details)
	life := f.life()
	m.State, m.SupersededBy, m.ValidTo = life.State, life.SupersededBy, life.ValidTo
	m.Visibility, m.Audience, m.Sealed = memory.Private, nil, nil
	if f.live != nil && f.live.body != nil {
		m.Visibility, m.Audience = f.live.body.Visibility, f.live.body.Audience
	}
	if f.move != nil {
		m.BlockID = f.move.Body.BlockID
	}
	if f.live != nil && f.live.kind() == sealed {
		m.MarkSealed()
	}
	if f.asOwner {
		f.showOwn(&m, words.Body)
	}
	f.Shown = &m
}

// rivalsOf has one version for each other statement: the one that the most members have.
func (f *Outcome) rivalsOf(shown *Op, wordings []*Op) (rivals []memory.ID) {
	if len(wordings) < 2 {
		return nil
	}
	spread := func(op *Op) int {
		if e := f.epochs[op.Epoch]; e.travels() {
			return e.age
		}
		return -1
	}
	slices.SortStableFunc(wordings, func(a, b *Op) int { return cmp.Compare(spread(a), spread(b)) })
	said := map[string]bool{memory.Statement(shown.Body.Text): true}
	for _, op := range slices.Backward(wordings) {
		if statement := memory.Statement(op.Body.Text); !said[statement] && !phrase.Empty(op.Body.Text) && len(rivals) < memory.MaxHeads {
			said[statement], rivals = true, append(rivals, op.ID)
		}
	}
	return rivals
}

func setDetails(m, from *memory.Memory) {
	m.Type, m.Confidence, m.Importance, m.Tags, m.Metadata = from.Type, from.Confidence, from.Importance, from.Tags, from.Metadata
	m.Scope, m.ValidFrom, m.ExpiresAt = from.Scope, from.ValidFrom, from.ExpiresAt
}

func setStanding(m, from *memory.Memory) {
	m.Pinned, m.Core, m.Label, m.Priority = from.Pinned, from.Core, from.Label, from.Priority
}

// lives returns the operations that say whether the memory still counts, and that none replaces.
func (f *Outcome) lives() []*Op {
	var ops []*Op
	for _, op := range f.ops {
		switch {
		case op.Kind == Erase:
			ops = append(ops, &Op{Kind: Erase, ID: op.ID, Header: Header{Sets: []Part{Life}, Life: &LifeState{State: memory.Forgotten}}})
		case op.Life == nil, !op.Author.IsOwner && !f.inPlace(f.epochs[op.Epoch]):
		case op.Kind == SetLife, op.Kind == Edit && f.epochs[op.Epoch] == cmp.Or(f.live, last(f.byAge)):
			ops = append(ops, op)
		}
	}
	return f.standing(ops, Life)
}

// life is the one that withholds the most, so that no concurrent change undoes a forgetting.
func (f *Outcome) life() LifeState {
	life := LifeState{State: memory.Current}
	for _, op := range f.lives() {
		if slices.Index(memory.States, op.Life.State) >= slices.Index(memory.States, life.State) {
			life = *op.Life
		}
	}
	return life
}

// own returns the owner's edits that count.
func (f *Outcome) own() []*Op {
	return slices.DeleteFunc(slices.Clone(f.edits), func(op *Op) bool { return !op.Author.IsOwner })
}

// showOwn adds what members never get, and so cannot have changed.
func (f *Outcome) showOwn(m, words *memory.Memory) {
	own := f.own()
	setters := func(part Part) []*Op {
		if standing := f.standing(own, part); len(standing) > 0 {
			return standing
		}
		// A device that has once removed the memory lacks the edits that set a part. The later ones still say what it is.
		return own[max(len(own)-1, 0):]
	}
	from := &memory.Memory{}
	if op := last(setters(Standing)); op != nil {
		from = op.Body
	}
	setStanding(m, from)
	// Consent to core is to the words.
	m.Core = m.Core && !m.IsSealed() && (words.Version.Actor.Member() == "" || words.Text == from.Text)
	var denied memory.Restriction
	for _, op := range setters(Denials) {
		denied = denied.With(memory.Restriction{Denied: op.Body.DeniedClients})
	}
	m.DeniedClients = denied.Denied
	if op := last(own); op != nil {
		m.Origin = op.Body.Origin
		if details := last(f.standing(f.edits, Details)); details != nil && !details.Author.IsOwner {
			m.Scope = m.Scope.WithLocal(op.Body.Scope)
		}
	}
}
