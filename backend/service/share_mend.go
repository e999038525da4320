package service

import (
	"slices"

	"cairn/backend/memory"
	"cairn/backend/share"
)

// Changes that cross can leave the user with a memory that says it is shared, and that no other member has. Its owner's
// vault mends that, always towards fewer readers.

const mended = "it was changed while it was being withdrawn"

// A mend gives a memory the readers of another version, unless it has changed since.
type mend struct {
	id, head   memory.ID
	visibility memory.Visibility
	audience   []string
}

// mends are for forks of wordings that have been withdrawn, and for a head that is in a withdrawn line.
func (t *strand) mends() (mends []mend) {
	if !t.mine() || len(t.versions) < 2 {
		return nil
	}
	travelling := t.travelling()
	for _, f := range forksAmong(t.versions) {
		if f.Visibility != memory.Private && !slices.Contains(travelling, t.version(f.Loser.Version.ID)) {
			mends = append(mends, mend{f.ID, f.Version.ID, memory.Private, nil})
		}
	}
	// A notice is not enough, since the version that narrowed it may be on its way.
	head, lines := t.head(), t.lines()
	lineage, err := memory.NewLineage(t.versions)
	if err != nil || !t.known("") || t.reach(head).Tier == memory.Private || !t.narrowed(lines)[lines[head.Version.ID]] || head.Version.Reason == mended {
		return mends
	}
	narrowest := findIn(lineage.Heads, func(v **memory.Memory) bool {
		return !slices.ContainsFunc(lineage.Heads, func(other *memory.Memory) bool { return !t.reach(other).Covers(t.reach(*v)) })
	})
	if narrowest == nil || t.reach(*narrowest).Tier == memory.Private {
		return append(mends, mend{t.id, head.Version.ID, memory.Private, nil})
	}
	return append(mends, mend{t.id, head.Version.ID, (*narrowest).Visibility, (*narrowest).Audience})
}

func (x *exchange) mend(mends []mend) error {
	if len(mends) == 0 {
		return nil
	}
	return x.s.change(x.ctx, Owner(), func(e *edit) error {
		return each(mends, func(due mend) error {
			found, err := e.FindMemories(string(due.id))
			if err != nil || len(found) == 0 || found[0].Version.ID != due.head {
				return err
			}
			m := &found[0]
			m.Visibility, m.Audience = due.visibility, due.audience
			return e.save(m, memory.AccessSet, mended)
		})
	})
}

// keepCrossedEdit makes a private memory of a wording that this device gave to one which another has moved out of the Block.
func (a *arrival) keepCrossedEdit(t *strand, before []memory.Memory) error {
	if len(before) == 0 {
		return nil
	}
	m, departed := before[len(before)-1], t.departed()
	row := t.rows[t.key(share.VersionRecord, m.Version.ID)]
	moved := slices.ContainsFunc(before, func(v memory.Memory) bool { return v.Version.ID <= departed && v.Text == m.Text })
	if moved || !t.left()[m.Version.ID] || m.State != memory.Current || row != nil && row.Device != string(a.x.Self) {
		return nil
	}
	m.ID, m.Version, m.Core, m.Visibility, m.Audience = memory.NewID(), memory.Version{}, false, memory.Private, nil
	if err := a.PutMemory(&m, a.actor, memory.Added, "memory "+t.id.Short()+" was moved on another device while it was changed here"); err != nil {
		return err
	}
	return a.show(&memory.Memory{}, closed(&m))
}
