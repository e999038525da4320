package vault

import (
	"database/sql"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// Accesses returns the latest accesses, newest first.
func (tx *Queries) Accesses(filter schema.AccessFilter, limit int) (found []schema.NumberedAccess, err error) {
	err = tx.query(func(rows *sql.Rows) error {
		var a schema.NumberedAccess
		err := rows.Scan(&a.Seq, field{target: &a.Time}, &a.Client, field{target: &a.Items}, &a.Given)
		found = append(found, a)
		return err
	}, `SELECT seq, time, client, items, given FROM accesses
		WHERE ?1 IN ('', client) AND (?2 = '' OR instr(items, ?2) > 0) AND (?3 <= 0 OR seq < ?3) ORDER BY seq DESC LIMIT ?4`,
		filter.Client, string(filter.Item), filter.Before, limit)
	return found, err
}

// LinkLabel returns a link's label and the Block that it is in. Both are empty if it is gone.
func (tx *Queries) LinkLabel(id memory.ID) (label string, block memory.ID, err error) {
	found, err := links.all(tx, "WHERE r.id = ?", id)
	if err != nil || len(found) == 0 {
		return "", "", err
	}
	held, err := tx.HoldingOf(found[0].From)
	return found[0].Label, held.Within, err
}
