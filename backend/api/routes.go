// Package api is the service over HTTP. A Route describes one use case for the server, the Go client
// and the OpenAPI document alike.
package api

import (
	"context"
	"net/http"

	"cairn/backend/service"
)

// A Route is where a use case is served. For GET and DELETE the request is in the path and query,
// and otherwise in a JSON body. {ref} in the path is the request's Target.
type Route[Req, Res any] struct {
	ID, Method, Path string
	repeats          bool
	use              func(*service.Keeper, context.Context, service.Caller, Req) (Res, error)
}

// routes lists every Route, so that none can be declared and not served.
var routes []interface{ register(*Server) }

func route[Req, Res any](id, method, path string, use func(*service.Service, context.Context, service.Caller, Req) (Res, error)) Route[Req, Res] {
	return keeperRoute(id, method, path, through((*keeper).Use, func(s *svc, ctx context.Context, caller service.Caller, req Req) (Res, error) {
		ctx, end := s.Span(ctx, id)
		res, err := use(s, ctx, caller, req)
		end(err)
		return res, err
	}))
}

// quietRoute declares a use case that programs call by themselves, and so does not put off the idle lock.
func quietRoute[Req, Res any](id, method, path string, use func(*service.Service, context.Context, service.Caller, Req) (Res, error)) Route[Req, Res] {
	return keeperRoute(id, method, path, through((*keeper).Observe, use))
}

func through[Req, Res any](
	enter func(*keeper, context.Context, func(context.Context, *svc) error) error, use func(*svc, context.Context, service.Caller, Req) (Res, error),
) func(*keeper, context.Context, service.Caller, Req) (Res, error) {
	return func(k *keeper, ctx context.Context, caller service.Caller, req Req) (res Res, err error) {
		err = enter(k, ctx, func(ctx context.Context, s *svc) error {
			if res, err = use(s, ctx, caller, req); err == nil {
				s.NoteGiven(caller, res)
			}
			return err
		})
		return res, err
	}
}

