package service

import (
	"cmp"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/phrase"
	"cairn/backend/vault"
)

// A receiver stores memories that were made in another vault. It checks no right: its user decides what may enter which Block.
type receiver struct {
	*edit
	// whole says that the sender's forks and conflicts come too, so that a memory which is new here needs none made.
	whole bool

	bar       *vault.Barrier
	core      map[memory.ID]bool
	forgotten []memory.ID
}

// receiver returns one, on which finish must be called before the edit ends.
func (e *edit) receiver() *receiver { return &receiver{edit: e, core: map[memory.ID]bool{}} }

func (r *receiver) loadBarrier() (err error) {
	if r.bar == nil {
		r.bar, err = r.Barrier()
	}
	return err
}

// plan says what versions would do, and changes nothing. It cuts erased words from them, and leaves out a memory that has been erased here.
func (r *receiver) plan(versions admitted) (merge vault.Merge, erased bool, err error) {
	if err := r.loadBarrier(); err != nil {
		return merge, false, err
	}
	// As near to the head last as can be told without the versions that are stored.
	versions = slices.SortedFunc(slices.Values(versions), func(a, b memory.Memory) int { return cmp.Compare(a.Version.ID, b.Version.ID) })
	welcome, err := r.bar.AdmitMemory(versions)
	if err == nil {
		merge, err = r.PlanMerge(versions)
	}
	erased = !welcome && len(merge.New) > 0
	for i := 0; i < len(merge.New) && err == nil && !erased; i++ {
		if version := &merge.New[i]; r.view.blockByID(version.BlockID) == nil {
			err = memory.Errorf(memory.Invalid, "Memory %s names a Block that there is not.", version.ID.Short())
		} else {
			erased, err = r.StatementErased(version.Text)
		}
	}
	// Each vault makes a fork for itself, and takes it back if the lines turn out otherwise.
	if erased || !r.whole && merge.Before == nil && untouchedFork(merge.New) {
		merge.New = nil
	}
	return merge, erased, err
}

func untouchedFork(versions []memory.Memory) bool {
	return len(versions) > 0 && !slices.ContainsFunc(versions, func(m memory.Memory) bool { return m.Version.Change != memory.Forked })
}

// store carries out a plan. It leaves the curator nothing to do about the memory: queueResolve does that.
func (r *receiver) store(merge vault.Merge) error {
	if len(merge.New) == 0 {
		return nil
	}
	if err := r.Merge(merge); err != nil {
		return err
	}
	was, head := &memory.Memory{}, closed(merge.After.Head())
	if merge.Before != nil {
		was = merge.Before.Head()
	}
	if err := r.show(was, head); err != nil || r.whole && merge.Before == nil {
		return err
	}
	return r.fork(merge)
}

// show does for a head that has arrived what save does for one that is made here.
func (r *receiver) show(was, m *memory.Memory) (err error) {
	if was.Version.ID == m.Version.ID {
		return nil
	}
	if m.Core {
		r.core[m.BlockID] = true
	}
	if m.State == memory.Forgotten && was.State != memory.Forgotten {
		r.forgotten = append(r.forgotten, m.ID)
	}
	r.noteArrival(was, m)
	r.noteForEchoes(was, m)
	r.tellArrival(was, m)
	moved, reworded := was.ID != "" && m.BlockID != was.BlockID, was.ID != "" && m.Text != was.Text
	if moved || reworded {
		r.reindex(was.BlockID, m.ID, nil)
		err = r.RemoveVector(was.BlockID, m.ID)
	}
	r.reindex(m.BlockID, m.ID, index.MemoryItem(m))
	if was.ID == "" {
		return nil
	}
	if was.State == memory.Current && (moved || reworded || m.State != was.State) {
		err = firstError(err, r.rebuildSummariesOf(m.ID), r.Disentangle(m.ID))
	}
	if moved {
		err = firstError(err, r.cutCrossingLinks(m))
	}
	return firstError(err, r.refreshSources(m.ID))
}

func (r *receiver) tellArrival(was, m *memory.Memory) {
	switch {
	case m.State == memory.Forgotten && was.ID == "":
	case was.ID == "":
		r.tell(AddEvent, m)
	default:
		r.tell(eventOf(m.Version.Change), m)
	}
}

// closed returns a head that came opened as the vault has it.
func closed(m *memory.Memory) *memory.Memory {
	if !m.IsSealed() {
		return m
	}
	stored := *m
	stored.Text, stored.Label, stored.Tags, stored.Metadata = "", "", nil, nil
	return &stored
}

