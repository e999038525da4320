package sharing

import (
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/merge"
	"cairn/backend/share"
)

// In format 1 each vault made a fork, a memory of its own, of a wording that lost to a concurrent one, and vaults could differ.

const upgradeReason = "its shared Block was upgraded"

// A fork is one that this vault has made.
type fork struct {
	// first is its first version, if other members may have made that too.
	first memory.ID
	// untouched says that nobody has changed it. loser is then the version that it was made from, if that is still here.
	untouched, disputed bool
	loser               *memory.Memory
}

// upgrade runs once. The owner of each memory whose history has a knot in it opens a fresh epoch with what their vault shows,
// so that all vaults show that. A fork whose conflict is open becomes a rival wording, and any other an ordinary memory.
func (x *syncTurn) upgrade() error {
	var notes []schema.ShareRecord
	var subjects []memory.ID
	forks := map[memory.ID]fork{}
	err := x.read(func(r *core.FullReader) (err error) {
		if notes, err = r.UpgradeNotes(x.stored.Block); err != nil || len(notes) == 0 {
			return err
		}
		open, openErr := r.OpenConflicts(x.stored.Block)
		subjects, err = r.Subjects(x.stored.Block)
		return lists.FirstError(openErr, err, lists.Each(notes, func(note schema.ShareRecord) error {
			history, err := r.History(note.Subject)
			f := fork{untouched: len(history) == 1 && history[0].Version.ID == note.ID}
			if note.Line != "" {
				f.first = note.ID
			}
			if f.untouched {
				conflict := memory.DerivedID(note.Subject, "conflict")
				f.disputed = slices.ContainsFunc(open, func(c memory.Conflict) bool { return c.ID == conflict })
				f.loser, err = r.ForkedFrom(note.Subject)
			}
			forks[note.Subject] = f
			return err
		}))
	})
	if err != nil || len(notes) == 0 {
		return err
	}
	rivals := map[memory.ID][]memory.ID{}
	for _, f := range forks {
		if f.becomesRival() {
			rivals[f.loser.ID] = append(rivals[f.loser.ID], f.loser.Version.ID)
		}
	}
	for batch := range slices.Chunk(subjects, segmentRecords) {
		err := x.arrive(func(a *arrival) error {
			return lists.Each(batch, func(id memory.ID) error {
				t, err := loadReplica(a.FullReader, &x.stored, id)
				if err != nil {
					return err
				}
				return lists.FirstError(a.upgrade(t, forks[id], rivals[id]), a.saveRows(t))
			})
		})
		if err != nil {
			return err
		}
	}
	return x.write(func(books *core.Ledger) error {
		return lists.Each(notes, func(note schema.ShareRecord) error { return books.RemoveShareRecord(note.ShareKey) })
	})
}

func (f fork) becomesRival() bool { return f.disputed && f.loser != nil }

// upgrade is given the zero fork for a memory that is none.
func (a *arrival) upgrade(t *replica, f fork, rivals []memory.ID) error {
	if f.untouched && t.here() && (!t.mine() || f.becomesRival()) {
		return a.WithMemory(t.id, a.RemoveMemory)
	}
	if f.first != "" {
		a.openFork(t, f.first)
	}
	if !t.here() {
		return nil
	}
	erased, err := a.StatementErased(t.stored.Head().Text)
	switch {
	case err != nil:
		return err
	case erased && t.stored[0].Version.Change == memory.Forked:
		// An erasure could miss the forks of a memory.
		a.toErase = append(a.toErase, t.id)
		return nil
	case !t.mine() || t.stored.Head().Version.Reason == upgradeReason || len(rivals) == 0 && !t.knotted():
		return nil
	}
	m := *t.stored.Head()
	if m.Rivals = slices.Sorted(slices.Values(rivals)); f.loser != nil {
		m.KeepBeside(f.loser.ID)
	}
	if err := a.x.catchUp(t, a.bar); err != nil {
		return err
	}
	seen := t.ops()
	if err := a.Save(&m, memory.Upgraded, upgradeReason); err != nil {
		return err
	}
	if err := t.loadVersions(a.FullReader); err != nil {
		return err
	}
	t.noteOps(merge.Afresh(seen, t.stored.Head(), t.author(t.me)), a.x.Self, a.x.s.digestOfVersion)
	if err := a.settle(t); err != nil || !t.here() {
		return err
	}
	return a.reissue(t)
}

