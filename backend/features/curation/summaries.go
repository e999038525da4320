package curation

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/schema"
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
	next := memory.Summary{BlockID: job.BlockID}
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
		if now, _, err := summaryWithSources(w.FullReader, next); err != nil || now.ID != previous.ID {
			return cmp.Or(err, core.ErrStale)
		}
		err := allStand(w, fresh)
		if err == nil && (previous.ID == "" || len(fresh) > 0) {
			err = writeSummary(w, next, append(sources, idsOf(fresh)...))
		}
		if err != nil {
			return err
		}
		return advance(w, job, 0)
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
	summary.ID, summary.Actor, summary.CreatedAt = memory.NewID(), memory.CuratorActor, w.Now()
	summary.Text = intake.For(w.BlockByID(summary.BlockID)).Text(summary.Text)
	return w.PutSummary(summary, sources...)
}

func idsOf(memories []memory.Memory) (ids []memory.ID) {
	for _, m := range memories {
		ids = append(ids, m.ID)
	}
	return ids
}

const projectSubject = "project "

// subjectOf names a project in the queue by a digest, so that no path outlasts an erasure there.
func subjectOf(identity func(...string) []byte, label string) string {
	return fmt.Sprintf("%s%x", projectSubject, identity(projectSubject, label))
}

// queueSummaries is for the conversation that a job has learnt from, for its Block and, with a model, for its project.
func queueSummaries(w *core.Writer, job memory.Job, project string, p panel) error {
	subjects := []string{job.Subject, string(job.BlockID)}
	if p.slow && project != "" {
		subjects = append(subjects, subjectOf(w.Identity, project))
	}
	return lists.Each(subjects, func(subject string) error {
		return w.Enqueue(memory.Job{Kind: schema.SummariseJob, Subject: subject, BlockID: job.BlockID, Rank: job.Rank})
	})
}

// summariseProject writes a project's topic afresh from the most important of what was learnt there.
func (s *Service) summariseProject(ctx context.Context, job memory.Job, p panel) error {
	found := lists.Find(s.Catalog().Projects, func(p *memory.Project) bool { return subjectOf(s.Identity, p.Label) == job.Subject })
	var learnt []memory.Memory
	err := s.Inspect(ctx, func(r *core.FullReader) (err error) {
		if found != nil {
			learnt, err = r.Extracted(job.BlockID, "", found.Label, "", summaryStatements)
		}
		return err
	})
	if err != nil {
		return err
	}
	text, err := p.summarise(ctx, "", learnt)
	if err != nil {
		return err
	}
	return s.Curate(ctx, func(w *core.Writer) error {
		err := allStand(w, learnt)
		if err == nil && text != "" {
			topic := memory.RepositoryTopic + memory.FolderName(found.Root)
			err = writeSummary(w, memory.Summary{BlockID: job.BlockID, Topic: topic, Text: text}, idsOf(learnt))
		}
		if err != nil {
			return err
		}
		return advance(w, job, 0)
	})
}
