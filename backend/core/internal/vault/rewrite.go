package vault

import (
	"cmp"
	"reflect"

	"cairn/backend/memory"
)

// RewriteHistory makes a memory's versions those of after, given those that it has. Both are Opened. It is how a shared
// Block takes back a version that is withdrawn or refused, and keeps this vault's own settings on another member's.
func (tx *Tx) RewriteHistory(before []memory.Memory, after *memory.Lineage) (err error) {
	stale := map[memory.ID]*memory.Memory{}
	for i := range before {
		stale[before[i].Version.ID] = &before[i]
	}
	said := map[string]bool{}
	for _, version := range after.Versions {
		was := stale[version.Version.ID]
		said[memory.Statement(version.Text)] = true
		if delete(stale, version.Version.ID); err == nil && (was == nil || !reflect.DeepEqual(*was, version)) {
			err = tx.putVersion(&version)
		}
	}
	err = cmp.Or(err, tx.setHead(after.Head()))
	for _, was := range before {
		if err == nil && stale[was.Version.ID] != nil {
			err = versions.remove(tx, "WHERE id = ?", was.Version.ID)
		}
		if err == nil && !said[memory.Statement(was.Text)] {
			err = tx.exec("DELETE FROM statements WHERE digest = ? AND memory_id = ?", tx.vault.StatementDigest(was.Text), was.ID)
		}
	}
	return cmp.Or(err, tx.matchSeals(after))
}
