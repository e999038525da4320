package vault

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Verify checks every page, the log's chain and its recorded head, and every record against the log.
func (v *Vault) Verify(ctx context.Context) (schema.Report, error) {
	report := schema.Report{Problems: []string{}}
	// Read before the transaction starts, so that it cannot be ahead of what that sees.
	v.writing.Lock()
	recorded, recordedErr := v.anchor.read()
	v.checkPages(&report)
	v.writing.Unlock()

	if recordedErr == nil && recorded.Seq == 0 {
		report.Unchecked = append(report.Unchecked, "whether the log was cut short, since "+anchorName+" is missing")
	}

	checks := []func(*Queries, *schema.Report) error{
		(*Queries).checkStructure, (*Queries).checkAgainstLog,
		(*Queries).checkHeads, func(tx *Queries, report *schema.Report) error {
			problem, err := tx.anchorProblem(recorded, recordedErr)
			if problem != "" {
				report.Note("%s", problem)
			}
			return err
		},
	}
	if report.Found > 0 {
		checks = checks[1:] // the structure's check would only stumble over the damaged pages
	}
	// A transaction each, since one that has met a damaged page can read no other.
	for _, check := range checks {
		if err := v.Read(ctx, func(tx *Queries) error { return check(tx, &report) }); err != nil && ctx.Err() == nil {
			report.Note("part of the vault cannot be read: %v", causeOf(err))
		}
	}
	err := ctx.Err()
	report.OK = err == nil && len(report.Problems) == 0
	return report, err
}

// checkPages authenticates each page on disk, cached or not. The check reads only the main file, so the WAL is
// folded into it first. While a long read or a full disk prevents that, checkStructure still reads the pages in use.
func (v *Vault) checkPages(report *schema.Report) {
	var busy, frames, folded int
	if err := v.writer.QueryRow("PRAGMA wal_checkpoint(FULL)").Scan(&busy, &frames, &folded); err != nil || busy != 0 {
		report.Unchecked = append(report.Unchecked, "the pages that are cached or not in use, since the vault is busy or its disk is full")
		return
	}
	problems, err := answers(v.writer, "PRAGMA cipher_integrity_check")
	for _, problem := range problems {
		if page, ok := strings.CutPrefix(problem, "HMAC verification failed for "); ok {
			problem = page + " is damaged"
		}
		report.Note("%s", problem)
	}
	if err != nil {
		report.Note("the pages cannot be checked: %v", err)
	}
}

func (tx *Queries) checkStructure(report *schema.Report) error {
	findings, err := column[string](tx, "PRAGMA integrity_check(10)")
	if !slices.Equal(findings, []string{"ok"}) && err == nil {
		report.Note("the database's structure is damaged: %s", strings.Join(findings, "; "))
	}
	return err
}

// checkChain walks the log, and leaves in logged the digest of each record that should exist.
func (tx *Queries) checkChain(report *schema.Report, logged map[recordRef]string) error {
	var previous logHead
	return tx.query(func(rows *sql.Rows) error {
		var e logEntry
		var hash []byte
		if err := rows.Scan(&e.seq, &e.time, &e.action, &e.record.kind, &e.record.id, &e.encoding, &e.digest, &hash); err != nil {
			return err
		}
		switch {
		case e.seq != previous.Seq+1:
			report.Note("log entries %d to %d are missing", previous.Seq+1, e.seq-1)
		case !bytes.Equal(hash, tx.chain(previous.Hash, e)):
			report.Note("log entry %d was altered", e.seq)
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

func (tx *Queries) checkAgainstLog(report *schema.Report) error {
	logged := map[recordRef]string{}
	if err := tx.checkChain(report, logged); err != nil {
		report.Note("the log cannot be read after entry %d, so no record is checked: %v", report.Entries, causeOf(explain(err)))
		return nil
	}
	for _, t := range loggedTables {
		err := t.eachDigest(tx, func(record recordRef, digest []byte) {
			switch want, ok := logged[record]; {
			case !ok:
				report.Note("%s is not in the log", record)
			case want != string(digest):
				report.Note("%s differs from what the log recorded", record)
			}
			delete(logged, record)
			report.Records++
		})
		if err != nil {
			report.Note("the table %s cannot be read to its end, so it and later ones are unchecked: %v",
				t.tableName(), causeOf(explain(err)))
			return nil
		}
	}
	for _, record := range slices.SortedFunc(maps.Keys(logged), func(a, b recordRef) int { return cmp.Compare(a.id, b.id) }) {
		report.Note("%s is in the log but missing from the vault", record)
	}
	return nil
}

// checkHeads checks the unlogged memories table against the versions that it is worked out from.
func (tx *Queries) checkHeads(report *schema.Report) error {
	wrong, err := column[string](tx, `
		SELECT m.id FROM memories m LEFT JOIN versions v ON v.id = m.head
		WHERE v.id IS NULL OR (v.memory_id, v.block_id, v.state, v.core) != (m.id, m.block_id, m.state, m.core)
			OR EXISTS (SELECT 1 FROM versions child WHERE child.memory_id = m.id AND instr(child.parents, m.head))
		UNION SELECT memory_id FROM versions WHERE memory_id NOT IN (SELECT id FROM memories)`)
	for _, id := range wrong {
		report.Note("memory %s does not show its newest version", id)
	}
	return err
}

// VerifySnapshot runs Verify on each of a snapshot's files.
func (v *Vault) VerifySnapshot(ctx context.Context, ref string) (schema.Report, error) {
	all := schema.Report{Problems: []string{}}
	err := v.withSnapshots(ctx, func(list SnapshotList, work string) error {
		found, err := list.Find(ref)
		for _, missed := range list.Unreached {
			if found.ID != "" && !filepath.IsAbs(ref) && strings.HasSuffix(missed.Path, found.ID.Short()+snapshotSuffix) {
				all.Note("%s", missed.Reason)
			}
		}
		if err != nil {
			return err
		}
		return lists.Each(found.files, func(file snapshotFile) error { return v.verifyFile(ctx, file, work, &all) })
	})
	if memory.CodeOf(err) == memory.Damaged {
		all.Note("%s", wire.MessageOf(err))
		err = nil
	}
	all.OK = err == nil && len(all.Problems) == 0
	return all, err
}

func (v *Vault) verifyFile(ctx context.Context, file snapshotFile, work string, all *schema.Report) error {
	c, err := file.snapshot(v.device).open(ctx, work, v, v.dataKeys(ctx))
	if code := memory.CodeOf(err); code == memory.Damaged || code == memory.Denied && file.Vault == v.id {
		all.Note("%s", wire.MessageOf(err))
		return nil
	} else if err != nil {
		return err
	}
	defer c.discard()
	report, err := c.Verify(ctx)
	all.Entries, all.Records = report.Entries, report.Records
	for _, problem := range report.Problems {
		all.Note("%s: %s", file.path, problem)
	}
	return err
}
