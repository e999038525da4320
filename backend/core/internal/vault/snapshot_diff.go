package vault

import (
	"database/sql"
	"maps"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// ChangedMemories returns the memories whose newest version differs between two states, and all those of
// the whole Blocks, newest first.
func ChangedMemories(before, after *Queries, whole []memory.ID) ([]schema.MemoryChange, error) {
	type head struct{ version, block memory.ID }
	sides := map[memory.ID][2]head{}
	for side, tx := range []*Queries{before, after} {
		err := tx.query(func(rows *sql.Rows) error {
			var id memory.ID
			var found head
			err := rows.Scan(&id, &found.version, &found.block)
			both := sides[id]
			if both[side] = found; both[0] == both[1] && !slices.Contains(whole, found.block) {
				delete(sides, id)
			} else {
				sides[id] = both
			}
			return err
		}, "SELECT id, head, block_id FROM memories")
		if err != nil {
			return nil, err
		}
	}
	var changes []schema.MemoryChange
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(sides))) {
		changes = append(changes, schema.MemoryChange{ID: id, BlockBefore: sides[id][0].block, BlockAfter: sides[id][1].block})
	}
	return changes, nil
}

// ConversationSizes measures every conversation.
func (tx *Queries) ConversationSizes() (map[memory.ID]schema.ConversationSize, error) {
	sizes := map[memory.ID]schema.ConversationSize{}
	return sizes, tx.query(func(rows *sql.Rows) error {
		var id memory.ID
		var size schema.ConversationSize
		err := rows.Scan(&id, &size.Block, &size.Messages, &size.Bytes)
		sizes[id] = size
		return err
	}, `SELECT c.id, c.block_id, count(m.id), coalesce(sum(length(CAST(m.text AS BLOB))), 0)
		FROM conversations c LEFT JOIN messages m ON m.conversation_id = c.id AND NOT m.forgotten GROUP BY c.id`)
}
