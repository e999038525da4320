package wire

import (
	"time"

	"cairn/backend/memory"
)

// A ChangesRequest gives the last revision that the caller saw.
type ChangesRequest struct {
	After int64 `query:"after"`
}

// A Revision differs from the one before whenever anything has changed, across restarts too.
type Revision struct {
	Revision int64 `json:"revision"`
	Locked   bool  `json:"locked,omitempty"`
	// Only narrows what has changed since the revision that the caller saw. Without it, anything may have.
	Only ChangeTopic `json:"only,omitempty" enum:"progress,content"`
}

// A ChangeTopic is a part of what can change.
type ChangeTopic string

const (
	// OnlyProgress is how far background work has come, such as a download.
	OnlyProgress ChangeTopic = "progress"
	// OnlyContent is that, and all that Blocks hold. The Blocks themselves, clients, rules and settings are as they were.
	OnlyContent ChangeTopic = "content"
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

// An EventKind says what happened.
type EventKind string

// The kinds of event. A memory that is forgotten, erased or taken back with its ingest counts as deleted.
const (
	AddEvent    EventKind = "add"
	UpdateEvent EventKind = "update"
	DeleteEvent EventKind = "delete"
	QueryEvent  EventKind = "query"
)

// EventKinds lists every EventKind.
var EventKinds = []EventKind{AddEvent, UpdateEvent, DeleteEvent, QueryEvent}

// An Event tells of a committed change to a memory, or of a recall that was answered.
type Event struct {
	Kind   EventKind    `json:"event" enum:"add,update,delete,query"`
	Time   time.Time    `json:"time"`
	Actor  memory.Actor `json:"actor"`
	Blocks []string     `json:"blocks"`
	// ID is the memory's. Memory is its new state, and is left out once it is deleted or sealed.
	ID     memory.ID   `json:"id,omitempty"`
	Memory *MemoryInfo `json:"memory,omitempty"`
	// Results are the items that the context for Query showed.
	Query   string      `json:"query,omitempty"`
	Results []memory.ID `json:"results,omitempty"`
	// Missed counts the events that were dropped before this one, because the listener was too slow.
	Missed int `json:"missed,omitempty"`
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

// A DecisionInfo is a decision with what its memories say now.
type DecisionInfo struct {
	memory.CuratorDecision
	Text      string `json:"text"`
	OtherText string `json:"other_text,omitempty"`
}

// A DecisionsRequest asks for a Block's latest decisions.
type DecisionsRequest struct {
	Block string `query:"block"`
	Limit int    `query:"limit"`
}

// DecisionList is the result of Decisions.
type DecisionList struct {
	Decisions []DecisionInfo `json:"decisions"`
}
