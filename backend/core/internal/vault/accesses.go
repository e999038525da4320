package vault

import (
	"database/sql"
	"time"

	"cairn/backend/memory"
)

// The access log keeps the latest of its entries and of their ids, which take 39 bytes each.
const (
	AccessesKept  = 20_000
	AccessIDsKept = 400_000
	AccessIDsEach = 20_000
)

// RecordAccesses notes what clients were given, and strengthens what their searches found. Reads are not in the log.
func (tx *Ledger) RecordAccesses(accesses []memory.Access) error {
	total, err := scalar[int](tx, "SELECT total FROM accesses ORDER BY seq DESC LIMIT 1")
	if err != nil {
		return err
	}
	for _, access := range accesses {
		kept := access.Items[:min(len(access.Items), AccessIDsEach)]
		total += len(kept)
		err := tx.exec("INSERT INTO accesses (time, client, items, given, total) VALUES (?, ?, ?, ?, ?)",
			millis(access.Time), access.Client, field{target: &kept}, len(access.Items), total)
		if err != nil {
			return err
		}
		if err := forEach(access.Used, func(id memory.ID) error { return tx.strengthen(id, access.Time) }); err != nil {
			return err
		}
	}
	return tx.exec(`DELETE FROM accesses WHERE seq <= max((SELECT max(seq) FROM accesses) - ?1,
		(SELECT seq - 1 FROM accesses WHERE total - min(given, ?2) >= ?3 ORDER BY seq LIMIT 1))`, AccessesKept, AccessIDsEach, total-AccessIDsKept)
}

func (tx *Queries) strengthen(item memory.ID, at time.Time) error {
	err := tx.exec(`INSERT INTO strengths (item_id, uses, last_used) VALUES (?1, 1, ?2)
		ON CONFLICT (item_id) DO UPDATE SET uses = uses + 1, last_used = ?2`, item, millis(at))
	if err != nil {
		return err
	}
	return tx.tieUsage(item)
}

// LastAccess returns when a client last recalled anything, or the zero time.
func (tx *Queries) LastAccess(client string) (time.Time, error) {
	var last time.Time
	err := tx.queryRow("SELECT max(time) FROM accesses WHERE client = ?", client).Scan(field{target: &last})
	return last, err
}

// Usage returns how an item has been used.
func (tx *Queries) Usage(item memory.ID) (usage memory.Usage, err error) {
	err = tx.query(func(rows *sql.Rows) error {
		return rows.Scan(&usage.Uses, &usage.Feedback, field{target: &usage.LastUsed})
	}, "SELECT uses, feedback, last_used FROM strengths WHERE item_id = ?", item)
	return usage, err
}

// PutUsage replaces an item's usage.
func (tx *Ledger) PutUsage(item memory.ID, usage memory.Usage) error {
	tx.tie(func(t Ties) { t.PutUsage(item, usage) })
	return tx.execOn("strengths", "item_id", item, "INSERT OR REPLACE INTO strengths (item_id, uses, feedback, last_used) VALUES (?, ?, ?, ?)",
		item, usage.Uses, usage.Feedback, millis(usage.LastUsed))
}
