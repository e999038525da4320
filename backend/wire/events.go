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

// An ActionInfo is one thing that the owner did.
type ActionInfo struct {
	ID   memory.ID `json:"id"`
	Time time.Time `json:"time"`
	// Name says what was done, as in: Moved 50 memories to "personal".
	Name     string `json:"name"`
	Undoable bool   `json:"undoable"`
}

// ActionList is the result of Actions.
type ActionList struct {
	Actions []ActionInfo `json:"actions"`
}

// An UndoRequest names an action, or leaves it to the latest.
type UndoRequest struct {
	ID string `json:"id,omitempty"`
}
