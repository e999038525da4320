package api

import (
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// The routes by which the owner decides who can get a memory or a Block.
var (
	SetAccess      = route[wire.AccessRequest, wire.AccessChanged]("setAccess", patch, "/memories/{ref}/access")
	Reveal         = route[wire.Target, wire.MemoryDetail]("reveal", post, "/memories/{ref}/reveal")
	ListEchoes     = route[wire.EchoesRequest, wire.EchoList]("listEchoes", get, "/memories/{ref}/echoes")
	WithholdEchoes = route[wire.WithholdRequest, wire.EchoList]("withholdEchoes", post, "/memories/{ref}/echoes")
	ArchiveBlock   = route[wire.Target, wire.BlockInfo]("archiveBlock", post, "/blocks/{ref}/archive")
	UnarchiveBlock = route[wire.Target, wire.BlockInfo]("unarchiveBlock", remove, "/blocks/{ref}/archive")
)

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

// The routes behind the Timeline and the Graph.
var (
	Timeline      = route[wire.TimelineRequest, wire.Timeline]("timeline", get, "/timeline")
	Outline       = route[wire.OutlineRequest, wire.Outline]("outline", get, "/outline")
	MatchEntities = route[wire.MatchRequest, wire.Matches]("matchEntities", get, "/outline/matches")
)

// The routes behind the full set of MCP tools.
var (
	Projects          = route[wire.BlockRequest, wire.ProjectList]("listProjects", get, "/projects")
	Project           = route[wire.ProjectRequest, wire.ProjectDetail]("getProject", get, "/project")
	Recap             = route[wire.RecapRequest, wire.Recap]("recap", get, "/recap")
	Audit             = route[wire.BlockRequest, wire.Audit]("audit", get, "/audit")
	Connection        = route[wire.Nothing, wire.ConnectionStatus]("connection", get, "/connection")
	ConnectionBlock   = route[wire.ConnectionBlockRequest, wire.ConnectionBlock]("getConnectionBlock", get, "/connection/block")
	CreateClientBlock = route[wire.CreateBlockRequest, wire.BlockInfo]("createClientBlock", post, "/connection/blocks")
)

// The routes of projects, their episodes and what hooks add to a conversation.
var (
	Repositories     = route[wire.Nothing, wire.RepositoryList]("listRepositories", get, "/repositories")
	KeepRepositories = route[wire.KeepRepositoriesRequest, wire.Sorted]("keepRepositories", put, "/repositories/block")
	Episodes         = route[wire.EpisodesRequest, wire.EpisodeList]("listEpisodes", get, "/episodes")
	Handoff          = route[wire.HandoffRequest, wire.HandedOff]("handoff", get, "/handoff")
	Open             = route[wire.OpenRequest, wire.Opened]("open", get, "/items/{ref}")
	Brief            = route[wire.BriefRequest, wire.Briefing]("brief", post, "/briefings").repeatable()
)

// UndoHeader comes with the answer to a call that Undo can take back, and holds the id of its action.
const UndoHeader = "Cairn-Undo"

// The routes of Undo.
var (
	Actions = route[wire.Nothing, wire.ActionList]("listActions", get, "/actions")
	Undo    = route[wire.UndoRequest, wire.ActionInfo]("undo", post, "/undo")
)

// The routes of what Cairn offers, and does only when asked.
var (
	OfferChat   = route[wire.Nothing, wire.ChatOffer]("offerChat", get, "/curator/chat-offer")
	OfferTidy   = route[wire.Nothing, wire.TidyOffer]("offerTidy", get, "/curator/tidy")
	Tidy        = route[wire.TidyRequest, wire.Tidied]("tidy", post, "/curator/tidy")
	UndoTidy    = route[wire.Nothing, wire.Untidied]("undoTidy", post, "/curator/tidy/undo")
	DeclineTidy = route[wire.Nothing, wire.Nothing]("declineTidy", post, "/curator/tidy/decline")
)

// The routes by which the owner erases.
var (
	PreviewErasure = route[wire.EraseRequest, wire.ErasurePreview]("previewErasure", post, "/erasures/preview").repeatable()
	Erase          = route[wire.EraseRequest, wire.ErasureDone]("erase", post, "/erasures")
	Erasures       = route[wire.Nothing, wire.ReceiptList]("listErasures", get, "/erasures")
	Erasure        = route[wire.Target, memory.Receipt]("getErasure", get, "/erasures/{ref}")
	AllowAgain     = route[wire.Target, memory.Receipt]("allowErasedAgain", post, "/erasures/{ref}/allow")
	FinishErasures = route[wire.Nothing, wire.ReceiptList]("finishErasures", post, "/erasures/finish")
	PreviewExpiry  = route[wire.ExpiryRequest, wire.Expiring]("previewExpiry", get, "/blocks/{ref}/expiring")
)
