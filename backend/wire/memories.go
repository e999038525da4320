package wire

import (
	"time"

	"cairn/backend/memory"
)

// A MemoryInfo is a memory with the name of its Block.
type MemoryInfo struct {
	memory.Memory
	Block string `json:"block"`
	// IsSealed says that Text is only a mark, unless the memory was revealed.
	IsSealed bool `json:"sealed,omitempty"`
}

// A ListRequest selects memories of one Block.
type ListRequest struct {
	Block string      `query:"block"`
	Type  memory.Type `query:"type"`
	Tag   string      `query:"tag"`
	Core  bool        `query:"core"`
	// Restricted selects what is sealed or denied to a client, which only the owner may ask for.
	Restricted bool `query:"restricted"`
	// All includes what is superseded, archived or forgotten, which only the owner may ask for.
	All bool `query:"all"`
	// Limit is the size of a page. Without one the list is whole.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A MemoryList is one page of memories, newest first.
type MemoryList struct {
	Block    string       `json:"block"`
	Memories []MemoryInfo `json:"memories"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// A MemoryDetail is a memory with, for the owner, its past and its ties.
type MemoryDetail struct {
	MemoryInfo
	// History is every version, oldest first.
	History []memory.Memory `json:"history,omitempty"`
	Links   []memory.Link   `json:"links,omitempty"`
	Sources []memory.ID     `json:"sources,omitempty"`
	// Uses is how many times a client has been given it.
	Uses     int     `json:"uses"`
	Strength float64 `json:"strength"`
}

// A BulkRequest does one thing to many memories. Messages can only be forgotten and restored.
type BulkRequest struct {
	IDs    []string `json:"ids"`
	Action string   `json:"action" enum:"move,tag,untag,pin,unpin,forget,restore"`
	// Block is where to move them, and Tag what to add or remove.
	Block string `json:"block,omitempty"`
	Tag   string `json:"tag,omitempty"`
}

// A BulkOutcome has what is needed to undo the change.
type BulkOutcome struct {
	// Changed lists the ids that were changed, under the id of the Block that each was in.
	Changed map[memory.ID][]memory.ID `json:"changed"`
	// Duplicates were left as they were, because the Block would then have said the same thing twice.
	Duplicates int `json:"duplicates"`
	// Replaced are the memories that the forgotten ones had superseded.
	Replaced []Named `json:"replaced,omitempty"`
	// Echoes is for a change to a few memories, and has those of each that has any.
	Echoes []Echoes `json:"echoes,omitempty"`
}

// A RememberRequest offers one statement.
type RememberRequest struct {
	Text string `json:"text"`
	// Block defaults to that of the memory replaced, or else the caller's active one.
	Block      string            `json:"block,omitempty"`
	Type       memory.Type       `json:"type,omitempty"`
	Tags       []string          `json:"tags,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Scope      memory.Scope      `json:"scope,omitzero" required:"false"`
	Confidence *float64          `json:"confidence,omitempty"`
	Importance *float64          `json:"importance,omitempty"`
	Pinned     bool              `json:"pinned,omitempty"`
	Core       bool              `json:"core,omitempty"`
	Label      string            `json:"label,omitempty"`
	Priority   int               `json:"priority,omitempty"`
	// ValidFrom is since when the statement has held. It defaults to now.
	ValidFrom time.Time `json:"valid_from,omitzero" required:"false"`
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
	// Replaces is the id of a memory that this one supersedes.
	Replaces string `json:"replaces,omitempty"`
	// Sources are the ids of the messages and memories that it was drawn from.
	Sources []string `json:"sources,omitempty"`
	// General keeps it out of the project that it is remembered in. Folder is where the owner is working.
	General bool   `json:"general,omitempty"`
	Folder  string `json:"folder,omitempty"`
	// Access restricts it from its first moment.
	Access MemoryAccess `json:"access,omitzero" required:"false"`
}

// What Remember did.
const (
	ActionAdded     = "added"
	ActionDuplicate = "duplicate"
)

// Remembered is the result of Remember.
type Remembered struct {
	ID       memory.ID `json:"id"`
	Block    string    `json:"block"`
	Action   string    `json:"action" enum:"added,duplicate"`
	Core     bool      `json:"core"`
	Replaced memory.ID `json:"replaced,omitempty"`
	// Project names the one that it holds for, if it is not general.
	Project string `json:"project,omitempty"`
	Effects
	// Similar are current memories that the text may contradict.
	Similar []Similar `json:"similar,omitempty"`
	// UnknownClients are the denied names that no client has.
	UnknownClients []string `json:"unknown_clients,omitempty"`
	// UnknownMembers are the names in its audience that no member has.
	UnknownMembers []string `json:"unknown_members,omitempty"`
}

// Place says where the memory is, for a sentence.
func (r *Remembered) Place() string {
	if r.Project == "" {
		return r.Block
	}
	return r.Block + ", for the project " + r.Project
}

// Effects are what a write did beyond what it was asked.
type Effects struct {
	// Redacted lists the kinds of thing that were taken out of the text.
	Redacted []string `json:"redacted,omitempty"`
	// Demoted are the core entries that became ordinary memories for lack of room.
	Demoted []memory.ID `json:"demoted,omitempty"`
}

// A Similar is a memory close to one that was just stored.
type Similar struct {
	ID   memory.ID `json:"id"`
	Text string    `json:"text"`
}

// An UpdateRequest changes the fields that it sets, and leaves all else as it is.
type UpdateRequest struct {
	Target
	Text       *string            `json:"text,omitempty"`
	Type       *memory.Type       `json:"type,omitempty"`
	Tags       *[]string          `json:"tags,omitempty"`
	Metadata   *map[string]string `json:"metadata,omitempty"`
	Confidence *float64           `json:"confidence,omitempty"`
	Importance *float64           `json:"importance,omitempty"`
	Pinned     *bool              `json:"pinned,omitempty"`
	Core       *bool              `json:"core,omitempty"`
	Label      *string            `json:"label,omitempty"`
	Priority   *int               `json:"priority,omitempty"`
	Scope      *memory.Scope      `json:"scope,omitempty"`
	// ExpiresAt is Never to take an expiry away.
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"0001-01-01T00:00:00Z takes the expiry away"`
}

// Never is the expiry of a memory that has none.
var Never time.Time

// Updated is a memory after a change.
type Updated struct {
	MemoryInfo
	Effects
	// Echoes is about the Block that a move has left.
	Echoes *Echoes `json:"echoes,omitempty"`
}

// A MoveRequest names the Block to move something to.
type MoveRequest struct {
	Target
	Block string `json:"block"`
}

// An Outcome says what state a memory or message is in after Forget or Restore.
type Outcome struct {
	ID    memory.ID    `json:"id"`
	Kind  memory.Kind  `json:"kind" enum:"memory,message"`
	Block string       `json:"block"`
	State memory.State `json:"state"`
	// StillIn are other memories that may say the same, and stay.
	StillIn []memory.ID `json:"still_in,omitempty"`
	// Echoes is only for the owner.
	Echoes *Echoes `json:"echoes,omitempty"`
	// Replaced are the memories that the forgotten one had superseded. Restore brings them back.
	Replaced []Named `json:"replaced,omitempty"`
}

// Named is a memory as a reply mentions it.
type Named struct {
	ID   memory.ID `json:"id"`
	Text string    `json:"text"`
}

// Moved is the result of MoveConversation.
type Moved struct {
	ID    memory.ID `json:"id"`
	Block string    `json:"block"`
}
