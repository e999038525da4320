package wire

import (
	"time"

	"cairn/backend/memory"
)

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
