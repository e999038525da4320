package sharing

import (
	"cmp"
	"slices"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/merge"
	"cairn/backend/share"
)

// The fresh epoch of an upgrade holds over changes of format 1 that were still on their way, so the vault that opened it
// makes them again. Words, denials and readers need none of this: the fold keeps a rival, every denial, and the fewer readers.

// A lateChange is one of those. before is nil while the version that it was made from has yet to come.
type lateChange struct{ before, after *memory.Memory }

// crossingUpgrade returns, oldest first, the changes of format 1 that neither this device's upgrade nor any edit since had seen.
func (t *replica) crossingUpgrade(self share.ID, outcome *merge.Outcome) (late []lateChange) {
	upgradedHere := func(v memory.Memory) bool {
		row := t.rowOf(v.Version.ID)
		return v.Version.Change == memory.Upgraded && row != nil && row.Device == string(self)
	}
	if !t.mine() || !slices.ContainsFunc(t.stored, upgradedHere) {
		return nil
	}
	var since []*memory.Memory
	for i, v := range t.versions {
		// Another device's upgrade may lose to this one's.
		if row := t.rowOf(v.Version.ID); row != nil && row.Header != nil && (v.Version.Change != memory.Upgraded || upgradedHere(v)) {
			since = append(since, &t.versions[i])
		}
	}
	seen := t.versions.Ancestors(since...)
	ops := slices.DeleteFunc(t.firstFormatOps(), func(op merge.Op) bool { return op.Body == nil || seen[op.ID] })
	slices.SortStableFunc(ops, func(a, b merge.Op) int { return cmp.Compare(a.Depth, b.Depth) })
	for _, op := range ops {
		change := lateChange{after: op.Body}
		if parents := op.Body.Version.Parents; len(parents) > 0 && outcome.Counts(&op) {
			change.before = t.versions.Find(parents[0])
		}
		late = append(late, change)
	}
	return late
}

func (a *arrival) repeat(t *replica, late []lateChange) error {
	if len(late) == 0 || !t.here() {
		return nil
	}
	m := *t.stored.Head()
	for _, change := range late {
		merge.Repeat(&m, asHere(change.before, &m), asHere(change.after, &m))
	}
	if memory.SameState(m, *t.stored.Head()) {
		return nil
	}
	if err := a.Overwrite(&m, "it was changed before "+upgradeReason); err != nil {
		return err
	}
	return lists.FirstError(t.loadVersions(a.FullReader), a.x.catchUp(t, a.bar))
}

// asHere gives a version what its author could not have had of m: the scope that stays in this vault, and the upgrade's mark.
func asHere(version, m *memory.Memory) *memory.Memory {
	if version == nil {
		return nil
	}
	here := *version
	if here.Scope = here.Scope.WithLocal(m.Scope); m.Metadata[memory.KeptBeside] != "" {
		here.KeepBeside(memory.ID(m.Metadata[memory.KeptBeside]))
	}
	return &here
}
