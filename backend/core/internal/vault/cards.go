package vault

import (
	"database/sql"
	"encoding/json"
	"unique"

	"cairn/backend/core/schema"
)

const selectCards = "SELECT r.memory_id, r.block_id, r.type, r.state, r.origin_actor, r.tags, r.pinned, r.valid_from FROM "

// shared keeps one copy of a value that most cards repeat.
func shared[T ~string](value T) T { return unique.Make(value).Value() }

// CardChanges are the memories that have changed since some entry of the log.
type CardChanges struct {
	Cards []schema.Card
	// Whole says that Cards are all that there are.
	Whole bool
	// Seq is the entry to ask from next time.
	Seq int
}

// CardsSince returns the cards that changed after an entry of the log. From 0, or after an erasure, it returns all.
func (tx *Queries) CardsSince(seq int) (changes CardChanges, err error) {
	var erased bool
	if changes.Seq, err = scalar[int](tx, "SELECT coalesce(max(seq), 0) FROM log"); err == nil && seq > 0 {
		erased, err = scalar[bool](tx, "SELECT 1 FROM log WHERE seq > ? AND kind = ? AND action = ? LIMIT 1",
			seq, versions.kind, actionRemove)
	}
	if err != nil {
		return changes, err
	}
	// Cards with the same tags share one list, which is then decoded once and stays in the processor's cache.
	tagLists := map[string][]string{"": nil}
	collect := func(rows *sql.Rows) error {
		var c schema.Card
		var tags sql.NullString
		err := rows.Scan(&c.ID, &c.Block, &c.Type, &c.State, &c.Actor, &tags, &c.Pinned, field{target: &c.Time})
		var known bool
		if c.Tags, known = tagLists[tags.String]; !known && err == nil {
			err = json.Unmarshal([]byte(tags.String), &c.Tags)
			tagLists[tags.String] = c.Tags
		}
		c.Block, c.Type, c.State, c.Actor = shared(c.Block), shared(c.Type), shared(c.State), shared(c.Actor)
		changes.Cards = append(changes.Cards, c)
		return err
	}
	// CROSS JOIN keeps the planner to the order in which the pages lie.
	if changes.Whole = seq == 0 || erased; changes.Whole {
		err = tx.query(collect, selectCards+"versions r CROSS "+heads)
	} else {
		err = tx.query(collect, selectCards+"log l CROSS JOIN versions r ON r.id = l.record CROSS "+heads+"WHERE l.seq > ? AND l.kind = ?",
			seq, versions.kind)
	}
	return changes, err
}
