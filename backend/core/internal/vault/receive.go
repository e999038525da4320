package vault

import (
	"reflect"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// Lineage returns a memory's versions, or nil if there is no such memory.
func (tx *Queries) Lineage(id memory.ID) (*memory.Lineage, error) {
	stored, err := versions.all(tx, "WHERE r.memory_id = ?1 ORDER BY r.id IS (SELECT head FROM memories WHERE id = ?1)", id)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	return memory.NewLineage(stored)
}

// PlanMerge works out what one memory's versions would do, and changes nothing. They may come in any order, twice,
// and without their parents. A version that is stored already is never replaced.
func (tx *Queries) PlanMerge(arriving []memory.Memory) (merge schema.Merge, err error) {
	id := arriving[0].ID
	// Most are new, and a query for whole versions is slow even when it finds none.
	here, err := scalar[bool](tx, "SELECT 1 FROM memories WHERE id = ?", id)
	if here {
		merge.Before, err = tx.Lineage(id)
	}
	if err != nil {
		return merge, err
	}
	var stored []memory.Memory
	if merge.Before != nil {
		stored = merge.Before.Versions
	}
	seen := make(map[memory.ID]bool, len(stored)+len(arriving))
	for i := range stored {
		seen[stored[i].Version.ID] = true
	}
	for i := range arriving {
		version := arriving[i].Version.ID
		if seen[version] && arriving[i].ID == id {
			continue
		}
		if taken, err := versions.holds(tx, version); err != nil {
			return merge, err
		} else if taken || arriving[i].ID != id {
			return merge, memory.Errorf(memory.Invalid, "Version %s belongs to another memory than %s.", version.Short(), id.Short())
		}
		seen[version], merge.New = true, append(merge.New, arriving[i])
	}
	if merge.After = merge.Before; len(merge.New) == 0 {
		return merge, nil
	}
	if len(seen) > memory.MaxVersions {
		return merge, memory.Errorf(memory.TooLarge, "Memory %s has more than %d versions.", id.Short(), memory.MaxVersions)
	}
	merge.After, err = memory.NewLineage(slices.Concat(stored, merge.New))
	return merge, err
}

// Merge stores the new versions with the ids, parents, devices and times that they came with.
func (tx *Tx) Merge(merge schema.Merge) error {
	for i := range merge.New {
		if err := tx.putVersion(&merge.New[i]); err != nil {
			return err
		}
	}
	if err := tx.setHead(merge.After.Head()); err != nil {
		return err
	}
	return tx.matchSeals(merge.After)
}

// ReceiveMessage stores a message that is new here, with the device and the time that it came with.
func (tx *Tx) ReceiveMessage(m *memory.Message) error {
	row, err := messages.insert(tx, m)
	if err == nil {
		tx.vault.turns.add(m.Key, row)
	}
	return err
}

// ReceiveDerivation stores a derivation under the id that it came with.
func (tx *Tx) ReceiveDerivation(d memory.Derivation) error { return derivations.put(tx, &d) }

// RewriteHistory makes a memory's versions those of after, given those that it has. Both are Opened. It is how a shared
// Block takes back a version that is withdrawn or refused, and keeps this vault's own settings on another member's.
func (tx *Tx) RewriteHistory(before []memory.Memory, after *memory.Lineage) error {
	stale := map[memory.ID]*memory.Memory{}
	for i := range before {
		stale[before[i].Version.ID] = &before[i]
	}
	said := map[string]bool{}
	memory.History(after.Versions).Attribute()
	for _, version := range after.Versions {
		was := stale[version.Version.ID]
		said[memory.Statement(version.Text)] = true
		if delete(stale, version.Version.ID); was == nil || !memory.SameState(*was, version) || !reflect.DeepEqual(was.Version, version.Version) {
			if err := tx.putVersion(&version); err != nil {
				return err
			}
		}
	}
	if err := tx.setHead(after.Head()); err != nil {
		return err
	}
	for _, was := range before {
		if stale[was.Version.ID] != nil {
			if err := versions.remove(tx, "WHERE id = ?", was.Version.ID); err != nil {
				return err
			}
		}
		if !said[memory.Statement(was.Text)] {
			if err := tx.unlistStatement(was.ID, was.Text); err != nil {
				return err
			}
		}
	}
	return tx.matchSeals(after)
}
