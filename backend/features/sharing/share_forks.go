package sharing

import (
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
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

// noteUnforked finds the forks that follow from a change made here, as when a seal is lifted. The others make them on its arrival.
func (o *outbox) noteUnforked(r *core.FullReader, t *replica) error {
	if !t.here() || t.head().IsSealed() {
		return nil
	}
	return lists.Each(forksAmong(t.versions), func(f memory.Fork) error {
		rows, err := r.ShareRecords(t.block, f.ID)
		if !slices.ContainsFunc(rows, func(row schema.ShareRecord) bool { return row.Kind == string(forkNote) }) {
			o.unforked = append(o.unforked, t.id)
		}
		return err
	})
}

func (x *syncTurn) makeForks(ids []memory.ID) error {
	if len(ids) == 0 {
		return nil
	}
	return x.arrive(func(a *arrival) error {
		return lists.Each(slices.Compact(ids), func(id memory.ID) error {
			lineage, err := a.Lineage(id)
			if lineage == nil {
				return err
			}
			return lists.FirstError(a.MakeForks(schema.Merge{Before: lineage, After: lineage}), lists.Each(lineage.Forks(), a.settleFork))
		})
	})
}

// settleFork notes that the other members have a fork too, and heeds the notices that came before it did.
func (a *arrival) settleFork(f memory.Fork) error {
	t, err := loadReplica(a.FullReader, &a.x.stored, f.ID)
	if err != nil || !t.here() {
		return err
	}
	note := &schema.ShareRecord{ShareKey: t.key(forkNote, f.Version.ID), Owner: t.owner, NotedAt: a.Now()}
	if f.Visibility != memory.Private {
		note.Line = f.ID
	}
	if t.rows[note.ShareKey] == nil {
		if err := a.PutShareRecord(*note); err != nil {
			return err
		}
		t.rows[note.ShareKey] = note
	}
	return lists.FirstError(a.settle(t, slices.Clone(t.versions)), lists.Each(forksAmong(t.versions), a.settleFork))
}

// reweighConflict follows a change to a fork. Its conflict is raised again if it is back under other readers,
// or if the change that closed it is void.
func (a *arrival) reweighConflict(t *replica, merge schema.Merge) error {
	if len(t.rowsOf(forkNote)) == 0 {
		return nil
	}
	head := merge.After.Head()
	raise := merge.Before == nil || slices.ContainsFunc(merge.Before.Versions, func(v memory.Memory) bool {
		return t.version(v.Version.ID) == nil && (v.Text != head.Text || v.State != head.State)
	})
	origins, err := a.LineagesAt(t.id)
	return lists.FirstError(err, lists.Each(origins, func(origin *memory.Lineage) error {
		f := lists.Find(origin.Forks(), func(f *memory.Fork) bool { return f.ID == t.id })
		if f == nil {
			return nil
		}
		return a.WeighConflict(*f, origin, merge.After, raise)
	}))
}

// eraseForks takes those that still have a wording of a memory that is erased, and theirs in turn.
// Any version may have one: a fork that was changed stays, even if its wording turns out not to have lost.
func (a *arrival) eraseForks(versions []memory.Memory) error {
	return lists.Each(versions, func(v memory.Memory) error {
		id := memory.ForkID(v.Version.ID)
		history, err := a.OpenedHistory(id)
		if err != nil || len(history) == 0 || history[len(history)-1].Text != v.Text || slices.Contains(a.toErase, id) {
			return err
		}
		a.toErase = append(a.toErase, id)
		return a.eraseForks(history)
	})
}
