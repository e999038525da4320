package api

import "cairn/backend/wire"

// The routes behind the Timeline and the Graph.
var (
	Timeline      = route[wire.TimelineRequest, wire.Timeline]("timeline", get, "/timeline")
	Outline       = route[wire.OutlineRequest, wire.Outline]("outline", get, "/outline")
	MatchEntities = route[wire.MatchRequest, wire.Matches]("matchEntities", get, "/outline/matches")
)
