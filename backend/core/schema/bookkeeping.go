package schema

import "cairn/backend/memory"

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

// A Backlog counts the jobs of one kind.
type Backlog struct {
	// Size sums the sizes of the jobs that have attempts left. Retrying and SetAside count jobs that have failed.
	Size, Retrying, SetAside int
	LastError                string
}

// The curator's jobs. What has been extracted is resolved before more is read, and summaries come last.
const (
	ResolveJob   = "resolve"
	NoteJob      = "mine"
	ExtractJob   = "extract"
	SummariseJob = "summarise"
)
