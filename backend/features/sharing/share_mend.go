package sharing

import (
	"slices"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/wire"
)

// Members agree on a memory because they have the same versions. Where some are kept from them, changes that cross
// could leave them at odds with the owner. The owner's vault then adds a version that settles it, for the fewest readers.

const mended = "changes to it crossed in a shared Block"

// A mend gives a memory a version with these readers, unless it has changed since.
type mend struct {
	id, head   memory.ID
	visibility memory.Visibility
	audience   []string
}

func (t *replica) mends() (mends []mend) {
	if !t.mine() || len(t.versions) < 2 || !t.known("") {
		return nil
	}
	travelling := t.travelling()
	travels := func(v *memory.Memory) bool { return slices.Contains(travelling, t.version(v.Version.ID)) }
	gapped := len(travelling) > 0 && slices.ContainsFunc(t.versions, func(v memory.Memory) bool {
		return v.Version.ID > travelling[0].Version.ID && !travels(&v)
	})
	for _, f := range forksAmong(t.versions) {
		switch {
		case f.Visibility == memory.Private:
		case !travels(f.Loser):
			mends = append(mends, mend{f.ID, f.Version.ID, memory.Private, nil})
		case gapped || !travels(f.Rival):
			mends = append(mends, mend{f.ID, f.Version.ID, f.Visibility, f.Audience})
		}
	}
	if lineage, err := memory.NewLineage(t.versions); err == nil &&
		t.isAmbiguous(lineage, gapped || !travels(lineage.Head()) && slices.ContainsFunc(lineage.Heads, travels)) {
		mends = append(mends, t.narrowest(lineage))
	}
	return mends
}

func (t *replica) isAmbiguous(lineage *memory.Lineage, gapped bool) bool {
	head, lines := lineage.Head(), t.lines()
	if t.reach(head).Tier == memory.Private {
		return false
	}
	// A notice of withdrawal is no reason, since the version behind it may be on its way.
	return t.narrowed(lines)[lines[head.Version.ID]] && head.Version.Reason != mended ||
		slices.ContainsFunc(lineage.Heads, func(other *memory.Memory) bool {
			return !t.reach(other).Equal(t.reach(head)) || gapped && (other.Text != head.Text || other.State != head.State)
		})
}

func (t *replica) narrowest(lineage *memory.Lineage) mend {
	for _, v := range lineage.Heads {
		reach := t.reach(v)
		if reach.Tier != memory.Private &&
			!slices.ContainsFunc(lineage.Heads, func(other *memory.Memory) bool { return !t.reach(other).Covers(reach) }) {
			return mend{t.id, lineage.Head().Version.ID, v.Visibility, v.Audience}
		}
	}
	return mend{t.id, lineage.Head().Version.ID, memory.Private, nil}
}

func (x *syncTurn) mend(mends []mend) error {
	if len(mends) == 0 {
		return nil
	}
	return x.s.Write(x.ctx, wire.Owner(), func(w *core.Writer) error {
		return lists.Each(mends, func(due mend) error {
			found, err := w.FindMemories(string(due.id))
			if err != nil || len(found) == 0 || found[0].Version.ID != due.head {
				return err
			}
			m, change := &found[0], memory.AccessSet
			if m.State == memory.Forgotten {
				change = m.Version.Change // which tells no listener its words
			}
			m.Visibility, m.Audience = due.visibility, due.audience
			return w.Save(m, change, mended)
		})
	})
}

// keepCrossedEdit makes a private memory of a wording that this device gave to one which another has moved out of the Block.
func (a *arrival) keepCrossedEdit(t *replica, before []memory.Memory) error {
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
	return a.Save(&m, memory.Added, "memory "+t.id.Short()+" was moved on another device while it was changed here")
}
