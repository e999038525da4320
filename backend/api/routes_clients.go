package api

import "cairn/backend/wire"

// The routes by which the owner oversees clients and the inbox.
var (
	PauseClient    = route[wire.PauseRequest, wire.ClientInfo]("pauseClient", patch, "/clients/{ref}")
	RemoveClient   = route[wire.Target, wire.Nothing]("removeClient", remove, "/clients/{ref}")
	AccessLog      = route[wire.AccessLogRequest, wire.AccessLog]("listAccesses", get, "/accesses")
	InboxProjects  = route[wire.Nothing, wire.InboxProjects]("listInboxProjects", get, "/inbox/projects")
	DiscardKeptOut = route[wire.Nothing, wire.Discarded]("discardKeptOut", post, "/inbox/discard")
	ReturnToInbox  = route[wire.Placed, wire.Nothing]("returnToInbox", post, "/inbox/return")
)
