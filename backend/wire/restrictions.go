package wire

import (
	"time"

	"cairn/backend/memory"
)

// A WithholdRequest names messages and memories that say what the target says.
type WithholdRequest struct {
	Target
	// IDs defaults to all that ListEchoes calls possible.
	IDs []string `json:"ids,omitempty"`
}

// An Echo is a message or a memory that says what a withheld one says.
type Echo struct {
	ID             memory.ID   `json:"id"`
	Kind           memory.Kind `json:"kind" enum:"memory,message"`
	Block          string      `json:"block"`
	ConversationID memory.ID   `json:"conversation_id,omitempty"`
	Role           memory.Role `json:"role,omitempty"`
	Time           time.Time   `json:"time"`
	// Text is an excerpt of the part that says it.
	Text string `json:"text"`
	// Source says that the memory was drawn from it.
	Source bool `json:"source,omitempty"`
}

// Echoes says what became of the texts that repeat a record which has just been withheld.
type Echoes struct {
	Of memory.ID `json:"of"`
	// Messages counts those that are withheld with it, in whole or in part, and Memories names those.
	Messages int    `json:"messages"`
	Memories []Echo `json:"memories"`
	// Possible may say it too, and are not withheld. WithholdEchoes does that.
	Possible []Echo `json:"possible"`
}

// An EchoList is the result of ListEchoes.
type EchoList struct {
	Withheld []Echo `json:"withheld"`
	Possible []Echo `json:"possible"`
}

// An EchoesRequest names a memory or a message that is withheld.
type EchoesRequest struct {
	Target
	// Reveal gives the words that repeat a sealed memory.
	Reveal bool `query:"reveal"`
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
