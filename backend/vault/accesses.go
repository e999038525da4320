package vault

import (
	"database/sql"
	"time"

	"cairn/backend/memory"
)

const accessesKept = 20_000

// RecordAccesses notes what clients were given, and strengthens those items. Reads are not in the log.
func (tx *Tx) RecordAccesses(accesses []memory.Access) error {
	for _, access := range accesses {
		at := millis(access.Time)
		err := tx.exec("INSERT INTO accesses (time, client, items) VALUES (?, ?, ?)", at, access.Client, field{target: &access.Items})
		for i := 0; i < len(access.Items) && !access.Listed && err == nil; i++ {
			err = tx.exec(`INSERT INTO strengths (item_id, uses, last_used) VALUES (?1, 1, ?2)
				ON CONFLICT (item_id) DO UPDATE SET uses = uses + 1, last_used = ?2`, access.Items[i], at)
			if err == nil {
				err = tx.tieUsage(access.Items[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return tx.exec("DELETE FROM accesses WHERE seq <= (SELECT max(seq) FROM accesses) - ?", accessesKept)
}

// LastAccess returns when a client last recalled anything, or the zero time.
func (tx *Tx) LastAccess(client string) (time.Time, error) {
	var last time.Time
	err := tx.sql.QueryRow("SELECT max(time) FROM accesses WHERE client = ?", client).Scan(field{target: &last})
	return last, err
}

// Usage returns how an item has been used.
func (tx *Tx) Usage(item memory.ID) (usage memory.Usage, err error) {
	err = tx.query(func(rows *sql.Rows) error {
		return rows.Scan(&usage.Uses, &usage.Feedback, field{target: &usage.LastUsed})
	}, "SELECT uses, feedback, last_used FROM strengths WHERE item_id = ?", item)
	return usage, err
}

// PutUsage replaces an item's usage.
func (tx *Tx) PutUsage(item memory.ID, usage memory.Usage) error {
	tx.tie(func(t Ties) { t.PutUsage(item, usage) })
	return tx.exec("INSERT OR REPLACE INTO strengths (item_id, uses, feedback, last_used) VALUES (?, ?, ?, ?)",
		item, usage.Uses, usage.Feedback, millis(usage.LastUsed))
}
