package core

import (
	"cmp"
	"reflect"
	"slices"

	"cairn/backend/core/internal/echoes"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// A Receiver stores memories that were made in another vault. It checks no right: its user decides what may enter which Block.
type Receiver struct {
	*Writer
	// whole says that the sender's forks and conflicts come too, so that a memory which is new here needs none made.
	whole bool

	bar       *vault.Barrier
	forgotten []memory.ID
}

// NewReceiver returns one, on which Finish must be called before the write ends.
func (w *Writer) NewReceiver(whole bool) *Receiver { return &Receiver{Writer: w, whole: whole} }

func (r *Receiver) loadBarrier() (err error) {
	if r.bar == nil {
		r.bar, err = r.Barrier()
	}
	return err
}

// PlanArrival says what versions would do, and changes nothing.
// It cuts erased words from them, and leaves out a memory that has been erased here.
func (r *Receiver) PlanArrival(versions intake.Admitted) (merge schema.Merge, erased bool, err error) {
	if err := r.loadBarrier(); err != nil {
		return merge, false, err
	}
	// As near to the head last as can be told without the versions that are stored.
	versions = slices.SortedFunc(slices.Values(versions), func(a, b memory.Memory) int { return cmp.Compare(a.Version.ID, b.Version.ID) })
	welcome, err := r.bar.AdmitMemory(versions)
	if err != nil {
		return merge, false, err
	}
	if merge, err = r.PlanMerge(versions); err != nil {
		return merge, false, err
	}
	if erased = !welcome && len(merge.New) > 0; !erased {
		erased, err = r.anyErased(merge.New)
	}
	// Each vault makes a fork for itself, and takes it back if the lines turn out otherwise.
	if erased || !r.whole && merge.Before == nil && untouchedFork(merge.New) {
		merge.New = nil
	}
	return merge, erased, err
}

// anyErased reports whether one of some versions says what has been erased. It refuses one whose Block is unknown.
func (r *Receiver) anyErased(versions []memory.Memory) (bool, error) {
	for _, version := range versions {
		if r.BlockByID(version.BlockID) == nil {
			return false, memory.Errorf(memory.Invalid, "Memory %s names a Block that there is not.", version.ID.Short())
		}
		if erased, err := r.StatementErased(version.Text); err != nil || erased {
			return erased, err
		}
	}
	return false, nil
}

func untouchedFork(versions []memory.Memory) bool {
	return len(versions) > 0 && !slices.ContainsFunc(versions, func(m memory.Memory) bool { return m.Version.Change != memory.Forked })
}

// StoreMerge carries out a plan. It leaves the curator nothing to do about the memory: QueueResolve does that.
func (r *Receiver) StoreMerge(merge schema.Merge) error {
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
	return r.MakeForks(merge)
}

// show takes in a head that has arrived.
func (r *Receiver) show(was, m *memory.Memory) error {
	if m.State == memory.Forgotten && was.State != memory.Forgotten {
		r.forgotten = append(r.forgotten, m.ID)
	}
	r.noteArrival(was, m)
	return r.apply(was, m)
}

// ReplaceHistory makes a memory's versions those of merge.After, as when a shared Block takes one back, and returns them as stored.
func (r *Receiver) ReplaceHistory(before []memory.Memory, merge schema.Merge) (*memory.Lineage, error) {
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

// Weigh is for a memory that joins others in its Block: it may repeat what is restricted there, or contradict what is said.
func (r *Receiver) Weigh(m *memory.Memory) error {
	r.restrictions.worded = append(r.restrictions.worded, m.ID)
	return r.QueueResolve(m)
}

// TakeAsSettled spares the memories that came with all that forgetting did to them, and perhaps with their echoes too.
func (r *Receiver) TakeAsSettled(settled func(memory.ID) bool, withEchoes bool) {
	r.forgotten = slices.DeleteFunc(r.forgotten, settled)
	r.unsettled = slices.DeleteFunc(r.unsettled, func(id memory.ID) bool {
		r.unsettledSet[id] = !withEchoes || !settled(id)
		return !r.unsettledSet[id]
	})
}

// Overwrite stores what was sent as a new version, where it lost to one that is here.
func (r *Receiver) Overwrite(m *memory.Memory, reason string) error {
	if m.State == memory.Forgotten {
		r.forgotten = append(r.forgotten, m.ID)
	}
	return r.Save(m, memory.Edited, reason)
}

// PutMessage stores a message with the device and time that it came with. ShowMessages must follow, once its ties are in.
func (r *Receiver) PutMessage(m *memory.Message, was *memory.Message) error {
	if was == nil {
		return r.tx.ReceiveMessage(m)
	}
	if m.Ingest = was.Ingest; m.Forgotten != was.Forgotten {
		r.rewatch(m.ID)
	}
	return r.tx.PutMessage(m)
}

// ShowMessages indexes some of a conversation's messages as the vault reads them back, less the words that are withheld.
// They need no screening in a Block that came whole.
func (r *Receiver) ShowMessages(c *memory.Conversation, messages []memory.Message, screened bool) error {
	shared := index.ConversationOf(c)
	for i := range messages {
		m := &messages[i]
		if screened {
			if err := r.ScreenMessage(c.BlockID, m); err != nil {
				return err
			}
		}
		r.reindex(c.BlockID, m.ID, index.MessageItem(m, shared))
	}
	return nil
}

// PutTie stores a derivation under the id that it came with. A source that is indexed already shows what now follows.
func (r *Receiver) PutTie(d memory.Derivation, indexed bool) error {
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

// MakeForks keeps each wording that lost to a concurrent change as a memory of its own, in conflict with the one that it lost to.
func (r *Receiver) MakeForks(merge schema.Merge) error {
	var before []memory.Fork
	if merge.Before != nil {
		before = merge.Before.Forks()
	}
	after := merge.After.Forks()
	among := func(forks []memory.Fork, f memory.Fork) bool {
		return slices.ContainsFunc(forks, func(other memory.Fork) bool {
			return other.ID == f.ID && other.Rival.Version.ID == f.Rival.Version.ID
		})
	}
	for _, f := range before {
		if !among(after, f) {
			if err := r.WithdrawFork(f); err != nil {
				return err
			}
		}
	}
	return lists.Each(after, func(f memory.Fork) error { return r.openFork(f, merge.After, !among(before, f)) })
}

// WithdrawFork removes a fork that nobody has changed. Of any other it only closes the conflict.
func (r *Receiver) WithdrawFork(f memory.Fork) error {
	history, err := r.History(f.ID)
	if err != nil {
		return err
	}
	if !untouchedFork(history) {
		return r.CloseConflict(f.ID, f.Rival.ID)
	}
	return r.WithMemory(f.ID, r.RemoveMemory)
}

// openFork raises no conflict again for a fork that was known and is there, since it may have been settled.
func (r *Receiver) openFork(f memory.Fork, of *memory.Lineage, isNew bool) error {
	merge, erased, err := r.planFork(f)
	if err != nil || erased {
		return err
	}
	// A change to the fork may have come before what it is a fork of.
	if err := r.StoreMerge(merge); err != nil {
		return err
	}
	return r.WeighConflict(f, of, merge.After, isNew || len(merge.New) > 0)
}

// WeighConflict closes the conflict between a memory and its fork if either has changed since, and else may raise it.
func (r *Receiver) WeighConflict(f memory.Fork, of, fork *memory.Lineage, raise bool) error {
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
	return head.State == memory.Current && head.Text == since.Text && !phrase.Empty(head.Text) &&
		!slices.ContainsFunc(lineage.Versions, func(v memory.Memory) bool {
			return v.Version.ID >= since.Version.ID && (v.State != memory.Current || v.Text != since.Text && lineage.Follows(&v, since))
		})
}

func (r *Receiver) planFork(f memory.Fork) (merge schema.Merge, erased bool, err error) {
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

// Finish lets what was forgotten elsewhere reach what was drawn from it here.
func (r *Receiver) Finish() error {
	return lists.Each(r.forgotten, func(id memory.ID) error { return r.WithRecord(id, r.spreadForgetting) })
}

func (r *Receiver) spreadForgetting(found memory.Record) error {
	if !found.IsForgotten() || echoes.WentAsEcho(found.Memory) || !r.Reaches(found.Block()) || slices.Contains(r.created, found.Block()) {
		return nil
	}
	if err := r.refreshSources(found.ID()); err != nil {
		return err
	}
	return r.EachDerived(found.ID(), func(derived memory.Record) error {
		if derived.Block() != found.Block() {
			return nil
		}
		return r.Forget(derived, SourceReason(found.ID()))
	})
}
