package api

// The routes by which the owner looks through memories and corrects them.
var (
	Browse          = route("browse", get, "/browse", (*svc).Browse)
	Facets          = route("facets", get, "/facets", (*svc).Facets)
	Overview        = route("overview", get, "/overview", (*svc).Overview)
	Core            = route("listCore", get, "/blocks/{ref}/core", (*svc).Core)
	Bulk            = route("bulk", post, "/bulk", (*svc).Bulk)
	Readers         = route("listReaders", get, "/memories/{ref}/readers", (*svc).Readers)
	Review          = route("review", get, "/review", (*svc).Review)
	LatestDecisions = route("listLatestDecisions", get, "/review/decisions", (*svc).LatestDecisions)
	ReopenConflict  = route("reopenConflict", post, "/review/reopen", (*svc).ReopenConflict)
)
