package api

// The routes behind the Timeline and the Graph.
var (
	Timeline      = route("timeline", get, "/timeline", (*svc).Timeline)
	Outline       = route("outline", get, "/outline", (*svc).Outline)
	MatchEntities = route("matchEntities", get, "/outline/matches", (*svc).MatchEntities)
)
