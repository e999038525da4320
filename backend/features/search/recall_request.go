package search

import (
	"cmp"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/local"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	defaultResults = 10
	maxLatest      = 1000
)

func checkRecall(req *wire.RecallRequest, caller wire.Caller) error {
	if len(req.Query) > memory.MaxQueryBytes {
		return wire.TooLarge("A query", len(req.Query), memory.MaxQueryBytes).WithHint("Ask in a sentence or two.")
	}
	errs := []error{
		wire.InRange("limit", req.Limit, 1, memory.MaxResults),
		wire.InRange("budget", req.Budget, 1, memory.MaxBudget),
		wire.InRange("number of last messages", req.Last, 0, maxLatest),
		wire.InRange("number of types and tags", len(req.Types)+len(req.Tags), 0, memory.MaxTags),
		wire.InRange("confidence", req.MinConfidence, 0, 1),
		wire.OneOf("kind of result", cmp.Or(req.Only, "memories"), "memories", "messages"),
		wire.OneOf("mode", cmp.Or(req.Mode, recall.Modes[0]), recall.Modes...),
		wire.OneOf("strategy", cmp.Or(req.Strategy, recall.Strategies[0]), recall.Strategies...),
	}
	for _, name := range req.Without {
		errs = append(errs, wire.OneOf("signal", name, recall.Signals...))
	}
	for _, kind := range req.Types {
		errs = append(errs, wire.OneOf("type", kind, memory.Types...))
	}
	if !req.Until.IsZero() && req.Until.Before(req.Since) {
		errs = append(errs, memory.Errorf(memory.Invalid, "The dates end before they begin.").WithHint("Swap since and until."))
	}
	// Earlier wordings may hold what the user has since taken out.
	if !req.KnownAt.IsZero() {
		errs = append(errs, caller.MustOwn())
	}
	return lists.FirstError(errs...)
}

func filterOf(req *wire.RecallRequest, caller wire.Caller, now time.Time) recall.Filter {
	filter := recall.Filter{
		Now: now, AsOf: req.AsOf, KnownAt: req.KnownAt,
		Client: caller.Client, SkipConversation: req.SkipConversation, Narrowing: narrowingOf(&req.RecallFilters),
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

func narrowingOf(f *wire.RecallFilters) *recall.Narrowing {
	if len(f.Types)+len(f.Tags)+len(f.Metadata) == 0 && f.Scope == (memory.Scope{}) && f.MinConfidence == 0 &&
		f.Client == "" && f.ForUser == "" && f.Since.IsZero() && f.Until.IsZero() {
		return nil
	}
	actor := memory.Actor(f.Client)
	if actor != "" && actor != memory.OwnerActor && actor != memory.CuratorActor {
		name, _ := intake.ClientName(f.Client)
		actor = memory.ClientActor(name)
	}
	return &recall.Narrowing{
		Since: f.Since, Until: f.Until, Actor: actor, ForUser: f.ForUser,
		Types: f.Types, Tags: f.Tags, Metadata: f.Metadata, Scope: f.Scope, MinConfidence: f.MinConfidence,
	}
}

func signalsLeftOut(req *wire.RecallRequest) recall.Set {
	without := recall.LeftOut(req.Mode, req.Without)
	if req.Typing {
		without |= recall.SetOf(recall.Neighbours, recall.Speaker, recall.Dates, recall.Length,
			recall.Expansion, recall.Graph, recall.Diversity)
	}
	return without
}

func countedFrom(req *wire.RecallRequest, now time.Time) time.Time {
	switch {
	case !req.Now.IsZero():
		return req.Now
	case !req.AsOf.IsZero():
		return local.Time(req.AsOf)
	default:
		return local.Time(now)
	}
}

// wantedProject says whose items are wanted. The owner searches everything, wherever they stand.
func wantedProject(req *wire.RecallRequest, v *access.View) string {
	if req.Project == "" && (v.Caller.IsOwner() || req.Scope.Project != "") {
		return wire.AllProjects
	}
	return req.Project
}

func wantsHandoff(req *wire.RecallRequest) bool {
	plain := req.AsOf.IsZero() && req.KnownAt.IsZero() && req.Only != "memories" && !req.Typing && narrowingOf(&req.RecallFilters) == nil
	return plain && recall.AsksForHandoff(req.Query)
}
