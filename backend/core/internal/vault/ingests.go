package vault

import (
	"database/sql"
	"encoding/binary"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// PutIngest adds or replaces a run.
func (tx *Ledger) PutIngest(run memory.Ingest) error { return ingests.put(tx, &run) }

// Ingests returns every run, newest first.
func (tx *Queries) Ingests() ([]memory.Ingest, error) {
	return ingests.all(tx, "ORDER BY r.rowid DESC")
}

// OpenIngest returns the run with this id or, if automatic, the ongoing run with this label. It is nil when
// there is none that has not been undone.
func (tx *Queries) OpenIngest(id memory.ID, label string, automatic bool) (*memory.Ingest, error) {
	return ingests.one(tx, "WHERE r.undone_at IS NULL AND (r.id = ? OR (? AND r.automatic AND r.label = ?))", id, automatic, label)
}

// PutFileMark records how far a file has been read into a target: a Block's id, or "" for wherever the rules say.
func (tx *Ledger) PutFileMark(target memory.ID, mark memory.FileMark) error {
	return tx.exec("INSERT OR REPLACE INTO file_marks VALUES (?, ?, ?, ?, ?, ?)",
		target, mark.Path, mark.Size, mark.Modified.UnixNano(), mark.Complete, mark.Resume)
}

// FileMarks returns a target's marks by path: all of them, or the one of the given path.
func (tx *Queries) FileMarks(target memory.ID, path string) (map[string]memory.FileMark, error) {
	marks := map[string]memory.FileMark{}
	return marks, tx.query(func(rows *sql.Rows) error {
		var mark memory.FileMark
		var modified int64
		err := rows.Scan(&mark.Path, &mark.Size, &modified, &mark.Complete, &mark.Resume)
		mark.Modified = time.Unix(0, modified).UTC()
		marks[mark.Path] = mark
		return err
	}, "SELECT path, size, modified, complete, resume FROM file_marks WHERE target = ?1 AND ?2 IN ('', path)", target, path)
}

// ClearFileMarks makes the next ingest read every file whole.
func (tx *Ledger) ClearFileMarks() error {
	if tx.journal != nil {
		tx.journal.Reread = true
	}
	return tx.exec("DELETE FROM file_marks")
}

// trailsKept is short because a trail knows a secret again, and so can confirm a guess at one.
const trailsKept = 30 * 24 * time.Hour

// Trail returns what was last put for a conversation, which is named by a keyed digest, or "".
func (tx *Queries) Trail(conversation []byte) (string, error) {
	return scalar[string](tx, "SELECT state FROM trails WHERE conversation = ?", conversation)
}

// PutTrail replaces a conversation's. An empty state removes it.
func (tx *Ledger) PutTrail(conversation []byte, state string) error {
	if state == "" {
		return tx.exec("DELETE FROM trails WHERE conversation = ?", conversation)
	}
	return tx.exec("INSERT OR REPLACE INTO trails VALUES (?, ?, ?)", conversation, state, millis(tx.now))
}

// DropOldTrails removes those of conversations that have not gone on for long.
func (tx *Ledger) DropOldTrails() error {
	return tx.exec("DELETE FROM trails WHERE time < ?", millis(tx.now.Add(-trailsKept)))
}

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
	keys, err := tx.identities(parts...)
	if err != nil {
		return nil, err
	}
	found, err := lists.Map(keys, tx.turnsWithKey)
	return slices.Concat(found...), err
}

// turnsWithKey is KnownTurns for one key.
func (tx *Ledger) turnsWithKey(key []byte) (known []schema.KnownTurn, err error) {
	if tx.vault.turns.first == nil {
		if err := tx.loadTurns(); err != nil {
			return nil, err
		}
	}
	for _, row := range tx.vault.turns.rows(key) {
		found, err := collect(tx, func(k *schema.KnownTurn) []any {
			return []any{&k.ID, &k.Block, &k.Conversation, &k.Position, &k.Role, &k.Digest, &k.Length, &k.Forgotten, &k.Withheld}
		}, "SELECT m.id, c.block_id, c.id, m.position, m.role, m.turn_digest, m.turn_length, m.forgotten, "+withheldSQL+" FROM messages m "+
			"JOIN conversations c ON c.id = m.conversation_id WHERE m.rowid = ? AND m.turn_key = ?", row, key)
		if err != nil {
			return nil, err
		}
		known = append(known, found...)
	}
	return known, nil
}
