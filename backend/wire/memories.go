package wire

import (
	"time"

	"cairn/backend/core/schema"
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

// A BlockRequest names a Block, or leaves it to the caller's active one.
type BlockRequest struct {
	Block string `query:"block"`
}

// MemoryAccess changes, in the fields that it sets, who can get a memory. Only the owner sets any.
type MemoryAccess struct {
	Visibility *memory.Visibility `json:"visibility,omitempty" enum:"private,shared,org,public"`
	// Audience narrows a shared memory to these members of its Block.
	Audience *[]string `json:"audience,omitempty"`
	// Deny adds to the clients that the memory is kept from, and Allow takes from them.
	Deny   []string `json:"deny,omitempty"`
	Allow  []string `json:"allow,omitempty"`
	Sealed *bool    `json:"sealed,omitempty"`
}

// IsZero reports whether nothing is asked for.
func (a *MemoryAccess) IsZero() bool {
	return a.Visibility == nil && a.Audience == nil && len(a.Deny)+len(a.Allow) == 0 && a.Sealed == nil
}

// An AccessRequest changes who can get the target memory.
type AccessRequest struct {
	Target
	MemoryAccess
}

// AccessChanged is a memory after SetAccess.
type AccessChanged struct {
	MemoryInfo
	// Also are the memories that changed with it, since they came from it or would give it away.
	Also []memory.ID `json:"also"`
	// UnknownClients are the denied names that no client has. One may be mistyped.
	UnknownClients []string `json:"unknown_clients,omitempty"`
	// UnknownMembers are the names in its audience that no member has.
	UnknownMembers []string `json:"unknown_members,omitempty"`
	Echoes         *Echoes  `json:"echoes,omitempty"`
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

// A ConflictInfo is two memories that may disagree, the earlier first.
type ConflictInfo struct {
	ID        memory.ID   `json:"id"`
	Memories  []memory.ID `json:"memories"`
	Texts     []string    `json:"texts"`
	Reason    string      `json:"reason"`
	CreatedAt time.Time   `json:"created_at"`
}

// ConflictList is the result of Conflicts.
type ConflictList struct {
	Conflicts []ConflictInfo `json:"conflicts"`
}

// A SettleRequest settles the target conflict in one of three ways.
type SettleRequest struct {
	Target
	// Keep is the id of the memory that holds. The other is superseded.
	Keep string `json:"keep,omitempty"`
	Both bool   `json:"both,omitempty"`
	// Merge is a statement that supersedes both.
	Merge string `json:"merge,omitempty"`
}

// Settled is the result of SettleConflict.
type Settled struct {
	// Current are the memories that hold now.
	Current []memory.ID `json:"current"`
}

// An ExportBlockRequest asks for a page of one Block.
type ExportBlockRequest struct {
	Block string `query:"block"`
	// Limit defaults to 200.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A BlockExport is a page of the current memories that the caller may read.
type BlockExport struct {
	Block    string `json:"block"`
	Memories int    `json:"memories"`
	// Lines are JSON Lines, which ImportBlock takes.
	Lines string `json:"lines"`
	Next  string `json:"next,omitempty"`

	Sources []memory.ID `json:"-"`
}

// An ImportBlockRequest offers up to 1,000 memories for one Block.
type ImportBlockRequest struct {
	Block string `json:"block,omitempty"`
	// Lines are JSON Lines, from ExportBlock or a bundle's memories.jsonl. Each needs only its text.
	Lines string `json:"lines"`
}

// A BlockImport is the result of ImportBlock.
type BlockImport struct {
	Block string `json:"block"`
	Added int    `json:"added"`
	// Known counts what the Block has or has had, and the lines that were not current.
	Known    int      `json:"known"`
	Redacted []string `json:"redacted,omitempty"`
}

// Undeleted is the result of Undelete.
type Undeleted struct {
	Restored int `json:"restored"`
	// Duplicates were left forgotten, because their Block says the same again.
	Duplicates int `json:"duplicates"`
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

// A Strength is how well a memory is retained, by Ebbinghaus's curve. It hides nothing: it breaks ties in recall, and Prune goes by it.
type Strength struct {
	ID   memory.ID `json:"id"`
	Text string    `json:"text"`
	// Strength is e^(-t/S), where t is the days since the memory was last used or changed, and S is StabilityDays.
	Strength      float64   `json:"strength"`
	StabilityDays float64   `json:"stability_days"`
	Uses          int       `json:"uses"`
	Feedback      int       `json:"feedback"`
	LastUsed      time.Time `json:"last_used,omitzero"`

	Protected bool `json:"-"`
}

// A StrengthsRequest asks for a Block's memories by strength.
type StrengthsRequest struct {
	Block   string `query:"block"`
	Weakest bool   `query:"weakest"`
	Limit   int    `query:"limit"`
}

// StrengthList is the result of Strengths and Prune.
type StrengthList struct {
	Memories []Strength `json:"memories"`
}

// A FeedbackRequest says whether the target memory was useful.
type FeedbackRequest struct {
	Target
	Useful bool `json:"useful"`
}

// A PruneRequest asks for a Block's weak memories to be archived.
type PruneRequest struct {
	Block string `json:"block,omitempty"`
	// Below is the strength under which a memory goes. It defaults to 0.05.
	Below  float64 `json:"below,omitempty"`
	DryRun bool    `json:"dry_run,omitempty"`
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

// An Evidence is one place that a memory was drawn from, or is repeated in.
type Evidence struct {
	// Source is the file, followed history or client that the conversation came from.
	Source         string      `json:"source,omitempty"`
	Conversation   string      `json:"conversation,omitempty"`
	ConversationID memory.ID   `json:"conversation_id,omitempty"`
	Title          string      `json:"title,omitempty"`
	Kind           memory.Kind `json:"kind" enum:"memory,message"`
	ID             memory.ID   `json:"id"`
	Role           memory.Role `json:"role,omitempty"`
	Time           time.Time   `json:"time"`
	Quote          string      `json:"quote"`
}

// An Explanation is the chain from a memory's sources, through the decisions about it, to the memory.
type Explanation struct {
	Memory    MemoryDetail   `json:"memory"`
	Evidence  []Evidence     `json:"evidence"`
	Decisions []DecisionInfo `json:"decisions"`
}

// A Trail is what came of one conversation.
type Trail struct {
	Conversation memory.Conversation `json:"conversation"`
	Block        string              `json:"block"`
	Summary      string              `json:"summary"`
	// Read of its Messages have been read by the curator.
	Messages int           `json:"messages"`
	Read     int           `json:"read"`
	Memories []Explanation `json:"memories"`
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
