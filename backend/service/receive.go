package service

import (
	"cmp"
	"reflect"
	"slices"

	"cairn/backend/core/schema"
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
	forgotten []memory.ID
}

// receiver returns one, on which finish must be called before the edit ends.
func (e *edit) receiver(whole bool) *receiver { return &receiver{edit: e, whole: whole} }

func (r *receiver) loadBarrier() (err error) {
	if r.bar == nil {
		r.bar, err = r.Barrier()
	}
	return err
}

// plan says what versions would do, and changes nothing. It cuts erased words from them, and leaves out a memory that has been erased here.
func (r *receiver) plan(versions admitted) (merge schema.Merge, erased bool, err error) {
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
		if version := &merge.New[i]; r.blockByID(version.BlockID) == nil {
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
func (r *receiver) store(merge schema.Merge) error {
	if len(merge.New) == 0 {
		return nil
	}
	if err := r.tx.Merge(merge); err != nil {
		return err
	}
	was, head := &memory.Memory{}, closed(merge.After.Head())
	if merge.Before != nil {
		was = merge.Before.Head()
	}
	if was.Version.ID != head.Version.ID {
		if err := r.show(was, head); err != nil {
			return err
		}
	}
	if r.whole && merge.Before == nil {
		return nil
	}
	return r.fork(merge)
}

// show takes in a head that has arrived.
func (r *receiver) show(was, m *memory.Memory) error {
	if m.State == memory.Forgotten && was.State != memory.Forgotten {
		r.forgotten = append(r.forgotten, m.ID)
	}
	r.noteArrival(was, m)
	return r.apply(was, m)
}

// replaceHistory makes a memory's versions those of merge.After, as when a shared Block takes one back, and returns them as stored.
func (r *receiver) replaceHistory(before []memory.Memory, merge schema.Merge) (*memory.Lineage, error) {
	after := merge.After
	err := r.tx.RewriteHistory(before, after)
	if err == nil && (after.Head().IsSealed() || slices.ContainsFunc(before, func(v memory.Memory) bool { return v.IsSealed() })) {
		// What follows must not see the words.
		after, err = r.Lineage(after.Head().ID)
	}
	was := &memory.Memory{}
	if merge.Before != nil {
		was = merge.Before.Head()
	}
	// The head may be the same version with other words or other denials.
	if err != nil || reflect.DeepEqual(was, after.Head()) {
		return after, err
	}
	return after, r.show(was, after.Head())
}

// weigh is for a memory that joins others in its Block: it may repeat what is restricted there, or contradict what is said.
func (r *receiver) weigh(m *memory.Memory) error {
	r.restrictions.worded = append(r.restrictions.worded, m.ID)
	return r.queueResolve(m)
}

// takeAsSettled spares the memories that came with all that forgetting did to them, and perhaps with their echoes too.
func (r *receiver) takeAsSettled(settled func(memory.ID) bool, withEchoes bool) {
	r.forgotten = slices.DeleteFunc(r.forgotten, settled)
	r.unsettled = slices.DeleteFunc(r.unsettled, func(id memory.ID) bool {
		r.unsettledSet[id] = !withEchoes || !settled(id)
		return !r.unsettledSet[id]
	})
}

// overwrite stores what was sent as a new version, where it lost to one that is here.
func (r *receiver) overwrite(m *memory.Memory, reason string) error {
	if m.State == memory.Forgotten {
		r.forgotten = append(r.forgotten, m.ID)
	}
	return r.save(m, memory.Edited, reason)
}

// putMessage stores a message with the device and time that it came with. showMessages must follow, once its ties are in.
func (r *receiver) putMessage(m *memory.Message, was *memory.Message) error {
	if was == nil {
		return r.tx.ReceiveMessage(m)
	}
	if m.Ingest = was.Ingest; m.Forgotten != was.Forgotten {
		r.rewatch(m.ID)
	}
	return r.tx.PutMessage(m)
}

// showMessages indexes some of a conversation's messages as the vault reads them back, less the words that are withheld.
// They need no screening in a Block that came whole.
func (r *receiver) showMessages(c *memory.Conversation, messages []memory.Message, screened bool) error {
	shared := indexed(c)
	for i := range messages {
		m := &messages[i]
		if screened {
			if err := r.screenMessage(c.BlockID, m); err != nil {
				return err
			}
		}
		r.reindex(c.BlockID, m.ID, index.MessageItem(m, shared))
	}
	return nil
}

// putTie stores a derivation under the id that it came with. A source that is indexed already shows what now follows.
func (r *receiver) putTie(d memory.Derivation, indexed bool) error {
	if err := r.tx.ReceiveDerivation(d); err != nil || !indexed {
		return err
	}
	return r.refreshTie(d)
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
func (r *receiver) fork(merge schema.Merge) (err error) {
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
		return firstError(err, r.closeConflict(f.ID, f.Rival.ID))
	}
	return r.withMemory(f.ID, r.removeMemory)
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
		return r.closeConflict(f.ID, head.ID)
	}
	if !raise {
		return nil
	}
	return r.putConflict(memory.Conflict{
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

func (r *receiver) planFork(f memory.Fork) (merge schema.Merge, erased bool, err error) {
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

// finish lets what was forgotten elsewhere reach what was drawn from it here.
func (r *receiver) finish() error {
	return each(r.forgotten, func(id memory.ID) error { return r.withRecord(id, r.spreadForgetting) })
}

func (r *receiver) spreadForgetting(found record) error {
	if !found.forgotten() || wentAsEcho(found.memory) || !r.reaches(found.block()) || slices.Contains(r.created, found.block()) {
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
