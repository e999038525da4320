package vault

import (
	"database/sql"
	"encoding/binary"
	"slices"

	"cairn/backend/core/schema"
)

// A turnIndex finds messages by turn key. It is in RAM because the keys are random: an index on disk would
// be rewritten, and encrypted again, nearly whole for each batch of an ingest. It is only a hint: it may
// name rows that were removed or rolled back. Only the writer uses it.
type turnIndex struct {
	// first is nil until the first ingest needs it. Few keys have more rows.
	first map[uint64]int64
	more  map[uint64][]int64
}

func (t *turnIndex) rows(key []byte) []int64 {
	short := binary.BigEndian.Uint64(key)
	if row, ok := t.first[short]; ok {
		return append([]int64{row}, t.more[short]...)
	}
	return nil
}

func (t *turnIndex) add(key []byte, row int64) {
	if t.first == nil {
		return
	}
	short := binary.BigEndian.Uint64(key)
	if known := t.rows(key); known == nil {
		t.first[short] = row
	} else if !slices.Contains(known, row) {
		t.more[short] = append(t.more[short], row)
	}
}

// loadTurns must come before the transaction removes any message, since it may yet be rolled back.
func (tx *Queries) loadTurns() error {
	loaded := turnIndex{map[uint64]int64{}, map[uint64][]int64{}}
	err := tx.query(func(rows *sql.Rows) error {
		var key sql.RawBytes
		var row int64
		err := rows.Scan(&key, &row)
		if len(key) == identitySize {
			loaded.add(key, row)
		}
		return err
	}, "SELECT turn_key, rowid FROM messages")
	if err == nil {
		tx.vault.turns = loaded
	}
	return err
}

// KnownTurns returns the stored messages, in any Block, whose key is the identity of parts. It is for a write transaction.
func (tx *Ledger) KnownTurns(parts ...string) (known []schema.KnownTurn, err error) {
	keys, err := tx.Identities(parts...)
	for i := 0; i < len(keys) && err == nil; i++ {
		var found []schema.KnownTurn
		found, err = tx.TurnsWithKey(keys[i])
		known = append(known, found...)
	}
	return known, err
}

// TurnsWithKey is KnownTurns for one key.
func (tx *Ledger) TurnsWithKey(key []byte) (known []schema.KnownTurn, err error) {
	if tx.vault.turns.first == nil {
		err = tx.loadTurns()
	}
	candidates := tx.vault.turns.rows(key)
	for i := 0; i < len(candidates) && err == nil; i++ {
		err = tx.query(func(rows *sql.Rows) error {
			var k schema.KnownTurn
			err := rows.Scan(&k.ID, &k.Block, &k.Conversation, &k.Position, &k.Role, &k.Digest, &k.Length, &k.Forgotten, &k.Withheld)
			known = append(known, k)
			return err
		}, "SELECT m.id, c.block_id, c.id, m.position, m.role, m.turn_digest, m.turn_length, m.forgotten, "+withheldSQL+" FROM messages m "+
			"JOIN conversations c ON c.id = m.conversation_id WHERE m.rowid = ? AND m.turn_key = ?", candidates[i], key)
	}
	return known, err
}
