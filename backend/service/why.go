package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// An Evidence is one place that a memory was drawn from, or is repeated in.
type Evidence struct {
	// Source is the file, followed history or client that the conversation came from.
	Source         string      `json:"source,omitempty"`
	Conversation   string      `json:"conversation,omitempty"`
	ConversationID memory.ID   `json:"conversation_id,omitempty"`
	Title          string      `json:"title,omitempty"`
	Kind           memory.Kind `json:"kind" enum:"memory,message"`
	ID             memory.ID   `json:"id"`
	Role           memory.Role `json:"role,omitempty"`
	Time           time.Time   `json:"time"`
	Quote          string      `json:"quote"`
}

// An Explanation is the chain from a memory's sources, through the decisions about it, to the memory.
type Explanation struct {
	Memory    MemoryDetail   `json:"memory"`
	Evidence  []Evidence     `json:"evidence"`
	Decisions []DecisionInfo `json:"decisions"`
}

// Why explains how a memory came to be, and to be as it is. A client gets only the sources and decisions that it may read.
func (s *Service) Why(ctx context.Context, caller Caller, req Target) (why Explanation, err error) {
	if why.Memory, err = s.Get(ctx, caller, req); err != nil {
		return why, err
	}
	err = s.look(ctx, caller, func(v *reader) error {
		why.Decisions, err = v.decisionsOn(why.Memory.ID)
		if err == nil {
			why.Evidence, err = v.evidenceFor(why.Memory.ID)
		}
		return err
	})
	return why, err
}

// decisionsOn returns the decisions about a memory whose both sides the caller may read.
func (v *reader) decisionsOn(id memory.ID) ([]DecisionInfo, error) {
	rulings, err := v.all.RulingsOn(id)
	if err != nil {
		return nil, err
	}
	rulings = slices.DeleteFunc(rulings, func(r memory.Ruling) bool { return !v.seesSides(r.Memory, r.Other) })
	infos, err := v.all.describeRulings(rulings...)
	for i := 0; i < len(infos) && !v.caller.IsOwner(); i++ {
		// It may quote a wording that has since been taken out.
		infos[i].Reason = ""
	}
	return infos, err
}

func (v *reader) evidenceFor(id memory.ID) ([]Evidence, error) {
	all := []Evidence{}
	sources, sourcesErr := v.all.Sources(id)
	runs, err := v.all.Ingests()
	for i := 0; i < len(sources) && err == nil; i++ {
		var found []record
		found, err = v.all.lookUp(string(sources[i].SourceID))
		if len(found) == 0 || !v.caller.IsOwner() && !v.shows(found[0]) {
			continue
		}
		if c := found[0].conversation; c != nil {
			c.Title, err = v.all.ShownTitle(c.ID)
		}
		evidence := evidenceOf(found[0], sources[i].Span, runs)
		if !v.caller.IsOwner() {
			evidence.Source, evidence.Title = "", ""
		}
		all = append(all, evidence)
	}
	return all, firstError(sourcesErr, err)
}

func evidenceOf(r record, span memory.Span, runs []memory.Ingest) Evidence {
	if r.memory != nil {
		return Evidence{Source: r.memory.Origin.Source, Kind: memory.MemoryKind, ID: r.id(), Time: r.memory.ValidFrom, Quote: shownText(r.memory)}
	}
	m := r.message
	quoted := span.Within(m.Text)
	evidence := Evidence{
		Source: r.conversation.Format, Conversation: r.conversation.Key, ConversationID: r.conversation.ID, Title: r.conversation.Title,
		Kind: memory.MessageKind, ID: m.ID, Role: m.Role, Time: m.Time, Quote: m.Text[quoted.Start:quoted.End],
	}
	if run := findIn(runs, func(run *memory.Ingest) bool { return run.ID == m.Ingest }); run != nil && run.Label != "" {
		evidence.Source = run.Label
	}
	if m.Forgotten || !strings.Contains(m.VisibleText(), evidence.Quote) {
		evidence.Quote = memory.WithheldMark
		if at := slices.IndexFunc(m.Withheld, func(gap memory.Gap) bool { return gap.Overlaps(span) }); at >= 0 && !m.Forgotten {
			evidence.Quote = m.Withheld[at].Mark
		}
	}
	return evidence
}

// A Trail is what came of one conversation.
type Trail struct {
	Conversation memory.Conversation `json:"conversation"`
	Block        string              `json:"block"`
	Summary      string              `json:"summary"`
	// Read of its Messages have been read by the curator.
	Messages int           `json:"messages"`
	Read     int           `json:"read"`
	Memories []Explanation `json:"memories"`
}

// Trace explains each memory that was drawn from a conversation.
func (s *Service) Trace(ctx context.Context, caller Caller, req Target) (Trail, error) {
	trail := Trail{Memories: []Explanation{}}
	var ids []memory.ID
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		c, err := v.findConversation(req.Ref, memory.Read)
		if err == nil {
			c.Title, err = v.ShownTitle(c.ID)
		}
		if err != nil {
			return err
		}
		summary, summaryErr := v.Summary(c.BlockID, c.ID)
		extent, extentErr := v.Extent(c.ID)
		read, readErr := v.Reading(c.ID)
		trail.Conversation, trail.Block, trail.Summary = *c, v.blockByID(c.BlockID).Name, summary.Text
		trail.Messages, trail.Read = extent.NextPosition, read
		ids, err = v.DerivedFromConversation(c.ID)
		return firstError(summaryErr, extentErr, readErr, err)
	})
	for i := 0; i < len(ids) && err == nil; i++ {
		var why Explanation
		switch why, err = s.Why(ctx, caller, Target{string(ids[i])}); {
		case memory.CodeOf(err) == memory.NotFound:
			err = nil
		case err == nil && why.Memory.State != memory.Forgotten:
			trail.Memories = append(trail.Memories, why)
		}
	}
	return trail, err
}

// BlockStats sums up one Block.
type BlockStats struct {
	Block string `json:"block"`
	schema.Counts
	Entities  int `json:"entities"`
	Conflicts int `json:"conflicts"`
	// States counts all memories. Types and Actors count the current ones.
	States    map[string]int `json:"states"`
	Types     map[string]int `json:"types"`
	Actors    map[string]int `json:"actors"`
	Decisions map[string]int `json:"decisions"`
	Links     map[string]int `json:"links"`
}

// StatsList is the result of Stats.
type StatsList struct {
	Blocks []BlockStats `json:"blocks"`
}

// Stats sums up a Block, or every Block.
func (s *Service) Stats(ctx context.Context, caller Caller, req BlockRequest) (list StatsList, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		blocks, err := v.readable(req.Block)
		for i := 0; i < len(blocks) && err == nil; i++ {
			counts, countsErr := v.Counts(blocks[i].ID)
			conflicts, conflictsErr := v.OpenConflicts(blocks[i].ID)
			tallies, talliesErr := v.Tallies(blocks[i].ID)
			group := func(name string) map[string]int {
				members := map[string]int{}
				for key, count := range tallies {
					if member, ok := strings.CutPrefix(key, name+" "); ok {
						members[member] = count
					}
				}
				return members
			}
			list.Blocks = append(list.Blocks, BlockStats{
				blocks[i].Name, counts, tallies["entities"], len(conflicts), group("state"), group("type"), group("actor"), group("decision"), group("link"),
			})
			err = firstError(countsErr, conflictsErr, talliesErr)
		}
		return err
	})
	return list, err
}
