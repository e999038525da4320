package api

import "cairn/backend/wire"

// The routes of projects, their episodes and what hooks add to a conversation.
var (
	Repositories     = route[wire.Nothing, wire.RepositoryList]("listRepositories", get, "/repositories")
	KeepRepositories = route[wire.KeepRepositoriesRequest, wire.Sorted]("keepRepositories", put, "/repositories/block")
	Episodes         = route[wire.EpisodesRequest, wire.EpisodeList]("listEpisodes", get, "/episodes")
	Handoff          = route[wire.HandoffRequest, wire.HandedOff]("handoff", get, "/handoff")
	Open             = route[wire.OpenRequest, wire.Opened]("open", get, "/items/{ref}")
	Brief            = route[wire.BriefRequest, wire.Briefing]("brief", post, "/briefings").repeatable()
)
