package vault

import (
	"database/sql"
	"time"

	"cairn/backend/memory"
)

// Reads are the times that one client was given an item, as far back as accesses are kept.
type Reads struct {
	Count int
	Last  time.Time
}

// ReadsOf returns an item's reads by client.
func (tx *Queries) ReadsOf(item memory.ID) (map[string]Reads, error) {
	byClient := map[string]Reads{}
	return byClient, tx.query(func(rows *sql.Rows) error {
		var client string
		var reads Reads
		err := rows.Scan(&client, &reads.Count, field{target: &reads.Last})
		byClient[client] = reads
		return err
	}, "SELECT client, count(*), max(time) FROM accesses WHERE instr(items, ?) > 0 GROUP BY +client", string(item))
}
