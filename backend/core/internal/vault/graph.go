package vault

import (
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// PutLink adds a link.
func (tx *Tx) PutLink(l memory.Link) error { return links.put(tx, &l) }

// Links returns the links from and to a record.
func (tx *Queries) Links(id memory.ID) ([]memory.Link, error) {
	return links.all(tx, "WHERE r.from_id = ?1 OR r.to_id = ?1", id)
}

// RemoveLink removes a link.
func (tx *Tx) RemoveLink(id memory.ID) error {
	if err := derivations.remove(tx, "WHERE derived_id = ?", id); err != nil {
		return err
	}
	return links.remove(tx, "WHERE id = ?", id)
}

// PutDerivation adds a derivation.
func (tx *Tx) PutDerivation(d memory.Derivation) error {
	d.ID = memory.NewID()
	return derivations.put(tx, &d)
}

// RemoveDerivation removes a derivation.
func (tx *Tx) RemoveDerivation(id memory.ID) error { return derivations.remove(tx, "WHERE id = ?", id) }

// WidenQuotations makes everything that was derived from a message rest on the whole of it.
func (tx *Tx) WidenQuotations(message memory.ID) error {
	found, err := tx.Derived(message)
	if err != nil {
		return err
	}
	return lists.Each(found, func(d memory.Derivation) error {
		d.Span = memory.Span{}
		return derivations.put(tx, &d)
	})
}

// Sources returns what a record was derived from.
func (tx *Queries) Sources(derived memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.derived_id = ? AND +r.echo = ''", derived)
}

// Ties returns a record's Sources and its echoes.
func (tx *Queries) Ties(derived memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.derived_id = ?", derived)
}

// Derived returns what was derived from a record.
func (tx *Queries) Derived(source memory.ID) ([]memory.Derivation, error) {
	return derivations.all(tx, "WHERE r.source_id = ?", source)
}

// DerivedFromConversation returns the ids of the memories that were drawn from a conversation's
// messages, or from such memories in turn.
func (tx *Queries) DerivedFromConversation(conversation memory.ID) ([]memory.ID, error) {
	return column[memory.ID](tx, `
		WITH RECURSIVE reached (id, derived) AS (
			SELECT id, 0 FROM messages WHERE conversation_id = ?
			UNION SELECT d.derived_id, 1 FROM reached JOIN derivations d ON d.source_id = reached.id
				WHERE d.derived_kind = 'memory' AND NOT d.mention)
		SELECT id FROM reached WHERE derived`, conversation)
}

// PutEntity adds or replaces an entity. A name that another entity of the Block has stays that one's.
func (tx *Tx) PutEntity(e memory.Entity) error {
	if err := entities.put(tx, &e); err != nil {
		return err
	}
	return lists.Each(append([]string{e.Name}, e.Aliases...), func(name string) error {
		return tx.exec("INSERT OR IGNORE INTO entity_names VALUES (?, ?, ?)", e.BlockID, memory.NameKey(name), e.ID)
	})
}

// FindEntities returns the entity with this id, or those with this name or alias in the Block.
func (tx *Queries) FindEntities(block memory.ID, ref string) ([]memory.Entity, error) {
	return entities.all(tx,
		"WHERE r.id IN (?2, (SELECT entity_id FROM entity_names WHERE block_id = ?1 AND name = ?2)) AND r.block_id = ?1",
		block, memory.NameKey(ref))
}

// Entities returns a Block's entities by name.
func (tx *Queries) Entities(block memory.ID) ([]memory.Entity, error) {
	return entities.all(tx, "WHERE r.block_id = ? ORDER BY r.name COLLATE NOCASE", block)
}

// MemoriesAbout returns the current memories that are about an entity, oldest first.
func (tx *Queries) MemoriesAbout(entity memory.ID) ([]memory.Memory, error) {
	return versions.all(tx,
		heads+"JOIN links l ON l.from_id = m.id WHERE l.to_id = ? AND l.type = 'about' AND +m.state = 'current' ORDER BY m.id", entity)
}

// Disentangle removes what the curator made of a memory that no longer says what it did: its conflicts, its
// automatic links, the relations drawn from it, and the entities that nothing else is about.
func (tx *Tx) Disentangle(id memory.ID) error {
	named, err := column[memory.ID](tx, "SELECT to_id FROM links WHERE from_id = ? AND type = 'about'", id)
	if err != nil {
		return err
	}
	return inOrder(
		func() error { return conflicts.remove(tx, "WHERE earlier = ?1 OR later = ?1", id) },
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
		func() error { return lists.Each(named, tx.removeEntityIfUnused) },
	)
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

// These reads take a time that is bounded by their limit, or that needs only an index, however large the Block.

const degreeOfEntity = "((SELECT count(*) FROM links WHERE to_id = r.id) + (SELECT count(*) FROM links WHERE from_id = r.id))"

// BusiestEntities returns a Block's entities with part in one of their names, those with the most links first.
func (tx *Queries) BusiestEntities(block memory.ID, part string, limit int) ([]memory.Entity, error) {
	return entities.all(tx,
		"WHERE r.id IN (SELECT entity_id FROM entity_names WHERE block_id = ?1 AND instr(name, ?2)) AND r.block_id = ?1 "+
			"ORDER BY "+degreeOfEntity+" DESC, r.name LIMIT ?3", block, memory.NameKey(part), limit)
}

// CountEntities returns how many entities a Block has.
func (tx *Queries) CountEntities(block memory.ID) (int, error) {
	return scalar[int](tx, "SELECT count(*) FROM entities WHERE block_id = ?", block)
}

// Degree returns how many links a record has.
func (tx *Queries) Degree(id memory.ID) (int, error) {
	return scalar[int](tx, "SELECT "+degreeOfEntity+" FROM (SELECT ? AS id) r", id)
}

// LatestLinks returns up to from of the links that leave a record, and then up to to of those that reach it, newest first.
func (tx *Queries) LatestLinks(id memory.ID, from, to int) ([]memory.Link, error) {
	leaving, err := links.all(tx, "WHERE r.from_id = ? ORDER BY r.rowid DESC LIMIT ?", id, from)
	if err != nil {
		return nil, err
	}
	reaching, err := links.all(tx, "WHERE r.to_id = ? ORDER BY r.rowid DESC LIMIT ?", id, to)
	return append(leaving, reaching...), err
}
