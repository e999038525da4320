package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/models"
)

// tokensPerItem is the least that a line of context takes, which bounds how many items a budget can hold.
const tokensPerItem = 20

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
	// Work says that Text is the steps of an episode, a line each.
	Work bool `json:"work,omitempty"`
	// Project is the name of the one that it belongs to.
	Project string `json:"project,omitempty"`
	// Files are those that the matching passage speaks of, and that have since been changed or removed.
	Files recall.FileChanges `json:"files,omitzero" required:"false"`
	// Author is the member of a shared Block that a memory came from.
	Author string `json:"author,omitempty"`
	// Disputed marks a memory in an open conflict, and Outdated a message that backs a superseded one.
	Disputed bool `json:"disputed,omitempty"`
	Outdated bool `json:"outdated,omitempty"`
	// InContext says that the context shows it. Signals, if they were asked for, are what its score is made of.
	InContext bool           `json:"in_context,omitempty"`
	Signals   []recall.Share `json:"signals,omitempty"`
	// ConversationID comes with them, for a message.
	ConversationID memory.ID `json:"conversation_id,omitempty"`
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
	// Budget is what Tokens had to stay within. Unless one was asked for, it grows to hold a large core.
	Budget int `json:"budget,omitempty"`
	// CoreLeftOut counts the core entries that did not fit the budget that was asked for.
	CoreLeftOut int `json:"core_left_out,omitempty"`
	// Blocks are the ones that were searched.
	Blocks []string `json:"blocks"`
	// Unmatched says that the query found nothing, so that a context has only what every context has.
	Unmatched bool `json:"unmatched,omitempty"`
	// WordsOnly says that no embedder was at hand. Status says why.
	WordsOnly bool `json:"words_only,omitempty"`
	// Notes say which models could not help a thorough recall, and what to do about it.
	Notes []string `json:"notes,omitempty"`

	built recall.Context
	// handoff says that the question was answered with one, and not by a search.
	handoff bool
}

func (r *Recalled) hold(built recall.Context) {
	r.Context, r.Tokens, r.built = built.Text, built.Tokens, built
	r.Budget, r.CoreLeftOut = built.Budget, built.CoreLeftOut
}

// Recall searches memories and messages, and builds a context. It reads the vault only for a handoff, or what was known earlier.
func (s *Service) Recall(ctx context.Context, caller Caller, req RecallRequest) (Recalled, error) {
	v, err := s.recallView(ctx, caller, &req)
	if err != nil {
		return Recalled{}, err
	}
	allowed, err := v.readable(req.Blocks...)
	if err != nil {
		return Recalled{}, err
	}
	req.Limit = cmp.Or(req.Limit, defaultResults)
	ceiling := cmp.Or(req.Budget, recall.NoCeiling)
	req.Budget = cmp.Or(req.Budget, v.number(budgetSetting))
	if err := req.check(caller); err != nil {
		return Recalled{}, err
	}
	v.workIn(req.Folder)
	if req.wantsHandoff() {
		if found, err := s.recallHandoff(ctx, v, allowed, &req, ceiling); err != nil || found != nil {
			return *cmp.Or(found, &Recalled{}), err
		}
	}
	scope, err := v.projectScope(req.project(v))
	if err != nil {
		return Recalled{}, err
	}
	embedder := s.awaitEmbedder(ctx)
	blocks, err := s.searchable(ctx, v, allowed, embedder)
	if err != nil {
		return Recalled{}, err
	}

	earlier, err := s.earlierVersions(ctx, blocks, req.KnownAt)
	if err != nil {
		return Recalled{}, err
	}

	now := s.opts.Clock()
	q := &recall.Query{
		Filter: req.filter(v.caller, now), Limit: max(req.Limit, req.Budget/tokensPerItem), Thorough: req.Thorough, Without: req.leftOut(),
	}
	q.Filter.Projects, q.Unasked = scope, req.unasked
	s.lendTies(q, v.catalog)
	found := Recalled{Results: []Result{}, WordsOnly: embedder == nil}
	searching, end := s.Span(ctx, "recall.search")
	hits, err := s.search(searching, &req, q, slices.Concat(blocks, earlier), embedder, &found)
	if end(err); err != nil {
		return Recalled{}, err
	}
	built := recall.Build(recall.Request{
		Query: q, Blocks: blocks, Hits: hits, Latest: recall.Latest(blocks, q.Filter, req.Last),
		Budget: req.Budget, Ceiling: ceiling, Strategy: req.Strategy, SkipStanding: req.SkipCore, Given: req.given, Checkout: v.checkout,
	})
	found.hold(built)
	found.Unmatched = len(hits) == 0 && strings.TrimSpace(req.Query) != ""
	for _, b := range blocks {
		found.Blocks = append(found.Blocks, b.Name)
	}
	for i := 0; i < min(len(hits), req.Limit) && !req.ContextOnly; i++ {
		found.Results = append(found.Results, v.resultOf(hits[i], &built, req.Explain))
	}
	s.tellQuery(v, &req, found.Blocks, built.Items)
	return found, nil
}

