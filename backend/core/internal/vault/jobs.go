package vault

import (
	"fmt"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// CountAttempt adds delta to a job's attempts, creating the job if it is new.
func (tx *Ledger) CountAttempt(kind, subject string, delta int) error {
	return tx.exec(`INSERT INTO jobs (kind, subject, attempts, updated_at) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (kind, subject) DO UPDATE SET attempts = attempts + ?3, updated_at = ?4`,
		kind, subject, delta, millis(tx.now))
}

// ChangeAttempts adds delta to the attempts of a job, if it is still there.
func (tx *Ledger) ChangeAttempts(job memory.Job, delta int) error {
	return tx.exec("UPDATE jobs SET attempts = max(attempts + ?, 0) WHERE kind = ? AND subject = ?", delta, job.Kind, job.Subject)
}

// FinishJob removes a job.
func (tx *Ledger) FinishJob(kind, subject string) error {
	tx.journal.noteJob(memory.JobKey{Kind: kind, Subject: subject}, false)
	return tx.execOn("jobs", "subject", subject, "DELETE FROM jobs WHERE kind = ? AND subject = ?", kind, subject)
}

// ClearJobs removes every job of a kind, so that what was set aside is tried afresh.
func (tx *Ledger) ClearJobs(kind string) error {
	return tx.exec("DELETE FROM jobs WHERE kind = ?", kind)
}

// Enqueue adds a job. One that is waiting already takes the new Block, rank and time, and grows by its size.
// One that was set aside stays so.
func (tx *Ledger) Enqueue(job memory.Job) error {
	tx.journal.noteJob(job.Key(), true)
	return tx.execOn("jobs", "subject", job.Subject,
		`INSERT INTO jobs (kind, subject, block_id, rank, size, run_after, updated_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT (kind, subject) DO UPDATE SET block_id = ?3, rank = ?4, size = size + ?5, run_after = ?6`,
		job.Kind, job.Subject, job.BlockID, millis(job.Rank), job.Size, millis(job.RunAfter), millis(tx.now))
}

// UpdateJob stores what a run has made of a job.
func (tx *Ledger) UpdateJob(job memory.Job) error {
	return tx.execOn("jobs", "subject", job.Subject,
		"UPDATE jobs SET size = ?, run_after = ?, attempts = ?, last_error = ?, updated_at = ? WHERE kind = ? AND subject = ?",
		job.Size, millis(job.RunAfter), job.Attempts, job.LastError, millis(tx.now), job.Kind, job.Subject)
}

// FirstJobs returns up to n jobs of the first of these kinds that has any with attempts left.
func (tx *Queries) FirstJobs(kinds []string, maxAttempts, n int) (first []memory.Job, err error) {
	for _, kind := range kinds {
		first, err = tx.jobsWhere("kind = ? AND attempts < ? LIMIT ?", kind, maxAttempts, n)
		if err != nil || len(first) > 0 {
			break
		}
	}
	return first, err
}

// RetryJobs gives every job of a kind its attempts back.
func (tx *Ledger) RetryJobs(kind string) error {
	return tx.exec("UPDATE jobs SET attempts = 0, last_error = '', run_after = NULL WHERE kind = ? AND attempts > 0", kind)
}

// inLiveBlock leaves the jobs of a deleted or archived Block for when it is back.
const inLiveBlock = " AND block_id IN (SELECT id FROM blocks WHERE deleted_at IS NULL AND archived_at IS NULL) "

// longestJobWait is far above any that is asked for. A job that would wait longer was queued before the clock went back.
const longestJobWait = 24 * time.Hour

// NextJobs returns up to n jobs of a kind that have attempts left, the latest in rank first. A job is held back
// until its time, unless it has reached the size dueSize. They are those of the given Blocks, or with nil of all.
func (tx *Queries) NextJobs(
	kind string, maxAttempts int, due time.Time, dueSize, n int, blocks []memory.ID,
) ([]memory.Job, error) {
	return tx.jobsWhere(
		"kind = ? AND attempts < ? AND (coalesce(run_after, 0) NOT BETWEEN ? + 1 AND ? OR size >= ? AND attempts = 0)"+inLiveBlock+
			"AND (? OR instr(?, block_id)) ORDER BY rank DESC LIMIT ?",
		kind, maxAttempts, millis(due), millis(due.Add(longestJobWait)), dueSize, blocks == nil, fmt.Sprint(blocks), n)
}

// Backlog measures the jobs of a kind.
func (tx *Queries) Backlog(kind string, maxAttempts int) (b schema.Backlog, err error) {
	err = tx.queryRow(`SELECT coalesce(sum(max(size, 1) * (attempts < ?2)), 0), coalesce(sum(last_error != '' AND attempts < ?2), 0),
		coalesce(sum(attempts >= ?2), 0), coalesce(max(last_error), '') FROM jobs WHERE kind = ?1`+inLiveBlock, kind, maxAttempts).
		Scan(&b.Size, &b.Retrying, &b.SetAside, &b.LastError)
	return b, err
}

// Jobs returns the unfinished jobs of a kind, by subject.
func (tx *Queries) Jobs(kind string) (map[string]memory.Job, error) {
	all, err := tx.jobsWhere("kind = ?", kind)
	jobs := map[string]memory.Job{}
	for _, job := range all {
		jobs[job.Subject] = job
	}
	return jobs, err
}

func (tx *Queries) jobsWhere(clauses string, args ...any) ([]memory.Job, error) {
	return collect(tx, func(job *memory.Job) []any {
		return []any{
			&job.Kind, &job.Subject, &job.BlockID,
			field{target: &job.Rank},
			&job.Size,
			field{target: &job.RunAfter},
			&job.Attempts, &job.LastError,
			field{target: &job.UpdatedAt},
		}
	}, "SELECT kind, subject, block_id, rank, size, run_after, attempts, last_error, updated_at FROM jobs WHERE "+clauses, args...)
}

// Reading returns how far the curator has read a conversation or a long note.
func (tx *Queries) Reading(subject memory.ID) (int, error) {
	return scalar[int](tx, "SELECT position FROM readings WHERE subject = ?", subject)
}

// SetReading records how far the curator has read.
func (tx *Ledger) SetReading(subject memory.ID, position int) error {
	if position == 0 {
		return tx.execOn("readings", "subject", subject, "DELETE FROM readings WHERE subject = ?", subject)
	}
	return tx.execOn("readings", "subject", subject, "INSERT OR REPLACE INTO readings VALUES (?, ?)", subject, position)
}
