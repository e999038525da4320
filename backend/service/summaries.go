package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

const (
	summaryTokens = 100
	// A summary takes in this many statements at a time. Past maxSummarySources it starts afresh from the
	// most important, so that telling whether it is still intact stays cheap.
	summaryStatements = 40
	maxSummarySources = 120
)

// queueSummary has the summary of a conversation, or without one of a Block, brought up to date.
func (e *edit) queueSummary(block, conversation memory.ID, said time.Time) error {
	return e.enqueue(memory.Job{Kind: summariseJob, Subject: string(cmp.Or(conversation, block)), BlockID: block, Rank: said})
}

// rebuildSummariesOf queues the summaries that a change to a memory has left withheld.
func (e *edit) rebuildSummariesOf(id memory.ID) error {
	affected, err := e.SummariesFrom(id)
	for i := 0; i < len(affected) && err == nil; i++ {
		if affected[i].Topic == "" && affected[i].Actor == memory.CuratorActor {
			err = e.queueSummary(affected[i].BlockID, affected[i].ConversationID, affected[i].CreatedAt)
		}
	}
	return err
}

// summarise makes the next summary from the previous one and what has been learnt since. With no previous
// one to go by, as when something in it was forgotten, it starts from the memories that are left.
func (s *Service) summarise(ctx context.Context, job memory.Job, p panel) error {
	if strings.HasPrefix(job.Subject, projectSubject) {
		return s.summariseProject(ctx, job, p)
	}
	next := memory.Summary{BlockID: job.BlockID, Actor: memory.CuratorActor}
	if job.Subject != string(job.BlockID) {
		next.ConversationID = memory.ID(job.Subject)
	}
	var previous memory.Summary
	var sources []memory.ID
	var fresh []memory.Memory
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		if previous, sources, err = summaryWithSources(tx, next); err != nil || previous.Actor == memory.OwnerActor {
			return err
		}
		fresh, err = tx.Extracted(next.BlockID, next.ConversationID, "", previous.ID, summaryStatements)
		return err
	})
	if err != nil {
		return err
	}
	if next.Text, err = p.summarise(ctx, previous.Text, fresh); err != nil {
		return err
	}
	return s.curate(ctx, func(e *edit) error {
		if err := e.unchanged(fresh, next, previous); err != nil {
			return err
		}
		if previous.ID == "" || len(fresh) > 0 {
			err = e.writeSummary(next, append(sources, idsOf(fresh)...))
		}
		return firstError(err, e.advance(job, 0))
	})
}

// summaryWithSources returns the summary that the next can build on, if there is one.
func summaryWithSources(tx *fullReader, of memory.Summary) (memory.Summary, []memory.ID, error) {
	previous, err := tx.Summary(of.BlockID, of.ConversationID)
	if err != nil || previous.ID == "" {
		return previous, nil, err
	}
	derivations, err := tx.Sources(previous.ID)
	if len(derivations) > maxSummarySources && previous.Actor == memory.CuratorActor {
		return memory.Summary{}, nil, err
	}
	sources := make([]memory.ID, len(derivations))
	for i, d := range derivations {
		sources[i] = d.SourceID
	}
	return previous, sources, err
}

// unchanged fails with errStale if what a summary was made from has changed meanwhile.
func (e *edit) unchanged(fresh []memory.Memory, next, previous memory.Summary) error {
	if now, _, err := summaryWithSources(e.fullReader, next); err != nil || now.ID != previous.ID {
		return cmp.Or(err, errStale)
	}
	return e.allStand(fresh)
}

// allStand fails with errStale if one of these memories has changed.
func (e *edit) allStand(memories []memory.Memory) error {
	for _, was := range memories {
		if now, err := e.currentMemory(was.ID); err != nil || now == nil || now.Version.ID != was.Version.ID {
			return cmp.Or(err, errStale)
		}
	}
	return nil
}

func (p panel) summarise(ctx context.Context, previous string, fresh []memory.Memory) (string, error) {
	if len(fresh) == 0 {
		return previous, nil
	}
	digest := curate.Digest{Previous: previous, Tokens: summaryTokens}
	for i := range fresh {
		digest.Statements = append(digest.Statements, statementOf(&fresh[i]))
	}
	return p.decides.Summarise(ctx, digest)
}

// writeSummary stores a summary of the curator's, drawn from these memories.
func (e *edit) writeSummary(summary memory.Summary, sources []memory.ID) error {
	summary.ID, summary.CreatedAt = memory.NewID(), e.Now()
	summary.Text = intakeFor(e.blockByID(summary.BlockID)).text(summary.Text)
	return e.putSummary(summary, sources...)
}

func idsOf(memories []memory.Memory) (ids []memory.ID) {
	for _, m := range memories {
		ids = append(ids, m.ID)
	}
	return ids
}
