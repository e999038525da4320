package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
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
	c := s.currentCatalog()
	if s.curation.lastUpkeep.IsZero() {
		err := s.inspect(ctx, func(tx *fullReader) error {
			jobs, err := tx.Jobs(upkeepJob)
			s.curation.lastUpkeep = cmp.Or(jobs[""].UpdatedAt, c.Blocks[0].CreatedAt)
			return err
		})
		if err != nil {
			return false, err
		}
	}
	since := s.curation.lastUpkeep
	if s.opts.Clock().Sub(since).Abs() < upkeepEvery || s.held(c) != "" {
		return false, nil
	}
	s.curation.lastUpkeep = s.opts.Clock()
	err := s.bookkeep(ctx, func(tx *ledger) error { return tx.CountAttempt(upkeepJob, "", 0) })
	for _, block := range c.openBlocks() {
		if err == nil && !block.IsInbox() {
			err = s.curate(ctx, func(e *edit) error { return firstError(e.review(block, since), e.buildTopics(ctx, block)) })
		}
	}
	return true, err
}

// review archives what has expired, and has what changed since a time compared with its neighbours again.
func (e *edit) review(block *memory.Block, since time.Time) error {
	var expired, changed []memory.Memory
	err := e.EachMemory(schema.MemoryFilter{Block: block.ID, State: memory.Current}, func(m memory.Memory) error {
		if !m.InForce(e.Now()) && !isAnothers(&m) {
			expired = append(expired, memory.Memory{ID: m.ID})
		} else if m.Version.RecordedAt.After(since) {
			changed = append(changed, memory.Memory{ID: m.ID, BlockID: m.BlockID, ValidFrom: m.ValidFrom})
		}
		return nil
	})
	for i := 0; i < len(expired) && err == nil; i++ {
		ruling := memory.Ruling{Action: memory.ActExpire, Memory: expired[i].ID, Curator: upkeeper, Reason: "Its time ran out."}
		err = firstError(e.carryOut(ruling), e.record(ruling))
	}
	for i := 0; i < len(changed) && err == nil; i++ {
		err = e.queueResolve(&changed[i])
	}
	return err
}

// buildTopics makes a tree of two levels: kinds of entity, and under each the entities that most is known about.
// The rules write them, so that upkeep never waits for a model.
func (e *edit) buildTopics(ctx context.Context, block *memory.Block) error {
	type topic struct {
		path     string
		memories []memory.Memory
	}
	var topics []topic
	err := e.eachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
		about = slices.DeleteFunc(about, func(m memory.Memory) bool { return len(m.Text) > longNoteBytes || m.IsRestricted() })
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
	err = firstError(err, e.removeTopics(block.ID))
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		memories := slices.SortedFunc(slices.Values(byPath[path]), func(a, b memory.Memory) int { return cmp.Compare(a.ID, b.ID) })
		memories = slices.CompactFunc(memories, func(a, b memory.Memory) bool { return a.ID == b.ID })
		text, summaryErr := rulesPanel().summarise(ctx, "", memories)
		err = firstError(err, summaryErr, e.writeSummary(memory.Summary{BlockID: block.ID, Topic: path, Text: text, Actor: memory.CuratorActor}, idsOf(memories)))
	}
	return err
}

// Upkept is the result of Upkeep.
type Upkept struct {
	// Decisions counts what was decided meanwhile, by action.
	Decisions map[string]int `json:"decisions"`
	Topics    int            `json:"topics"`
}

// Upkeep goes over every current memory now, and returns when the curator is done with them.
func (s *Service) Upkeep(ctx context.Context, caller Caller, req BlocksScope) (Upkept, error) {
	var blocks []*memory.Block
	var v *view
	began := memory.NewID()
	err := s.change(ctx, caller, func(e *edit) (err error) {
		if held := s.held(e.catalog); held != "" {
			return memory.Errorf(memory.Invalid, "The curator is %s.", strings.ReplaceAll(held, "-", " ")).WithHint("`cairn curator` says more.")
		}
		v, e.actor = e.view, memory.CuratorActor
		blocks, err = e.scope(req)
		for i := 0; i < len(blocks) && err == nil; i++ {
			err = e.review(blocks[i], time.Time{})
		}
		return err
	})
	if err == nil {
		err = s.awaitCuration(ctx, blocks)
	}
	done := Upkept{Decisions: map[string]int{}}
	for i := 0; i < len(blocks) && err == nil; i++ {
		err = s.curate(ctx, func(e *edit) error {
			buildErr := e.buildTopics(ctx, blocks[i])
			topics, topicsErr := e.Topics(blocks[i].ID)
			rulings, err := e.Rulings(blocks[i].ID, -1)
			for _, ruling := range rulings {
				if ruling.ID > began && e.seenBy(v).seesSides(ruling.Memory, ruling.Other) {
					done.Decisions[string(ruling.Action)]++
				}
			}
			if caller.IsOwner() {
				done.Topics += len(topics)
			}
			return firstError(buildErr, topicsErr, err)
		})
	}
	return done, err
}

// A Topic is one summary of a Block's tree. Its Path is a kind of entity, or that, a slash and an entity's name.
type Topic struct {
	Path    string `json:"path"`
	Summary string `json:"summary"`
}

// TopicList is the result of Topics.
type TopicList struct {
	// Summary is the Block's own, the root of the tree.
	Summary string  `json:"summary"`
	Topics  []Topic `json:"topics"`
}

// Topics returns a Block's tree of summaries.
func (s *Service) Topics(ctx context.Context, caller Caller, req BlockRequest) (TopicList, error) {
	list := TopicList{Topics: []Topic{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		root, rootErr := v.Summary(block.ID, "")
		topics, err := v.Topics(block.ID)
		for _, topic := range topics {
			list.Topics = append(list.Topics, Topic{topic.Topic, topic.Text})
		}
		list.Summary = root.Text
		return firstError(rootErr, err)
	})
	return list, err
}
