package memory

import "time"

// An Ingest is one run that brought history in. It can be undone as a whole.
type Ingest struct {
	ID    ID     `json:"id"`
	Label string `json:"label"`
	// Automatic marks the ongoing run of a followed source or a hook, which grows over time.
	Automatic     bool      `json:"automatic"`
	Conversations int       `json:"conversations"`
	Messages      int       `json:"messages"`
	Memories      int       `json:"memories"`
	StartedAt     time.Time `json:"started_at"`
	UndoneAt      time.Time `json:"undone_at,omitzero"`
}

// A Job is background work on one subject. Its attempt is counted before the work starts, so that
// work which ends the process is not tried for ever.
type Job struct {
	Kind    string
	Subject string
	BlockID ID
	// Rank orders jobs, the latest first. Size is how many items wait, as a rule messages.
	Rank     time.Time
	Size     int
	RunAfter time.Time

	Attempts  int
	LastError string
	UpdatedAt time.Time
}

// A Vector is an embedding in 8-bit form: each value times Scale gives the unit-length original.
type Vector struct {
	Scale  float32
	Values []int8
}

// A JobKey names a job.
type JobKey struct{ Kind, Subject string }

// Key returns the job's.
func (j Job) Key() JobKey { return JobKey{j.Kind, j.Subject} }
