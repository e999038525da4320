package vault

import "cairn/backend/memory"

// AddedBy returns the ids of a Block's current memories that the named curator added, newest first.
func (tx *Queries) AddedBy(block memory.ID, curator string) ([]memory.ID, error) {
	return column[memory.ID](tx, `SELECT DISTINCT m.id FROM rulings r CROSS JOIN memories m ON m.id = r.memory_id
		WHERE r.action = 'add' AND r.curator = ? AND m.block_id = ? AND m.state = 'current' ORDER BY m.id DESC`, curator, block)
}
