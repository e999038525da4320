package vault

import (
	"database/sql"

	"cairn/backend/memory"
)

// A NumberedAccess is an access with its place in the order of all.
type NumberedAccess struct {
	Seq int64
	// Given counts its items, of which only the first may have been kept.
	Given int
	memory.Access
}

// An AccessFilter selects accesses by the fields that it sets.
type AccessFilter struct {
	Client string
	Item   memory.ID
	Before int64
}

// Accesses returns the latest accesses, newest first.
func (tx *Tx) Accesses(filter AccessFilter, limit int) (found []NumberedAccess, err error) {
	err = tx.query(func(rows *sql.Rows) error {
		var a NumberedAccess
		err := rows.Scan(&a.Seq, field{target: &a.Time}, &a.Client, field{target: &a.Items}, &a.Given)
		found = append(found, a)
		return err
	}, `SELECT seq, time, client, items, given FROM accesses
		WHERE ?1 IN ('', client) AND (?2 = '' OR instr(items, ?2) > 0) AND (?3 <= 0 OR seq < ?3) ORDER BY seq DESC LIMIT ?4`,
		filter.Client, string(filter.Item), filter.Before, limit)
	return found, err
}

// LinkLabel returns a link's label and the Block that it is in. Both are empty if it is gone.
func (tx *Tx) LinkLabel(id memory.ID) (label string, block memory.ID, err error) {
	found, err := links.all(tx, "WHERE r.id = ?", id)
	if err != nil || len(found) == 0 {
		return "", "", err
	}
	held, err := tx.HoldingOf(found[0].From)
	return found[0].Label, held.Within, err
}