// fork keeps each wording that lost to a concurrent change as a memory of its own, in conflict with the one that it lost to.
func (r *receiver) fork(merge vault.Merge) (err error) {
	var before []memory.Fork
	if merge.Before != nil {
		before = merge.Before.Forks()
	}
	after := merge.After.Forks()
	among := func(forks []memory.Fork, f memory.Fork) bool {
		return slices.ContainsFunc(forks, func(other memory.Fork) bool { return other.ID == f.ID && other.Rival.Version.ID == f.Rival.Version.ID })
	}
	for _, f := range before {
		if err == nil && !among(after, f) {
			err = r.withdraw(f)
		}
	}
	for _, f := range after {
		if err == nil {
			err = r.open(f, merge.After, !among(before, f))
		}
	}
	return err
}

func (r *receiver) withdraw(f memory.Fork) error {
	history, err := r.History(f.ID)
	if err != nil || !untouchedFork(history) {
		return firstError(err, r.CloseConflict(f.ID, f.Rival.ID))
	}
	r.reindex(f.BlockID, f.ID, nil)
	return r.removeMemory(f.ID)
}

// open raises no conflict again for a fork that was known and is there, since it may have been settled.
func (r *receiver) open(f memory.Fork, of *memory.Lineage, isNew bool) error {
	merge, erased, err := r.planFork(f)
	if err != nil || erased {
		return err
	}
	// A change to the fork may have come before what it is a fork of.
	if err := r.store(merge); err != nil {
		return err
	}
	return r.weighConflict(f, of, merge.After, isNew || len(merge.New) > 0)
}

// weighConflict closes the conflict between a memory and its fork if either has changed since, and else may raise it.
func (r *receiver) weighConflict(f memory.Fork, of, fork *memory.Lineage, raise bool) error {
	head := of.Head()
	if !standsSince(of, f.Rival) || !standsSince(fork, &f.Memory) || head.BlockID != fork.Head().BlockID {
		return r.CloseConflict(f.ID, head.ID)
	}
	if !raise {
		return nil
	}
	return r.PutConflict(memory.Conflict{
		ID: memory.DerivedID(f.ID, "conflict"), Earlier: f.ID, Later: head.ID,
		Reason: "One memory was changed in two places at once.", CreatedAt: f.Rival.Version.RecordedAt,
	})
}

// standsSince reports whether a memory has been current, in the same words, ever since a version.
// Any other change closes its conflicts, and so does the erasure of all its words.
func standsSince(lineage *memory.Lineage, since *memory.Memory) bool {
	head := lineage.Head()
	return head.State == memory.Current && head.Text == since.Text && !phrase.Empty(head.Text) && !slices.ContainsFunc(lineage.Versions, func(v memory.Memory) bool {
		return v.Version.ID >= since.Version.ID && (v.State != memory.Current || v.Text != since.Text && lineage.Follows(&v, since))
	})
}

func (r *receiver) planFork(f memory.Fork) (merge vault.Merge, erased bool, err error) {
	if err := r.loadBarrier(); err != nil {
		return merge, false, err
	}
	welcome, err := r.bar.AdmitMemory([]memory.Memory{f.Memory})
	if err != nil || !welcome || phrase.Empty(f.Text) {
		return merge, true, err
	}
	merge, err = r.PlanMerge([]memory.Memory{f.Memory})
	return merge, false, err
}

// finish lets what was forgotten elsewhere reach what was drawn from it here, and holds the core caps.
func (r *receiver) finish() (err error) {
	for i := 0; i < len(r.forgotten) && err == nil; i++ {
		err = r.withRecord(r.forgotten[i], r.spreadForgetting)
	}
	for block := range r.core {
		if err == nil {
			_, err = r.fitCore(r.view.blockByID(block))
		}
	}
	return err
}

func (r *receiver) spreadForgetting(found record) error {
	if !found.forgotten() || wentAsEcho(found.memory) || !r.view.reaches(found.block()) || slices.Contains(r.created, found.block()) {
		return nil
	}
	if err := r.refreshSources(found.id()); err != nil {
		return err
	}
	return r.eachDerived(found.id(), func(derived record) error {
		if derived.block() != found.block() {
			return nil
		}
		return r.forget(derived, sourceReason(found.id()))
	})
}
