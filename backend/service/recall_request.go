package service

import (
	"cmp"
	"time"

	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const (
	defaultResults = 10
	maxLatest      = 1000
)

// A RecallRequest asks a question. An empty one gets core and summaries.
type RecallRequest struct {
	Query string `json:"query"`
	// Blocks defaults to the caller's attached Blocks, which for the owner are all.
	Blocks []string `json:"blocks,omitempty"`
	// Project asks for the items of one project, or of all, beside the general ones. A client that is working in a project
	// gets that one's by default, and any other caller every project's.
	Project string `json:"project,omitempty"`
	// Limit bounds the results, and Budget the context's tokens.
	Limit  int `json:"limit,omitempty"`
	Budget int `json:"budget,omitempty"`
	// AsOf selects what held at a time, and KnownAt, for the owner, what the vault knew then.
	AsOf    time.Time `json:"as_of,omitzero" required:"false"`
	KnownAt time.Time `json:"known_at,omitzero" required:"false"`
	// Now is what "last March" in the query is counted from. It defaults to AsOf, KnownAt or the present.
	Now  time.Time `json:"now,omitzero" required:"false"`
	Only string    `json:"only,omitempty" enum:"memories,messages"`
	RecallFilters

	// Thorough looks further down the rankings, and has the reranker and the curator's model help where they are installed.
	Thorough bool `json:"thorough,omitempty"`
	// Mode picks one retriever, and Without leaves signals out.
	Mode    string   `json:"mode,omitempty" enum:"hybrid,words,meaning,graph"`
	Without []string `json:"without,omitempty"`
	// Typing says that the query's last word may be unfinished, and that only what matches by itself is wanted.
	Typing bool `json:"typing,omitempty"`
	// Explain gives each result its signals.
	Explain bool `json:"explain,omitempty"`

	Strategy string `json:"strategy,omitempty" enum:"relevance,graph,grouped"`
	// Last adds that many of the last messages of the latest conversation, or of the one that the scope names.
	Last int `json:"last,omitempty"`
	// ContextOnly leaves out the results.
	ContextOnly bool `json:"context_only,omitempty"`
	// SkipCore leaves core and summaries out of the context.
	SkipCore bool `json:"skip_core,omitempty"`
	// SkipConversation leaves out the messages of the conversation with this id in its source: its model has them already.
	SkipConversation string `json:"skip_conversation,omitempty"`

	// AsClient lets the owner see what a client would get, working in Folder. It is not recorded as that client's read.
	// Without it, Folder says only which project "." and a request for a handoff mean.
	AsClient string `json:"as_client,omitempty"`
	Folder   string `json:"folder,omitempty"`

	// unasked is for a prompt, which gets only what is likely to help, and none of what its conversation has been given.
	unasked bool
	given   []memory.ID
}

// RecallFilters narrow a recall before any limit. An item must have one of the Types, and all of the rest.
type RecallFilters struct {
	Types         []memory.Type     `json:"types,omitempty"`
	Tags          []string          `json:"tags,omitempty"`
	Metadata      map[string]string `json:"metadata,omitempty"`
	Scope         memory.Scope      `json:"scope,omitzero" required:"false"`
	MinConfidence float64           `json:"min_confidence,omitempty"`
	// ForUser leaves out the memories whose scope names another user.
	ForUser string `json:"for_user,omitempty"`
	// Client is who stored it: a client's name, "owner" or "curator".
	Client string    `json:"client,omitempty"`
	Since  time.Time `json:"since,omitzero" required:"false"`
	Until  time.Time `json:"until,omitzero" required:"false"`
}

func (req *RecallRequest) check(caller Caller) error {
	if len(req.Query) > memory.MaxQueryBytes {
		return tooLarge("A query", len(req.Query), memory.MaxQueryBytes).WithHint("Ask in a sentence or two.")
	}
	errs := []error{
		inRange("limit", req.Limit, 1, memory.MaxResults),
		inRange("budget", req.Budget, 1, memory.MaxBudget),
		inRange("number of last messages", req.Last, 0, maxLatest),
		inRange("number of types and tags", len(req.Types)+len(req.Tags), 0, memory.MaxTags),
		inRange("confidence", req.MinConfidence, 0, 1),
		oneOf("kind of result", cmp.Or(req.Only, "memories"), "memories", "messages"),
		oneOf("mode", cmp.Or(req.Mode, recall.Modes[0]), recall.Modes...),
		oneOf("strategy", cmp.Or(req.Strategy, recall.Strategies[0]), recall.Strategies...),
	}
	for _, name := range req.Without {
		errs = append(errs, oneOf("signal", name, recall.Signals...))
	}
	for _, kind := range req.Types {
		errs = append(errs, oneOf("type", kind, memory.Types...))
	}
	if !req.Until.IsZero() && req.Until.Before(req.Since) {
		errs = append(errs, memory.Errorf(memory.Invalid, "The dates end before they begin.").WithHint("Swap since and until."))
	}
	// Earlier wordings may hold what the user has since taken out.
	if !req.KnownAt.IsZero() {
		errs = append(errs, caller.mustOwn())
	}
	return firstError(errs...)
}

func (req *RecallRequest) filter(caller Caller, now time.Time) recall.Filter {
	filter := recall.Filter{
		Now: now, AsOf: req.AsOf, KnownAt: req.KnownAt,
		Client: caller.Client, SkipConversation: req.SkipConversation, Narrowing: req.narrowing(),
	}
	if !req.KnownAt.IsZero() && req.KnownAt.Before(now) {
		filter.Now = req.KnownAt
	}
	switch req.Only {
	case "memories":
		filter.Only = memory.MemoryKind
	case "messages":
		filter.Only = memory.MessageKind
	}
	return filter
}

func (f *RecallFilters) narrowing() *recall.Narrowing {
	if len(f.Types)+len(f.Tags)+len(f.Metadata) == 0 && f.Scope == (memory.Scope{}) && f.MinConfidence == 0 &&
		f.Client == "" && f.ForUser == "" && f.Since.IsZero() && f.Until.IsZero() {
		return nil
	}
	actor := memory.Actor(f.Client)
	if actor != "" && actor != memory.OwnerActor && actor != memory.CuratorActor {
		name, _ := clientName(f.Client)
		actor = memory.ClientActor(name)
	}
	return &recall.Narrowing{
		Since: f.Since, Until: f.Until, Actor: actor, ForUser: f.ForUser,
		Types: f.Types, Tags: f.Tags, Metadata: f.Metadata, Scope: f.Scope, MinConfidence: f.MinConfidence,
	}
}

func (req *RecallRequest) leftOut() recall.Set {
	without := recall.LeftOut(req.Mode, req.Without)
	if req.Typing {
		without |= recall.SetOf(recall.Neighbours, recall.Speaker, recall.Dates, recall.Length, recall.Expansion, recall.Graph, recall.Diversity)
	}
	return without
}

func (req *RecallRequest) countedFrom(now time.Time) time.Time {
	switch {
	case !req.Now.IsZero():
		return req.Now
	case !req.AsOf.IsZero():
		return local.Time(req.AsOf)
	default:
		return local.Time(now)
	}
}

// project says whose items are wanted. The owner searches everything, wherever they stand.
func (req *RecallRequest) project(v *view) string {
	if req.Project == "" && (v.caller.IsOwner() || req.Scope.Project != "") {
		return AllProjects
	}
	return req.Project
}

func (req *RecallRequest) wantsHandoff() bool {
	plain := req.AsOf.IsZero() && req.KnownAt.IsZero() && req.Only != "memories" && !req.Typing && req.narrowing() == nil
	return plain && recall.AsksForHandoff(req.Query)
}
