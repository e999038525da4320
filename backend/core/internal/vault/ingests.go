package vault

import (
	"database/sql"
	"time"

	"cairn/backend/memory"
)

// PutIngest adds or replaces a run.
func (tx *Ledger) PutIngest(run memory.Ingest) error { return ingests.put(tx, &run) }

// Ingests returns every run, newest first.
func (tx *Queries) Ingests() ([]memory.Ingest, error) {
	return ingests.all(tx, "ORDER BY r.rowid DESC")
}

// OpenIngest returns the run with this id or, if automatic, the standing run with this label. It is nil when
// there is none that has not been undone.
func (tx *Queries) OpenIngest(id memory.ID, label string, automatic bool) (*memory.Ingest, error) {
	found, err := ingests.all(tx, "WHERE r.undone_at IS NULL AND (r.id = ? OR (? AND r.automatic AND r.label = ?))", id, automatic, label)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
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