func (s *Service) recallView(ctx context.Context, caller Caller, req *RecallRequest) (*view, error) {
	if req.AsClient == "" {
		return s.admit(ctx, caller)
	}
	if err := caller.mustOwn(); err != nil {
		return nil, err
	}
	client := Caller{Client: req.AsClient}
	if req.Folder != "" {
		client.Folders = []string{req.Folder}
	}
	// Not admit, which would record a mistyped name as a client that waits.
	return s.currentCatalog().viewFor(client, s.opts.Clock())
}

// search completes q from the request's text and ranks by it. It notes in found which models could not help.
func (s *Service) search(ctx context.Context, req *RecallRequest, q *recall.Query, blocks []*recall.Block, embedder Embedder, found *Recalled) ([]*recall.Hit, error) {
	text := strings.TrimSpace(memory.CleanText(req.Query))
	if text == "" {
		return nil, nil
	}
	q.Question = recall.Understand(text, blocks, req.countedFrom(q.Filter.Now), q.Without)
	if req.Typing {
		q.Unfinished = index.LastWord(req.Query)
	}
	if !q.Without.Has(recall.Meaning) {
		_, end := s.Span(ctx, "recall.embed")
		q.Vector, q.Model = s.embedQuery(ctx, embedder, q.Gist)
		end(nil)
		found.WordsOnly = q.Model == ""
		if entry, listed := models.OfEmbedder(q.Model); listed {
			q.Unrelated = float32(entry.UnrelatedCosine)
		}
	}
	if req.Thorough && !q.Without.Has(recall.Hypothesis) {
		found.note(s.hypothesise(ctx, s.currentCatalog(), text, embedder, q))
	}
	if !req.Thorough || q.Without.Has(recall.Reranker) {
		return recall.Rank(blocks, *q), nil
	}
	q.Limit = max(q.Limit, recall.Reranked)
	hits := recall.Rank(blocks, *q)
	found.note(s.rerank(ctx, text, hits, q))
	return hits, ctx.Err()
}

func (r *Recalled) note(err error) {
	if err != nil {
		r.Notes = append(r.Notes, err.Error())
	}
}

func (s *Service) searchable(ctx context.Context, v *view, allowed []*memory.Block, embedder Embedder) ([]*recall.Block, error) {
	blocks := make([]*recall.Block, len(allowed))
	for i, b := range allowed {
		sh, err := s.searchableShelf(ctx, b.ID, embedder)
		if err != nil {
			return nil, err
		}
		current := sh.standing.Load()
		blocks[i] = &recall.Block{
			ID: b.ID, Name: b.Name, Index: sh.index, Core: current.core, Summary: v.summaryOf(current), Topics: *sh.topics.Load(),
			Disputed: v.disputes(sh, current), Conflicts: current.conflicts, Client: v.caller.Client,
		}
	}
	return blocks, nil
}

func (v *view) resultOf(hit *recall.Hit, built *recall.Context, explain bool) Result {
	item := hit.Item
	result := Result{
		ID: item.ID, Kind: item.Kind(), Block: hit.Block.Name, Text: item.Text, Time: item.Time, Score: hit.Score,
		Source: SourceIDs{Message: item.SourceID}, Role: item.Role, Speaker: item.Speaker,
		Disputed: hit.Block.Disputed[item.ID], Outdated: item.Outdated, InContext: built.Shows(item),
	}
	if result.Work = item.Work; memory.IsFolder(item.Project()) {
		result.Project = v.projectName(item.Project())
	}
	result.Files = recall.Checkout(v.checkout).Changes(hit, hit.Text())
	if explain {
		result.Signals = hit.Shares()
	}
	if item.Memory != nil {
		result.Type, result.State, result.Author = item.Memory.Type, item.Memory.State, item.Memory.Author
	} else {
		result.Source.Conversation = item.Conversation.Key
		if explain {
			result.ConversationID = item.Conversation.ID
		}
	}
	return result
}
