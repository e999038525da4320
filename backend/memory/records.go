package memory

import "time"

// Records are all or part of what a vault holds, in a form that another vault can store.
type Records struct {
	Blocks        []Block
	Memories      []History
	Conversations []Conversation
	// Messages are in order within each conversation. One whose Length is 0 no longer has the text that it arrived with.
	Messages    []Message
	Entities    []Entity
	Links       []Link
	Summaries   []Summary
	Derivations []Derivation
	Conflicts   []Conflict
	Decisions   []CuratorDecision
	Ingests     []Ingest
	Strengths   []Strength
	Readings    []Reading

	// IdentityKeys are the keys of the digests in turn keys, pairs and tombstones.
	IdentityKeys [][]byte
	Tombstones   []Tombstone
	Rules        []Rule
	Settings     []Setting

	// Accesses and Receipts tell what one vault did. They are there to be read, and no other vault stores them.
	Accesses []Access
	Receipts []Receipt
}

// A History is one or more versions of a memory, the head last.
type History []Memory

// Head returns the memory as it is now.
func (h History) Head() *Memory { return &h[len(h)-1] }

// A Strength is the Usage of a memory or message.
type Strength struct {
	Item     ID        `json:"item"`
	Uses     int       `json:"uses"`
	Feedback int       `json:"feedback,omitempty"`
	LastUsed time.Time `json:"last_used,omitzero"`
}

// A Reading says how far the curator has read a conversation or a long note.
type Reading struct {
	Subject  ID  `json:"subject"`
	Position int `json:"position"`
}

// A Tombstone is the keyed digest, in hexadecimal, of something that must not be ingested.
type Tombstone struct {
	Digest    string    `json:"digest"`
	Reason    string    `json:"reason"`
	CreatedAt time.Time `json:"created_at"`
}

// A Setting is one key of `cairn config` that is not at its default.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}
