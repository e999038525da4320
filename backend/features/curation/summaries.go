package curation

import (
	"cmp"
	"context"
	"strings"

	"cairn/backend/core"
	"cairn/backend/curate"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

const (
	summaryTokens = 100
	// A summary takes in this many statements at a time. Past maxSummarySources it starts afresh from the
	// most important, so that telling whether it is still intact stays cheap.
	summaryStatements = 40
	maxSummarySources = 120
)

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
	err := s.Inspect(ctx, func(r *core.FullReader) (err error) {
		if previous, sources, err = summaryWithSources(r, next); err != nil || previous.Actor == memory.OwnerActor {
			return err
		}
		fresh, err = r.Extracted(next.BlockID, next.ConversationID, "", previous.ID, summaryStatements)
		return err
	})
	if err != nil {
		return err
	}
	if next.Text, err = p.summarise(ctx, previous.Text, fresh); err != nil {
		return err
	}
	return s.Curate(ctx, func(w *core.Writer) error {
		if err := unchanged(w, fresh, next, previous); err != nil {
			return err
		}
		if previous.ID == "" || len(fresh) > 0 {
			err = writeSummary(w, next, append(sources, idsOf(fresh)...))
		}
		return lists.FirstError(err, advance(w, job, 0))
	})
}

// summaryWithSources returns the summary that the next can build on, if there is one.
func summaryWithSources(r *core.FullReader, of memory.Summary) (memory.Summary, []memory.ID, error) {
	previous, err := r.Summary(of.BlockID, of.ConversationID)
	if err != nil || previous.ID == "" {
		return previous, nil, err
	}
	derivations, err := r.Sources(previous.ID)
	if len(derivations) > maxSummarySources && previous.Actor == memory.CuratorActor {
		return memory.Summary{}, nil, err
	}
	sources := make([]memory.ID, len(derivations))
	for i, d := range derivations {
		sources[i] = d.SourceID
	}
	return previous, sources, err
}

// unchanged fails with core.ErrStale if what a summary was made from has changed meanwhile.
func unchanged(w *core.Writer, fresh []memory.Memory, next, previous memory.Summary) error {
	if now, _, err := summaryWithSources(w.FullReader, next); err != nil || now.ID != previous.ID {
		return cmp.Or(err, core.ErrStale)
	}
	return allStand(w, fresh)
}

// allStand fails with core.ErrStale if one of these memories has changed.
func allStand(w *core.Writer, memories []memory.Memory) error {
	for _, was := range memories {
		if now, err := w.CurrentMemory(was.ID); err != nil || now == nil || now.Version.ID != was.Version.ID {
			return cmp.Or(err, core.ErrStale)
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
func writeSummary(w *core.Writer, summary memory.Summary, sources []memory.ID) error {
	summary.ID, summary.CreatedAt = memory.NewID(), w.Now()
	summary.Text = intake.For(w.BlockByID(summary.BlockID)).Text(summary.Text)
	return w.PutSummary(summary, sources...)
}

func idsOf(memories []memory.Memory) (ids []memory.ID) {
	for _, m := range memories {
		ids = append(ids, m.ID)
	}
	return ids
}
