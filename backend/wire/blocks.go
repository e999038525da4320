package wire

import (
	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// A BlockInfo is a Block as one caller sees it.
type BlockInfo struct {
	memory.Block
	schema.Counts
	CoreTokens int          `json:"core_tokens"`
	Summary    string       `json:"summary,omitempty"`
	Right      memory.Right `json:"right" enum:"read,write"`
	// Active says that the caller's writes go here, and Attached that its recall reads here, unless it names a Block.
	Active   bool `json:"active"`
	Attached bool `json:"attached"`
}

// BlockList is the result of Blocks.
type BlockList struct {
	Blocks []BlockInfo `json:"blocks"`
}

// A BlocksRequest asks for the caller's Blocks.
type BlocksRequest struct {
	// Deleted asks for the deleted Blocks instead, which only the owner may.
	Deleted bool `query:"deleted"`
	// SkipSummaries is for a caller that will not pass them on, so that the access log does not say that they were given.
	SkipSummaries bool `query:"skip_summaries"`
}

// A CreateBlockRequest names a new Block.
type CreateBlockRequest struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// An UpdateBlockRequest changes the fields that it sets.
type UpdateBlockRequest struct {
	Target
	Name         *string              `json:"name,omitempty"`
	Description  *string              `json:"description,omitempty"`
	Everywhere   *bool                `json:"everywhere,omitempty"`
	Endpoint     *bool                `json:"endpoint,omitempty"`
	CoreCap      *int                 `json:"core_cap,omitempty"`
	PersonalData *memory.PersonalData `json:"personal_data,omitempty"`
	// MessageDays limits how long messages are kept. Older ones go at once, for good. 0 lifts the limit.
	MessageDays *int `json:"message_days,omitempty"`
	// Visibility is the one that new memories get.
	Visibility *memory.Visibility `json:"visibility,omitempty" enum:"private,shared,org,public"`
	// Summary replaces the Block's summary. It is withheld once any of SummarySources, which are ids, is forgotten.
	Summary        *string  `json:"summary,omitempty"`
	SummarySources []string `json:"summary_sources,omitempty"`
	// Active, if true, makes this the user's active Block.
	Active bool `json:"active,omitempty"`
}

// A ConnectionStatus is the part of Status that a client may know. It counts nothing, since counts span Blocks.
type ConnectionStatus struct {
	Version       string `json:"version"`
	Client        string `json:"client"`
	Embedder      string `json:"embedder"`
	Curator       string `json:"curator"`
	CapturePaused bool   `json:"capture_paused"`
}

// A ConnectionBlockRequest names a Block, or leaves it to the connection's active one.
type ConnectionBlockRequest struct {
	Block string `query:"block"`
	// Summary asks for its summary too.
	Summary bool `query:"summary"`
}

// A ConnectionBlock says no more of a Block than a bridge or a hook needs, since all that they are told goes in the access log.
type ConnectionBlock struct {
	BlockID memory.ID    `json:"block_id"`
	Block   string       `json:"block"`
	Right   memory.Right `json:"right" enum:"read,write"`
	Summary string       `json:"summary,omitempty"`
}

// A CoreEntry is a core memory, with what it takes of the cap.
type CoreEntry struct {
	ID     memory.ID   `json:"id"`
	Text   string      `json:"text"`
	Type   memory.Type `json:"type"`
	Label  string      `json:"label,omitempty"`
	Tokens int         `json:"tokens"`
}

// CoreList is the result of Core.
type CoreList struct {
	Entries []CoreEntry `json:"entries"`
	// Beside are the other Blocks with core that a tool reads along with this one, if it is granted them.
	Beside []CoreShare `json:"beside"`
}

// A CoreShare is what one Block's core adds to a context.
type CoreShare struct {
	Block  string `json:"block"`
	Tokens int    `json:"tokens"`
}

// A BlockRequest names a Block, or leaves it to the caller's active one.
type BlockRequest struct {
	Block string `query:"block"`
}

// BlockStats sums up one Block.
type BlockStats struct {
	Block string `json:"block"`
	schema.Counts
	Entities  int `json:"entities"`
	Conflicts int `json:"conflicts"`
	// States counts all memories. Types and Actors count the current ones.
	States    map[string]int `json:"states"`
	Types     map[string]int `json:"types"`
	Actors    map[string]int `json:"actors"`
	Decisions map[string]int `json:"decisions"`
	Links     map[string]int `json:"links"`
}

// StatsList is the result of Stats.
type StatsList struct {
	Blocks []BlockStats `json:"blocks"`
}

// An Audit names the memories of a Block that need a look, the newest 25 of each kind.
type Audit struct {
	Block     string         `json:"block"`
	Checked   int            `json:"checked"`
	Conflicts []ConflictInfo `json:"conflicts"`
	Doubtful  []MemoryInfo   `json:"doubtful"`
	Expiring  []MemoryInfo   `json:"expiring"`
	// Unused are those that Prune would archive.
	Unused []MemoryInfo `json:"unused"`
}
