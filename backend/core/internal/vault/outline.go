package vault

import "cairn/backend/memory"

// These reads take a time that is bounded by their limit, or that needs only an index, however large the Block.

const degreeOfEntity = "((SELECT count(*) FROM links WHERE to_id = r.id) + (SELECT count(*) FROM links WHERE from_id = r.id))"

// BusiestEntities returns a Block's entities with part in one of their names, those with the most links first.
func (tx *Queries) BusiestEntities(block memory.ID, part string, limit int) ([]memory.Entity, error) {
	return entities.all(tx, "WHERE r.id IN (SELECT entity_id FROM entity_names WHERE block_id = ?1 AND instr(name, ?2)) AND r.block_id = ?1 "+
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
