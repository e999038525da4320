package vault

import "cairn/backend/memory"

// PutEntity adds or replaces an entity. A name that another entity of the Block has stays that one's.
func (tx *Tx) PutEntity(e memory.Entity) error {
	err := entities.put(tx, &e)
	for _, name := range append([]string{e.Name}, e.Aliases...) {
		if err == nil {
			err = tx.exec("INSERT OR IGNORE INTO entity_names VALUES (?, ?, ?)", e.BlockID, memory.NameKey(name), e.ID)
		}
	}
	return err
}

// FindEntities returns the entity with this id, or those with this name or alias in the Block.
func (tx *Queries) FindEntities(block memory.ID, ref string) ([]memory.Entity, error) {
	return entities.all(tx, "WHERE r.id IN (?2, (SELECT entity_id FROM entity_names WHERE block_id = ?1 AND name = ?2)) AND r.block_id = ?1",
		block, memory.NameKey(ref))
}

// Entities returns a Block's entities by name.
func (tx *Queries) Entities(block memory.ID) ([]memory.Entity, error) {
	return entities.all(tx, "WHERE r.block_id = ? ORDER BY r.name COLLATE NOCASE", block)
}

// MemoriesAbout returns the current memories that are about an entity, oldest first.
func (tx *Queries) MemoriesAbout(entity memory.ID) ([]memory.Memory, error) {
	return versions.all(tx, heads+"JOIN links l ON l.from_id = m.id WHERE l.to_id = ? AND l.type = 'about' AND +m.state = 'current' ORDER BY m.id", entity)
}

// Disentangle removes what the curator made of a memory that no longer says what it did: its conflicts, its
// automatic links, the relations drawn from it, and the entities that nothing else is about.
func (tx *Tx) Disentangle(id memory.ID) error {
	named, err := column[memory.ID](tx, "SELECT to_id FROM links WHERE from_id = ? AND type = 'about'", id)
	if err != nil {
		return err
	}
	err = inOrder(
		func() error { return tx.CloseConflicts(id) },
		func() error {
			return links.remove(tx, "WHERE (from_id = ?1 OR to_id = ?1) AND type = 'related_to' AND actor = 'curator'", id)
		},
		func() error {
			return links.remove(tx, "WHERE id IN (SELECT derived_id FROM derivations WHERE source_id = ? AND derived_kind = 'link')", id)
		},
		func() error {
			return derivations.remove(tx, "WHERE source_id = ? AND derived_kind IN ('link', 'entity')", id)
		},
		func() error {
			return links.remove(tx, "WHERE from_id = ? AND type = 'about' AND actor = 'curator'", id)
		},
	)
	for i := 0; i < len(named) && err == nil; i++ {
		err = tx.removeEntityIfUnused(named[i])
	}
	return err
}

func (tx *Tx) removeEntityIfUnused(id memory.ID) error {
	used, err := scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM links l JOIN memories m ON m.id = l.from_id
		WHERE l.to_id = ? AND l.type = 'about' AND +m.state = 'current') OR NOT EXISTS (SELECT 1 FROM entities WHERE id = ?1)`, id)
	if err != nil || used {
		return err
	}
	return inOrder(
		func() error { return links.remove(tx, "WHERE from_id = ?1 OR to_id = ?1", id) },
		func() error { return tx.exec("DELETE FROM entity_names WHERE entity_id = ?", id) },
		func() error { return entities.remove(tx, "WHERE id = ?", id) },
	)
}
