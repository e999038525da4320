package api

import "cairn/backend/wire"

// The routes by which the owner looks through memories and corrects them.
var (
	Browse          = route[wire.BrowseRequest, wire.EntryList]("browse", get, "/browse")
	Facets          = route[wire.BlockRequest, wire.Facets]("facets", get, "/facets")
	Overview        = route[wire.Nothing, wire.Overview]("overview", get, "/overview")
	Core            = route[wire.Target, wire.CoreList]("listCore", get, "/blocks/{ref}/core")
	Bulk            = route[wire.BulkRequest, wire.BulkOutcome]("bulk", post, "/bulk")
	Readers         = route[wire.Target, wire.ReaderList]("listReaders", get, "/memories/{ref}/readers")
	Review          = route[wire.Nothing, wire.Agenda]("review", get, "/review")
	LatestDecisions = route[wire.LatestDecisionsRequest, wire.DecisionList]("listLatestDecisions", get, "/review/decisions")
	ReopenConflict  = route[wire.ReopenRequest, wire.Nothing]("reopenConflict", post, "/review/reopen")
)
