package service

import (
	"slices"

	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/vault"
)

// A forkNote stands in for the record of a fork's first version, which never travels: each vault makes that for itself.
const forkNote share.RecordKind = "fork"

// forksAmong includes those that were made before the memory was sealed.
func forksAmong(versions []memory.Memory) []memory.Fork {
	if len(versions) < 2 {
		return nil
	}
	versions = slices.Clone(versions)
	for i := range versions {
		versions[i].Sealed = nil
	}
	lineage, err := memory.NewLineage(versions)
	if err != nil {
		return nil // stored versions have no cycle
	}
	return lineage.Forks()
}

// settleFork notes that the other members have a fork too, and heeds the notices that came before it did.
func (a *arrival) settleFork(f memory.Fork) error {
	t, err := loadStrand(a.Tx, &a.x.stored, f.ID)
	if err != nil || !t.here() {
		return err
	}
	note := &vault.ShareRecord{ShareKey: t.key(forkNote, f.Version.ID), Line: f.ID, Owner: t.owner, NotedAt: a.Now()}
	if t.rows[note.ShareKey] == nil && t.version(f.Version.ID) != nil && f.Visibility != memory.Private {
		if err := a.PutShareRecord(*note); err != nil {
			return err
		}
		t.rows[note.ShareKey] = note
	}
	return a.settle(t, slices.Clone(t.versions))
}

// strandedForks returns the forks of the user's memory that no other member can make, since their wordings have been withdrawn.
func (t *strand) strandedForks() (stranded []memory.ID) {
	if !t.mine() {
		return nil
	}
	for _, f := range forksAmong(t.versions) {
		if !slices.Contains(t.travelling(), t.version(f.Loser.Version.ID)) {
			stranded = append(stranded, f.ID)
		}
	}
	return stranded
}

// keepPrivate makes stranded forks say what they have become, unless somebody has made them memories in their own right.
func (x *exchange) keepPrivate(forks []memory.ID) error {
	if len(forks) == 0 {
		return nil
	}
	return x.s.change(x.ctx, Owner(), func(e *edit) error {
		return each(forks, func(id memory.ID) error {
			history, err := e.History(id)
			if err != nil || !untouchedFork(history) || history[0].Visibility == memory.Private {
				return err
			}
			m := history[0]
			m.Visibility, m.Audience = memory.Private, nil
			return e.save(&m, memory.AccessSet, "the memory that it was a wording of was withdrawn")
		})
	})
}
