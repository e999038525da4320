// Package api is the service over HTTP. A Route describes one use case for the server, the Go client
// and the OpenAPI document alike.
package api

import (
	"net/http"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/version"
	"cairn/backend/wire"
)

// A Route is where a use case is served. For GET and DELETE the request is in the path and query,
// and otherwise in a JSON body. {ref} in the path is the request's Target.
type Route[Req, Res any] struct {
	ID, Method, Path string
	repeats          bool
}

// RouteIDs lists every Route, so that a test can see that each is served.
var RouteIDs []string

func route[Req, Res any](id, method, path string) Route[Req, Res] {
	RouteIDs = append(RouteIDs, id)
	return Route[Req, Res]{ID: id, Method: method, Path: "/v1" + path}
}

// repeatable marks a route whose second call changes nothing more, and answers as truly as the first.
func (r Route[Req, Res]) repeatable() Route[Req, Res] {
	r.repeats = true
	return r
}

// Repeatable reports whether a call that got no answer may be made again unasked. A GET only reads.
func (r Route[Req, Res]) Repeatable() bool { return r.repeats || r.Method == get }

// HasBody reports whether the request travels as JSON.
func (r Route[Req, Res]) HasBody() bool { return r.Method != get && r.Method != remove }

const (
	get    = http.MethodGet
	post   = http.MethodPost
	put    = http.MethodPut
	patch  = http.MethodPatch
	remove = http.MethodDelete
)

