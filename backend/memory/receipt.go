package memory

import "time"

// An ErasureKind says what an erasure was aimed at.
type ErasureKind string

// The kinds.
const (
	OfMemory       ErasureKind = "memory"
	OfMessage      ErasureKind = "message"
	OfConversation ErasureKind = "conversation"
	OfSource       ErasureKind = "source"
	OfBlock        ErasureKind = "block"
	OfPerson       ErasureKind = "person"
	OfPhrase       ErasureKind = "phrase"
	// ForMember erases memories that another member of their Block has erased.
	ForMember ErasureKind = "member"
)

// ErasedCounts says how much an erasure takes.
type ErasedCounts struct {
	Memories int `json:"memories"`
	Versions int `json:"versions"`
	// MemoriesCut and MessagesCut count those that stay, less some words.
	MemoriesCut   int `json:"memories_cut"`
	Messages      int `json:"messages"`
	MessagesCut   int `json:"messages_cut"`
	Conversations int `json:"conversations"`
	Summaries     int `json:"summaries"`
	Entities      int `json:"entities"`
	Blocks        int `json:"blocks"`
	// Other counts the titles, labels, reasons and the like that held the words.
	Other int `json:"other"`
}

// OutOfReach is where erased text may still be.
type OutOfReach struct {
	// Files are the transcripts and documents that it was read from.
	Files []string `json:"files,omitempty"`
	// GivenTo are the clients that stored or were given it, and so passed it to their vendors.
	GivenTo []string `json:"given_to,omitempty"`
	// Shared are the Blocks whose members have copies.
	Shared []string `json:"shared,omitempty"`
	// Setup names the kinds of setting that hold the phrase and are in use.
	Setup []string `json:"setup,omitempty"`
	// Waiting are Cairn's own snapshots and backups that could not be rewritten yet, each with the reason.
	Waiting []string `json:"waiting,omitempty"`
}

// A Receipt records an erasure, and holds none of what was erased.
type Receipt struct {
	ID        ID          `json:"id"`
	Kind      ErasureKind `json:"kind" enum:"memory,message,conversation,source,block,person,phrase,member"`
	CreatedAt time.Time   `json:"created_at"`
	// CompactedAt is when the vault's free pages and WAL were cleared, and FinishedAt when its last copy was too.
	CompactedAt time.Time `json:"compacted_at,omitzero"`
	FinishedAt  time.Time `json:"finished_at,omitzero"`
	// AllowedAt is when the owner let the same be ingested and imported again.
	AllowedAt time.Time    `json:"allowed_at,omitzero"`
	Erased    ErasedCounts `json:"erased"`
	// Copies counts the snapshots and backups that it has been applied to.
	Copies     int        `json:"copies"`
	OutOfReach OutOfReach `json:"out_of_reach"`
}
