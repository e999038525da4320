package curation

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	upkeepJob   = "upkeep"
	upkeepEvery = 24 * time.Hour
	// A topic is an entity that this many memories are about. A Block has at most maxTopics.
	leastForTopic = 3
	maxTopics     = 50
	upkeeper      = "upkeep"
)

// upkeepIfDue does a day's upkeep, and reports whether it was due. The first falls a day after the vault was made.
func (s *Service) upkeepIfDue(ctx context.Context) (bool, error) {
	c := s.Catalog()
	if s.curation.lastUpkeep.IsZero() {
		err := s.Inspect(ctx, func(r *core.FullReader) error {
			jobs, err := r.Jobs(upkeepJob)
			s.curation.lastUpkeep = cmp.Or(jobs[""].UpdatedAt, c.Blocks[0].CreatedAt)
			return err
		})
		if err != nil {
			return false, err
		}
	}
	since := s.curation.lastUpkeep
	if s.Clock().Sub(since).Abs() < upkeepEvery || s.held(c) != "" {
		return false, nil
	}
	s.curation.lastUpkeep = s.Clock()
	err := s.Bookkeep(ctx, func(books *core.Ledger) error { return books.CountAttempt(upkeepJob, "", 0) })
	for _, block := range c.OpenBlocks() {
		if err == nil && !block.IsInbox() {
			err = s.Curate(ctx, func(w *core.Writer) error {
				return lists.FirstError(review(w, block, since), buildTopics(w, ctx, block))
			})
		}
	}
	return true, err
}

// review archives what has expired, and has what changed since a time compared with its neighbours again.
func review(w *core.Writer, block *memory.Block, since time.Time) error {
	var expired, changed []memory.Memory
	err := w.EachMemory(schema.MemoryFilter{Block: block.ID, State: memory.Current}, func(m memory.Memory) error {
		if !m.InForce(w.Now()) && !memory.IsAnothers(&m) {
			expired = append(expired, memory.Memory{ID: m.ID})
		} else if m.Version.RecordedAt.After(since) {
			changed = append(changed, memory.Memory{ID: m.ID, BlockID: m.BlockID, ValidFrom: m.ValidFrom})
		}
		return nil
	})
	for i := 0; i < len(expired) && err == nil; i++ {
		decision := memory.CuratorDecision{Action: memory.ActExpire, Memory: expired[i].ID, Curator: upkeeper, Reason: "Its time ran out."}
		err = lists.FirstError(w.CarryOut(decision), w.RecordDecision(decision))
	}
	for i := 0; i < len(changed) && err == nil; i++ {
		err = w.QueueResolve(&changed[i])
	}
	return err
}

// buildTopics makes a tree of two levels: kinds of entity, and under each the entities that most is known about.
// The rules write them, so that upkeep never waits for a model.
func buildTopics(w *core.Writer, ctx context.Context, block *memory.Block) error {
	type topic struct {
		path     string
		memories []memory.Memory
	}
	var topics []topic
	err := w.EachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
		about = slices.DeleteFunc(about, func(m memory.Memory) bool { return len(m.Text) > memory.LongNoteBytes || m.IsRestricted() })
		if len(about) >= leastForTopic {
			topics = append(topics, topic{strings.ReplaceAll(cmp.Or(entity.Type, "thing"), "/", " ") + "/" + entity.Name, about})
		}
	})
	slices.SortStableFunc(topics, func(a, b topic) int { return len(b.memories) - len(a.memories) })
	byPath := map[string][]memory.Memory{}
	for _, t := range topics[:min(len(topics), maxTopics)] {
		kind, _, _ := strings.Cut(t.path, "/")
		byPath[t.path] = t.memories[max(0, len(t.memories)-summaryStatements):]
		byPath[kind] = append(byPath[kind], t.memories[len(t.memories)-leastForTopic:]...)
	}
	err = lists.FirstError(err, w.RemoveTopics(block.ID))
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		memories := slices.SortedFunc(slices.Values(byPath[path]), func(a, b memory.Memory) int { return cmp.Compare(a.ID, b.ID) })
		memories = slices.CompactFunc(memories, func(a, b memory.Memory) bool { return a.ID == b.ID })
		text, summaryErr := rulesPanel().summarise(ctx, "", memories)
		err = lists.FirstError(err, summaryErr, writeSummary(w, memory.Summary{BlockID: block.ID, Topic: path, Text: text, Actor: memory.CuratorActor}, idsOf(memories)))
	}
	return err
}

// Upkeep goes over every current memory now, and returns when the curator is done with them.
func (s *Service) Upkeep(ctx context.Context, caller wire.Caller, req wire.BlocksScope) (wire.Upkept, error) {
	var blocks []*memory.Block
	var v *access.View
	began := memory.NewID()
	err := s.Write(ctx, caller, func(w *core.Writer) (err error) {
		if held := s.held(w.Catalog); held != "" {
			return memory.Errorf(memory.Invalid, "The curator is %s.", strings.ReplaceAll(held, "-", " ")).WithHint("`cairn curator` says more.")
		}
		v, w.Actor = w.View, memory.CuratorActor
		blocks, err = w.BlocksToChange(req)
		for i := 0; i < len(blocks) && err == nil; i++ {
			err = review(w, blocks[i], time.Time{})
		}
		return err
	})
	if err == nil {
		err = s.awaitCuration(ctx, blocks)
	}
	done := wire.Upkept{Decisions: map[string]int{}}
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = s.Curate(ctx, func(w *core.Writer) error {
			buildErr := buildTopics(w, ctx, blocks[i])
			topics, topicsErr := w.Topics(blocks[i].ID)
			decisions, err := w.Decisions(blocks[i].ID, -1)
			for _, decision := range decisions {
				if decision.ID > began && w.SeenBy(v).SeesSides(decision.Memory, decision.Other) {
					done.Decisions[string(decision.Action)]++
				}
			}
			if caller.IsOwner() {
				done.Topics += len(topics)
			}
			return lists.FirstError(buildErr, topicsErr, err)
		})
	}
	return done, err
}

// Topics returns a Block's tree of summaries.
func (s *Service) Topics(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (wire.TopicList, error) {
	list := wire.TopicList{Topics: []wire.Topic{}}
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		root, rootErr := r.Summary(block.ID, "")
		topics, err := r.Topics(block.ID)
		for _, topic := range topics {
			list.Topics = append(list.Topics, wire.Topic{Path: topic.Topic, Summary: topic.Text})
		}
		list.Summary = root.Text
		return lists.FirstError(rootErr, err)
	})
	return list, err
}
