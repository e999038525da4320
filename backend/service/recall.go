package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const (
	defaultResults = 10
	// tokensPerItem is the least that a line of context takes, which bounds how many items a budget can hold.
	tokensPerItem = 20
)

// A RecallRequest asks a question. An empty one gets core and summaries.
type RecallRequest struct {
	Query string `json:"query"`
	// Blocks defaults to the caller's attached Blocks, which for the owner are all.
	Blocks []string `json:"blocks,omitempty"`
	// Limit bounds the results, and Budget the context's tokens.
	Limit  int       `json:"limit,omitempty"`
	Budget int       `json:"budget,omitempty"`
	AsOf   time.Time `json:"as_of,omitzero" required:"false"`
	Only   string    `json:"only,omitempty" enum:"memories,messages"`
	// Thorough scores every vector exactly, and looks further down both rankings.
	Thorough bool `json:"thorough,omitempty"`
	// Typing says that the query's last word may be unfinished.
	Typing bool `json:"typing,omitempty"`
	// ContextOnly leaves out the results.
	ContextOnly bool `json:"context_only,omitempty"`
	// SkipCore leaves core and summaries out of the context.
	SkipCore bool `json:"skip_core,omitempty"`
	// SkipConversation leaves out the messages of the conversation with this id in its source: its model has them already.
	SkipConversation string `json:"skip_conversation,omitempty"`
}

// A Result is one recalled memory or message.
type Result struct {
	ID      memory.ID    `json:"id"`
	Kind    memory.Kind  `json:"kind" enum:"memory,message"`
	Block   string       `json:"block"`
	Text    string       `json:"text"`
	Time    time.Time    `json:"time"`
	Score   float32      `json:"score"`
	Source  SourceIDs    `json:"source"`
	Role    memory.Role  `json:"role,omitempty"`
	Speaker string       `json:"speaker,omitempty"`
	Type    memory.Type  `json:"type,omitempty"`
	State   memory.State `json:"state,omitempty"`
	// Disputed marks a memory in an open conflict, and Outdated a message that backs a superseded one.
	Disputed bool `json:"disputed,omitempty"`
	Outdated bool `json:"outdated,omitempty"`
}

// SourceIDs holds the ids that the input file gave.
type SourceIDs struct {
	Conversation string `json:"conversation"`
	Message      string `json:"message"`
}

// Recalled is the result of Recall.
type Recalled struct {
	Results []Result `json:"results"`
	Context string   `json:"context"`
	Tokens  int      `json:"tokens"`
	// Blocks are the ones that were searched.
	Blocks []string `json:"blocks"`
	// WordsOnly says that no embedder was at hand. Status says why.
	WordsOnly bool `json:"words_only,omitempty"`
}

// Recall searches memories and messages, and builds a context. It reads nothing from disk.
func (s *Service) Recall(ctx context.Context, caller Caller, req RecallRequest) (Recalled, error) {
	v, err := s.admit(ctx, caller)
	if err != nil {
		return Recalled{}, err
	}
	allowed, err := v.readable(req.Blocks...)
	if err != nil {
		return Recalled{}, err
	}
	req.Limit, req.Budget = cmp.Or(req.Limit, defaultResults), cmp.Or(req.Budget, v.number(budgetSetting))
	filter, err := req.filter(v.caller, s.opts.Clock())
	if err != nil {
		return Recalled{}, err
	}
	embedder := s.awaitEmbedder(ctx)
	blocks, err := s.searchable(ctx, allowed, embedder)
	if err != nil {
		return Recalled{}, err
	}

	found := Recalled{Results: []Result{}, WordsOnly: embedder == nil}
	query := recall.Query{Filter: filter, Limit: max(req.Limit, req.Budget/tokensPerItem), Thorough: req.Thorough}
	var hits []recall.Hit
	if text := strings.TrimSpace(memory.CleanText(req.Query)); text != "" {
		if query.Terms = index.Terms(text); req.Typing {
			query.Unfinished = index.LastWord(req.Query)
		}
		query.Vector, query.Model = s.embedQuery(ctx, embedder, text)
		found.WordsOnly = query.Model == ""
		hits = recall.Rank(blocks, query)
	}
	built := recall.Build(recall.Request{
		Blocks: blocks, Hits: hits, Terms: query.Terms, Filter: filter, Budget: req.Budget, SkipStanding: req.SkipCore,
	})
	found.Context, found.Tokens = built.Text, built.Tokens
	for _, b := range blocks {
		found.Blocks = append(found.Blocks, b.Name)
	}
	for i := 0; i < min(len(hits), req.Limit) && !req.ContextOnly; i++ {
		found.Results = append(found.Results, resultOf(hits[i]))
	}
	if !caller.owner {
		s.accesses.add(memory.Access{Time: filter.Now, Client: v.caller.Client, Items: built.Items})
	}
	return found, nil
}

func (req *RecallRequest) filter(caller Caller, now time.Time) (recall.Filter, error) {
	filter := recall.Filter{Now: now, AsOf: req.AsOf, Client: caller.Client, SkipConversation: req.SkipConversation}
	if len(req.Query) > memory.MaxQueryBytes {
		return filter, tooLarge("A query", len(req.Query), memory.MaxQueryBytes).WithHint("Ask in a sentence or two.")
	}
	if req.Only != "" {
		if err := oneOf("kind of result", req.Only, "memories", "messages"); err != nil {
			return filter, err
		}
		filter.Only = map[string]memory.Kind{"memories": memory.MemoryKind, "messages": memory.MessageKind}[req.Only]
	}
	return filter, firstError(
		inRange("limit", req.Limit, 1, memory.MaxResults),
		inRange("budget", req.Budget, 1, memory.MaxBudget),
	)
}

func (s *Service) searchable(ctx context.Context, allowed []*memory.Block, embedder Embedder) ([]*recall.Block, error) {
	blocks := make([]*recall.Block, len(allowed))
	for i, b := range allowed {
		sh, err := s.searchableShelf(ctx, b.ID, embedder)
		if err != nil {
			return nil, err
		}
		current := sh.standing.Load()
		blocks[i] = &recall.Block{Name: b.Name, Index: sh.index, Core: current.core, Summary: current.summary, Disputed: current.disputed}
	}
	return blocks, nil
}

func resultOf(hit recall.Hit) Result {
	item := hit.Item
	result := Result{
		ID: item.ID, Kind: item.Kind(), Block: hit.Block.Name, Text: item.Text, Time: item.Time, Score: hit.Score,
		Source: SourceIDs{Message: item.SourceID}, Role: item.Role, Speaker: item.Speaker,
		Disputed: hit.Block.Disputed[item.ID], Outdated: item.Outdated,
	}
	if item.Memory != nil {
		result.Type, result.State = item.Memory.Type, item.Memory.State
	} else {
		result.Source.Conversation = item.Conversation.Key
	}
	return result
}
