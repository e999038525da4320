package schema

import (
	"bytes"
	"time"

	"cairn/backend/memory"
)

// An Extent says how far a conversation goes.
type Extent struct {
	// Messages leaves out forgotten ones and work, and NextPosition does not.
	Messages     int
	NextPosition int
	LastTime     time.Time
}

// A Placement says where a message is.
type Placement struct {
	Message, Conversation, Block memory.ID
	// Said is false for work and for what was rewound, which no count of messages includes.
	Said bool
}

// A TombstoneReason says why something must not be ingested.
type TombstoneReason string

// The reasons.
const (
	Erased      TombstoneReason = "erased"
	WhilePaused TombstoneReason = "paused"
	Expired     TombstoneReason = "expired"
)

// A LastTurn says where a conversation stands. Its Time is zero if all of that has been forgotten.
type LastTurn struct {
	Position int
	Time     time.Time
	Branch   string
}

// A ConversationSize is where a conversation is, and how much of it is not forgotten.
type ConversationSize struct {
	Block           memory.ID
	Messages, Bytes int
}

// A KnownTurn is what is stored of a turn, less its text.
type KnownTurn struct {
	ID, Block, Conversation memory.ID
	Position                int
	Role                    memory.Role
	Digest                  []byte
	Length                  int
	// Withheld says that some or all of it has been forgotten, and Forgotten that the message itself has.
	Withheld, Forgotten bool
}

// Says reports whether the turn arrived as the text with this digest. One that came redacted from another vault has
// no Length, since a digest of what was taken out would not stay private, and its key alone has to do.
func (k KnownTurn) Says(digest []byte) bool { return k.Length == 0 || bytes.Equal(k.Digest, digest) }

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
