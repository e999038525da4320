package vault

import (
	"database/sql"

	"cairn/backend/memory"
)

// CountAttempt adds delta to a job's attempts, creating the job if it is new.
func (tx *Tx) CountAttempt(kind, subject string, delta int) error {
	return tx.exec(`INSERT INTO jobs (kind, subject, attempts, updated_at) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (kind, subject) DO UPDATE SET attempts = attempts + ?3, updated_at = ?4`,
		kind, subject, delta, millis(tx.now))
}

// FinishJob removes a job.
func (tx *Tx) FinishJob(kind, subject string) error {
	return tx.exec("DELETE FROM jobs WHERE kind = ? AND subject = ?", kind, subject)
}

// ClearJobs removes every job of a kind, so that what was set aside is tried afresh.
func (tx *Tx) ClearJobs(kind string) error { return tx.exec("DELETE FROM jobs WHERE kind = ?", kind) }

// Jobs returns the unfinished jobs of a kind, by subject.
func (tx *Tx) Jobs(kind string) (map[string]memory.Job, error) {
	jobs := map[string]memory.Job{}
	return jobs, tx.query(func(rows *sql.Rows) error {
		job := memory.Job{Kind: kind}
		err := rows.Scan(&job.Subject, &job.Attempts, field{target: &job.UpdatedAt})
		jobs[job.Subject] = job
		return err
	}, "SELECT subject, attempts, updated_at FROM jobs WHERE kind = ?", kind)
}
