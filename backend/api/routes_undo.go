package api

import "cairn/backend/wire"

// UndoHeader comes with the answer to a call that Undo can take back, and holds the id of its action.
const UndoHeader = "Cairn-Undo"

// The routes of Undo.
var (
	Actions = route[wire.Nothing, wire.ActionList]("listActions", get, "/actions")
	Undo    = route[wire.UndoRequest, wire.ActionInfo]("undo", post, "/undo")
)
