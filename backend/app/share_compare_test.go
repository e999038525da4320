package app

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/merge"
	"cairn/backend/share"
)

// held is all that one vault has of the trial's Block.
type held map[memory.ID]memory.History

func (tr *trial) held(i int) held {
	all := held{}
	for _, m := range tr.memories(i) {
		all[m.ID] = tr.vaults[i].openedHistory(m.ID)
	}
	return all
}

func (r *rig) shareRecords(id memory.ID) (rows []schema.ShareRecord) {
	block := r.shared().BlockID
	check(r.t, r.Inspect(r.ctx, func(tx *core.FullReader) (err error) {
		rows, err = tx.ShareRecords(block, id)
		return err
	}))
	return rows
}

func mayRead(v *memory.Memory, name string) bool {
	reach := merge.ReachOf(v)
	return reach.Tier != memory.Private && (len(reach.Audience) == 0 || slices.Contains(reach.Audience, memory.NameKey(name)))
}

// described has every field that members get, and for the owner's own devices the rest too.
func described(history memory.History, rivals []memory.ID, whole bool) string {
	m := *history.Head()
	own := fmt.Sprint(m.Pinned, m.Core, m.Label, m.Priority, m.DeniedClients, m.IsSealed(), m.Scope)
	if m = *share.ForOthers(&m); !whole {
		own = ""
	}
	m.Version, m.Core = memory.Version{}, false
	for _, id := range rivals {
		own += fmt.Sprintf(" rival %s %q", id.Short(), history.Find(id).Text)
	}
	return fmt.Sprintf("%+v %s", m, own)
}

// expected says what a person should have of a memory, going by its owner's first vault.
func (tr *trial) expected(id memory.ID, owner int, all []held, name string) string {
	history := all[owner][id]
	if history == nil {
		return "nothing"
	}
	m := history.Head()
	if name == tr.names[owner] {
		return described(history, m.Rivals, true)
	}
	rows := tr.vaults[owner].shareRecords(id)
	travelled := slices.ContainsFunc(rows, func(row schema.ShareRecord) bool { return row.Line != "" })
	if m.IsSealed() || !mayRead(m, name) || m.State == memory.Forgotten && !travelled {
		return "nothing"
	}
	// A wording that crossed a change of readers is for those who could read it, or for the owner if it was taken back.
	return described(history, slices.DeleteFunc(slices.Clone(m.Rivals), func(rival memory.ID) bool {
		line := rows[slices.IndexFunc(rows, func(row schema.ShareRecord) bool { return row.ID == rival && row.Kind == "version" })].Line
		return line == "" || !mayRead(history.Find(rival), name) ||
			slices.ContainsFunc(rows, func(row schema.ShareRecord) bool { return row.Kind == "withdrawal" && row.Line == line })
	}), false)
}

// erasers returns the vaults in which a wording has been erased, and which therefore never take it.
func (tr *trial) erasers(text string) (vaults []int) {
	for i, r := range tr.vaults {
		check(tr.t, r.Inspect(r.ctx, func(tx *core.FullReader) error {
			erased, err := tx.StatementErased(text)
			if erased {
				vaults = append(vaults, i)
			}
			return err
		}))
	}
	return vaults
}

// explain logs each vault's history and operations of a memory.
func (tr *trial) explain(id memory.ID) {
	for i, r := range tr.vaults {
		for _, v := range r.openedHistory(id) {
			tr.t.Log("vault", i, v.Version.ID.Short(), "after", shortIDs(v.Version.Parents), v.Version.Actor, v.Version.Change,
				v.Text, v.State, v.Visibility, v.Audience, v.IsSealed(), shortIDs(v.Rivals), v.Version.Reason, "erased in", tr.erasers(v.Text))
		}
		for _, row := range r.shareRecords(id) {
			tr.t.Log("vault", i, row.Kind, row.ID.Short(), row.Author, row.Line.Short(), string(row.Header))
		}
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func shortIDs(ids []memory.ID) (short []string) {
	for _, id := range ids {
		short = append(short, id.Short())
	}
	return short
}

// compare holds every memory of every vault, in any state, against its owner's.
func (tr *trial) compare() {
	t, all, owners := tr.t, []held{}, map[memory.ID]int{}
	for i := range tr.vaults {
		all = append(all, tr.held(i))
		for id, history := range all[i] {
			owners[id] = slices.Index(tr.names, cmp.Or(history.Head().Origin.Actor.Member(), tr.names[i]))
		}
	}
	var common, contested, curated int
	for _, id := range slices.Sorted(maps.Keys(owners)) {
		for i, name := range tr.names {
			got := "nothing"
			if history := all[i][id]; history != nil {
				got = described(history, history.Head().Rivals, name == tr.names[owners[id]])
				common, contested = common+min(i^owners[id], 1), contested+min(len(history.Head().Rivals), 1)
				if history.Head().Version.Actor == memory.CuratorActor {
					curated++
				}
			}
			if want := tr.expected(id, owners[id], all, name); got != want {
				t.Errorf("vault %d has\n%s\nand should have\n%s", i, got, want)
				tr.explain(id)
				break
			}
		}
	}
	for i := range tr.vaults {
		tr.checkVault(i, all[i])
	}
	t.Logf("agreed on %d copies, %d with rivals, %d last changed by a curator", common, contested, curated)
	if common == 0 || tr.damaged == 0 {
		t.Errorf("the trial shows nothing: %d memories in common, and %d damaged files", common, tr.damaged)
	}
}

// checkVault looks at one vault's list of conflicts, its messages, and what it must not have.
func (tr *trial) checkVault(i int, has held) {
	t, r := tr.t, tr.vaults[i]
	var listed, derived []memory.ID
	for _, c := range r.teamConflicts() {
		if c.Of != "" {
			listed = append(listed, c.ID)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(has)) {
		if m := has[id].Head(); m.State == memory.Current && !m.IsSealed() {
			for _, rival := range m.Rivals {
				derived = append(derived, memory.DerivedID(rival, "conflict"))
			}
		}
	}
	equal(t, listed, derived...)
	first := tr.vaults[slices.Index(tr.names, tr.names[i])]
	equal(t, slices.Sorted(slices.Values(r.said(team))), slices.Sorted(slices.Values(first.said(team)))...)
	stored := r.everything() + opens(t, r.group())
	for name, secrets := range tr.secrets {
		holds(t, stored, name == tr.names[i], secrets...)
	}
	for _, id := range tr.erased {
		if has[id] != nil {
			t.Errorf("vault %d has %s, which was erased", i, id.Short())
			tr.explain(id)
		}
	}
}