// The routes.
var (
	Blocks       = route[wire.BlocksRequest, wire.BlockList]("listBlocks", get, "/blocks")
	CreateBlock  = route[wire.CreateBlockRequest, wire.BlockInfo]("createBlock", post, "/blocks")
	Block        = route[wire.Target, wire.BlockInfo]("getBlock", get, "/blocks/{ref}")
	UpdateBlock  = route[wire.UpdateBlockRequest, wire.BlockInfo]("updateBlock", patch, "/blocks/{ref}")
	DeleteBlock  = route[wire.Target, wire.BlockInfo]("deleteBlock", remove, "/blocks/{ref}")
	RestoreBlock = route[wire.Target, wire.BlockInfo]("restoreBlock", post, "/blocks/{ref}/restore")

	Recall   = route[wire.RecallRequest, wire.Recalled]("recall", post, "/recall").repeatable()
	List     = route[wire.ListRequest, wire.MemoryList]("listMemories", get, "/memories")
	Remember = route[wire.RememberRequest, wire.Remembered]("remember", post, "/memories").repeatable()
	Get      = route[wire.Target, wire.MemoryDetail]("getMemory", get, "/memories/{ref}")
	Update   = route[wire.UpdateRequest, wire.Updated]("updateMemory", patch, "/memories/{ref}").repeatable()
	Forget   = route[wire.Target, wire.Outcome]("forget", remove, "/memories/{ref}").repeatable()
	Restore  = route[wire.Target, wire.Outcome]("restore", post, "/memories/{ref}/restore")
	Move     = route[wire.MoveRequest, wire.Updated]("moveMemory", post, "/memories/{ref}/move")
	Why      = route[wire.Target, wire.Explanation]("why", get, "/memories/{ref}/why")
	Feedback = route[wire.FeedbackRequest, wire.Strength]("feedback", post, "/memories/{ref}/feedback")

	Conflicts      = route[wire.BlockRequest, wire.ConflictList]("listConflicts", get, "/conflicts")
	SettleConflict = route[wire.SettleRequest, wire.Settled]("settleConflict", post, "/conflicts/{ref}/settle")
	Decisions      = route[wire.DecisionsRequest, wire.DecisionList]("listDecisions", get, "/decisions")
	UndoDecision   = route[wire.Target, wire.DecisionInfo]("undoDecision", post, "/decisions/{ref}/undo")
	AcceptDecision = route[wire.Target, wire.DecisionInfo]("acceptDecision", post, "/decisions/{ref}/accept")
	RetryCurator   = route[wire.Nothing, wire.Nothing]("retryCurator", post, "/curator/retry")
	Reread         = route[wire.BlocksScope, wire.Nothing]("reread", post, "/curator/reread")
	Upkeep         = route[wire.BlocksScope, wire.Upkept]("upkeep", post, "/curator/upkeep")
	Strengths      = route[wire.StrengthsRequest, wire.StrengthList]("listStrengths", get, "/strengths")
	Prune          = route[wire.PruneRequest, wire.StrengthList]("prune", post, "/prune")
	Stats          = route[wire.BlockRequest, wire.StatsList]("stats", get, "/stats")

	Entities = route[wire.BlockRequest, wire.EntityList]("listEntities", get, "/entities")
	Topics   = route[wire.BlockRequest, wire.TopicList]("listTopics", get, "/topics")
	Graph    = route[wire.GraphRequest, wire.Subgraph]("graph", get, "/graph")
	Link     = route[wire.LinkRequest, memory.Link]("link", post, "/links")
	Unlink   = route[wire.LinkRequest, wire.Nothing]("unlink", remove, "/links")

	Conversations    = route[wire.BlockRequest, wire.ConversationList]("listConversations", get, "/conversations")
	SaveConversation = route[wire.SaveConversationRequest, wire.Saved]("saveConversation", post, "/conversations").repeatable()
	MoveConversation = route[wire.MoveRequest, wire.Moved]("moveConversation", post, "/conversations/{ref}/move")
	Trace            = route[wire.Target, wire.Trail]("trace", get, "/conversations/{ref}/trace")
	Messages         = route[wire.MessagesRequest, wire.MessageList]("listMessages", get, "/messages")

	Clients = route[wire.Nothing, wire.ClientList]("listClients", get, "/clients")
	Grant   = route[wire.GrantRequest, wire.ClientInfo]("grant", post, "/clients/{ref}/grants").repeatable()
	Revoke  = route[wire.RevokeRequest, wire.ClientInfo]("revoke", remove, "/clients/{ref}/grants")

	Ingests     = route[wire.Nothing, wire.IngestList]("listIngests", get, "/ingests")
	UndoIngest  = route[wire.Target, wire.Undone]("undoIngest", remove, "/ingests/{ref}")
	FileMarks   = route[wire.MarksRequest, wire.Marks]("listFileMarks", get, "/file-marks")
	Sources     = route[wire.Nothing, wire.FollowedList]("listSources", get, "/sources")
	Follow      = route[wire.FollowRequest, wire.FollowedList]("follow", post, "/sources")
	ReadSources = route[wire.Nothing, wire.FollowedList]("readSources", post, "/sources/read").repeatable()
	Unfollow    = route[wire.Target, wire.FollowedList]("unfollow", remove, "/sources/{ref}")
	Rules       = route[wire.Nothing, wire.RuleList]("listRules", get, "/rules")
	SetRule     = route[wire.RuleRequest, wire.RuleSet]("setRule", post, "/rules")
	RemoveRule  = route[wire.FolderRequest, wire.RuleList]("removeRule", remove, "/rules")
	Inbox       = route[wire.Nothing, wire.InboxList]("listInbox", get, "/inbox")
	SortInbox   = route[wire.SortRequest, wire.Sorted]("sortInbox", post, "/inbox/sort")

	Settings = route[wire.BlockRequest, wire.SettingList]("listSettings", get, "/settings")
	Set      = route[wire.SetRequest, wire.SettingList]("set", put, "/settings/{ref}").repeatable()
	Status   = route[wire.Nothing, wire.Status]("status", get, "/status")
	Changes  = route[wire.ChangesRequest, wire.Revision]("changes", get, "/changes")
	Wait     = route[wire.Nothing, wire.Status]("wait", post, "/wait").repeatable()
	Reindex  = route[wire.Nothing, wire.Nothing]("reindex", post, "/reindex").repeatable()
	Verify   = route[wire.VerifyRequest, schema.Report]("verify", post, "/verify").repeatable()
)

// The paths that are not plain use cases. Hello and Stop never change, so that any two releases can meet.
const (
	HelloPath  = "/hello"
	StopPath   = "/stop"
	IngestPath = "/v1/ingests"
)

// Hello is the answer to a handshake.
type Hello struct {
	PID     int             `json:"pid"`
	Version version.Version `json:"version"`
}

// A StopRequest asks the owner to give up the vault.
type StopRequest struct {
	// Upgrade says that a newer binary is about to take over.
	Upgrade bool `json:"upgrade,omitempty"`
}

// The routes that answer with server-sent events.
const (
	EventsPath  = "/v1/events"
	ContextPath = "/v1/context"

	StreamEventsID  = "streamEvents"
	StreamContextID = "streamContext"
)