// keeperRoute declares a use case that runs while the vault is locked too, or that closes it.
func keeperRoute[Req, Res any](id, method, path string, use func(*service.Keeper, context.Context, service.Caller, Req) (Res, error)) Route[Req, Res] {
	r := Route[Req, Res]{ID: id, Method: method, Path: "/v1" + path, use: use}
	routes = append(routes, r)
	return r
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

type (
	svc    = service.Service
	keeper = service.Keeper
)

// The routes.
var (
	Blocks       = route("listBlocks", get, "/blocks", (*svc).Blocks)
	CreateBlock  = route("createBlock", post, "/blocks", (*svc).CreateBlock)
	Block        = route("getBlock", get, "/blocks/{ref}", (*svc).Block)
	UpdateBlock  = route("updateBlock", patch, "/blocks/{ref}", (*svc).UpdateBlock)
	DeleteBlock  = route("deleteBlock", remove, "/blocks/{ref}", (*svc).DeleteBlock)
	RestoreBlock = route("restoreBlock", post, "/blocks/{ref}/restore", (*svc).RestoreBlock)

	Recall   = route("recall", post, "/recall", (*svc).Recall).repeatable()
	List     = route("listMemories", get, "/memories", (*svc).List)
	Remember = route("remember", post, "/memories", (*svc).Remember).repeatable()
	Get      = route("getMemory", get, "/memories/{ref}", (*svc).Get)
	Update   = route("updateMemory", patch, "/memories/{ref}", (*svc).Update).repeatable()
	Forget   = route("forget", remove, "/memories/{ref}", (*svc).Forget).repeatable()
	Restore  = route("restore", post, "/memories/{ref}/restore", (*svc).Restore)
	Move     = route("moveMemory", post, "/memories/{ref}/move", (*svc).Move)
	Why      = route("why", get, "/memories/{ref}/why", (*svc).Why)
	Feedback = route("feedback", post, "/memories/{ref}/feedback", (*svc).Feedback)

	Conflicts      = route("listConflicts", get, "/conflicts", (*svc).Conflicts)
	SettleConflict = route("settleConflict", post, "/conflicts/{ref}/settle", (*svc).SettleConflict)
	Decisions      = route("listDecisions", get, "/decisions", (*svc).Decisions)
	UndoDecision   = route("undoDecision", post, "/decisions/{ref}/undo", (*svc).UndoDecision)
	AcceptDecision = route("acceptDecision", post, "/decisions/{ref}/accept", (*svc).AcceptDecision)
	RetryCurator   = route("retryCurator", post, "/curator/retry", (*svc).RetryCurator)
	Reread         = route("reread", post, "/curator/reread", (*svc).Reread)
	Upkeep         = route("upkeep", post, "/curator/upkeep", (*svc).Upkeep)
	Strengths      = route("listStrengths", get, "/strengths", (*svc).Strengths)
	Prune          = route("prune", post, "/prune", (*svc).Prune)
	Stats          = route("stats", get, "/stats", (*svc).Stats)

	Entities = route("listEntities", get, "/entities", (*svc).Entities)
	Topics   = route("listTopics", get, "/topics", (*svc).Topics)
	Graph    = route("graph", get, "/graph", (*svc).Graph)
	Link     = route("link", post, "/links", (*svc).Link)
	Unlink   = route("unlink", remove, "/links", (*svc).Unlink)

	Conversations    = route("listConversations", get, "/conversations", (*svc).Conversations)
	SaveConversation = route("saveConversation", post, "/conversations", (*svc).SaveConversation).repeatable()
	MoveConversation = route("moveConversation", post, "/conversations/{ref}/move", (*svc).MoveConversation)
	Trace            = route("trace", get, "/conversations/{ref}/trace", (*svc).Trace)
	Messages         = route("listMessages", get, "/messages", (*svc).Messages)

	Clients = route("listClients", get, "/clients", (*svc).Clients)
	Grant   = route("grant", post, "/clients/{ref}/grants", (*svc).Grant).repeatable()
	Revoke  = route("revoke", remove, "/clients/{ref}/grants", (*svc).Revoke)

	Ingests     = route("listIngests", get, "/ingests", (*svc).Ingests)
	UndoIngest  = route("undoIngest", remove, "/ingests/{ref}", (*svc).UndoIngest)
	FileMarks   = route("listFileMarks", get, "/file-marks", (*svc).FileMarks)
	Sources     = route("listSources", get, "/sources", (*svc).Sources)
	Follow      = route("follow", post, "/sources", (*svc).Follow)
	ReadSources = route("readSources", post, "/sources/read", (*svc).ReadSources).repeatable()
	Unfollow    = route("unfollow", remove, "/sources/{ref}", (*svc).Unfollow)
	Rules       = route("listRules", get, "/rules", (*svc).Rules)
	SetRule     = route("setRule", post, "/rules", (*svc).SetRule)
	RemoveRule  = route("removeRule", remove, "/rules", (*svc).RemoveRule)
	Inbox       = route("listInbox", get, "/inbox", (*svc).Inbox)
	SortInbox   = route("sortInbox", post, "/inbox/sort", (*svc).SortInbox)

	Settings = route("listSettings", get, "/settings", (*svc).Settings)
	Set      = route("set", put, "/settings/{ref}", (*svc).Set).repeatable()
	Status   = keeperRoute("status", get, "/status", (*keeper).Status)
	Changes  = keeperRoute("changes", get, "/changes", (*keeper).Changes)
	Wait     = keeperRoute("wait", post, "/wait", (*keeper).Wait).repeatable()
	Reindex  = route("reindex", post, "/reindex", (*svc).Reindex).repeatable()
	Verify   = route("verify", post, "/verify", (*svc).Verify).repeatable()
)

// The paths that are not plain use cases. Hello and Stop never change, so that any two releases can meet.
const (
	HelloPath  = "/hello"
	StopPath   = "/stop"
	IngestPath = "/v1/ingests"
)