// reissue is for a fork that someone changed while a member's vault erased it along with its memory. That vault takes nothing more
// of the fork, so a new memory replaces it. A member who has erased its present words does not take that one either.
func (a *arrival) reissue(t *replica) error {
	fork := *t.stored.Head()
	wasFork := slices.ContainsFunc(t.stored, func(v memory.Memory) bool { return slices.ContainsFunc(v.Version.Parents, t.beginsFork) })
	if !wasFork || fork.State != memory.Current || fork.IsSealed() || len(fork.Rivals) > 0 || len(t.rowsOf(share.ErasureRecord)) == 0 {
		return nil
	}
	m := fork
	m.ID, m.Version = memory.NewID(), memory.Version{}
	m.KeepBeside(fork.ID)
	if err := a.Save(&m, memory.Added, upgradeReason); err != nil {
		return err
	}
	return a.Supersede(&fork, &m, upgradeReason)
}

// openFork gives a fork the operation that opens its first epoch. That never travelled, and the fork's owner may never have made it,
// so each vault supplies the same one for itself. Changes to the fork then count wherever they arrive.
func (a *arrival) openFork(t *replica, first memory.ID) {
	if t.rowOf(first) != nil {
		return
	}
	header := merge.Header{Epoch: t.id, Depth: 1, Opens: true, Sets: []merge.Part{merge.Place, merge.Words, merge.Details, merge.Standing, merge.Denials}}
	row := &schema.ShareRecord{ShareKey: t.key(share.VersionRecord, first), Line: t.id, Author: t.owner, Owner: t.owner, Header: encodeHeader(&header)}
	if v := t.stored.Find(first); v != nil {
		if row.Digest = a.x.s.digestOfVersion(v); t.mine() {
			row.Whole, row.Device = true, string(a.x.Self)
		}
	}
	t.save(row)
}

// beginsFork goes by a version's id. Only a fork has an id of the same moment as its first version's.
func (t *replica) beginsFork(version memory.ID) bool {
	return version.Valid() && version.Moment() == t.id.Moment()
}

// noteFork finds out whether records are of a fork.
func (a *arrival) noteFork(t *replica, records []*share.Record) {
	for key := range t.rows {
		t.isFork = t.isFork || key.Kind == string(share.VersionRecord) && t.beginsFork(key.ID)
	}
	for _, r := range records {
		parents := r.Version.Version.Parents
		at := slices.IndexFunc(parents, t.beginsFork)
		if t.isFork = t.isFork || at >= 0 || t.beginsFork(r.ID); at >= 0 && r.Line == t.id && t.fold().Waits(t.id) {
			a.openFork(t, parents[at])
		}
	}
}

func (t *replica) isOwnFork() bool { return t.isFork && t.mine() }

// knotted reports whether a memory that has travelled in format 1 has any history but a plain one, which all its readers have.
func (t *replica) knotted() bool {
	for _, row := range t.rows {
		if !slices.Contains(deviceKinds, share.RecordKind(row.Kind)) && (row.Kind != string(share.VersionRecord) || t.stored.Find(row.ID) == nil) {
			return true
		}
	}
	var previous []memory.ID
	for _, v := range t.stored {
		if !slices.Equal(v.Version.Parents, previous) {
			return len(t.rowsOf(share.VersionRecord)) > 0
		}
		previous = []memory.ID{v.Version.ID}
	}
	return false
}
