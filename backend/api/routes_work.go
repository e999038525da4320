package api

// The routes of projects, their episodes and what hooks add to a conversation.
var (
	Repositories     = route("listRepositories", get, "/repositories", (*svc).Repositories)
	KeepRepositories = route("keepRepositories", put, "/repositories/block", (*svc).KeepRepositories)
	Episodes         = route("listEpisodes", get, "/episodes", (*svc).Episodes)
	Handoff          = route("handoff", get, "/handoff", (*svc).Handoff)
	Open             = route("open", get, "/items/{ref}", (*svc).OpenItem)
	Brief            = route("brief", post, "/briefings", (*svc).Brief).repeatable()
)
