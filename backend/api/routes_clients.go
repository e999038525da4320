package api

// The routes by which the owner oversees clients and the inbox.
var (
	PauseClient    = route("pauseClient", patch, "/clients/{ref}", (*svc).PauseClient)
	RemoveClient   = route("removeClient", remove, "/clients/{ref}", (*svc).RemoveClient)
	AccessLog      = route("listAccesses", get, "/accesses", (*svc).AccessLog)
	InboxProjects  = route("listInboxProjects", get, "/inbox/projects", (*svc).InboxProjects)
	DiscardKeptOut = route("discardKeptOut", post, "/inbox/discard", (*svc).DiscardKeptOut)
	ReturnToInbox  = route("returnToInbox", post, "/inbox/return", (*svc).ReturnToInbox)
)
