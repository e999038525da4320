package vault

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

const maxProblems = 50

// A Report is the result of Verify.
type Report struct {
	OK      bool `json:"ok"`
	Entries int  `json:"entries"`
	Records int  `json:"records"`
	// Problems name what is wrong, by id and never by content.
	Problems []string `json:"problems"`
}

func (r *Report) note(format string, args ...any) {
	if len(r.Problems) < maxProblems {
		r.Problems = append(r.Problems, fmt.Sprintf(format, args...))
	}
}

// Verify checks every page, the log's chain and its recorded head, and every record against the log.
func (v *Vault) Verify(ctx context.Context) (Report, error) {
	report := Report{Problems: []string{}}
	// Read before the transaction starts, so that it cannot be ahead of what that sees.
	v.writing.Lock()
	recorded, recordedErr := v.anchor.read()
	v.checkPages(&report)
	v.writing.Unlock()

	err := v.Read(ctx, func(tx *Tx) error {
		logged := map[recordRef]string{}
		for _, check := range []func() error{
			func() error { return tx.checkStructure(&report) },
			func() error { return tx.checkChain(&report, logged) },
			func() error { return tx.checkRecords(&report, logged) },
			func() error { return tx.checkHeads(&report) },
			func() error {
				problem, err := tx.anchorProblem(recorded, recordedErr)
				if problem != "" {
					report.note("%s", problem)
				}
				return err
			},
		} {
			if err := check(); err != nil {
				report.note("part of the vault cannot be read: %v", err)
			}
		}
		return ctx.Err()
	})
	report.OK = err == nil && len(report.Problems) == 0
	return report, err
}

// checkPages authenticates each page on disk, cached or not. The check reads only the main file,
// so the WAL is folded into it first; while a long read prevents that, the next check reads the pages instead.
func (v *Vault) checkPages(report *Report) {
	var busy, frames, folded int
	if err := v.writer.QueryRow("PRAGMA wal_checkpoint(FULL)").Scan(&busy, &frames, &folded); err != nil || busy != 0 {
		return
	}
	rows, err := v.writer.Query("PRAGMA cipher_integrity_check")
	if err == nil {
		defer rows.Close()
		for rows.Next() {
			var problem string
			if rows.Scan(&problem) == nil {
				report.note("%s", problem)
			}
		}
		err = rows.Err()
	}
	if err != nil {
		report.note("the pages cannot be checked: %v", err)
	}
}

func (tx *Tx) checkStructure(report *Report) error {
	findings, err := column[string](tx, "PRAGMA integrity_check(10)")
	if !slices.Equal(findings, []string{"ok"}) && err == nil {
		report.note("the database's structure is damaged: %s", strings.Join(findings, "; "))
	}
	return err
}

// checkChain walks the log, and leaves in logged the digest of each record that should exist.
func (tx *Tx) checkChain(report *Report, logged map[recordRef]string) error {
	var previous logHead
	return tx.query(func(rows *sql.Rows) error {
		var e logEntry
		var hash []byte
		if err := rows.Scan(&e.seq, &e.time, &e.action, &e.record.kind, &e.record.id, &e.encoding, &e.digest, &hash); err != nil {
			return err
		}
		switch {
		case e.seq != previous.Seq+1:
			report.note("log entries %d to %d are missing", previous.Seq+1, e.seq-1)
		case !bytes.Equal(hash, tx.chain(previous.Hash, e)):
			report.note("log entry %d was altered", e.seq)
		}
		if e.action == actionPut {
			logged[e.record] = string(e.digest)
		} else {
			delete(logged, e.record)
		}
		previous = logHead{e.seq, hash}
		report.Entries++
		return nil
	}, "SELECT seq, time, action, kind, record, encoding, digest, hash FROM log ORDER BY seq")
}

func (tx *Tx) checkRecords(report *Report, logged map[recordRef]string) error {
	for _, t := range loggedTables {
		err := t.eachDigest(tx, func(record recordRef, digest []byte) {
			switch want, ok := logged[record]; {
			case !ok:
				report.note("%s is not in the log", record)
			case want != string(digest):
				report.note("%s differs from what the log recorded", record)
			}
			delete(logged, record)
			report.Records++
		})
		if err != nil {
			return err
		}
	}
	for record := range logged {
		report.note("%s is in the log but missing from the vault", record)
	}
	return nil
}

// checkHeads checks the unlogged memories table against the versions that it is worked out from.
func (tx *Tx) checkHeads(report *Report) error {
	wrong, err := column[string](tx, `
		SELECT m.id FROM memories m LEFT JOIN versions v ON v.id = m.head
		WHERE v.id IS NULL OR (v.memory_id, v.block_id, v.state, v.core) != (m.id, m.block_id, m.state, m.core)
			OR EXISTS (SELECT 1 FROM versions child WHERE child.memory_id = m.id AND instr(child.parents, m.head))
		UNION SELECT memory_id FROM versions WHERE memory_id NOT IN (SELECT id FROM memories)`)
	for _, id := range wrong {
		report.note("memory %s does not show its newest version", id)
	}
	return err
}
