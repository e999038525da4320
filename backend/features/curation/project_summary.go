package curation

import (
	"context"
	"fmt"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

const projectSubject = "project "

// subjectOf names a project in the queue by a digest, so that no path outlasts an erasure there.
func subjectOf(identity func(...string) []byte, label string) string {
	return fmt.Sprintf("%s%x", projectSubject, identity(projectSubject, label))
}

func queueProjectSummary(w *core.Writer, block memory.ID, label string, said time.Time) error {
	return w.Enqueue(memory.Job{Kind: schema.SummariseJob, Subject: subjectOf(w.Identity, label), BlockID: block, Rank: said})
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
		if err := allStand(w, learnt); err != nil || text == "" {
			return lists.FirstError(err, advance(w, job, 0))
		}
		topic := memory.RepositoryTopic + memory.FolderName(found.Root)
		summary := memory.Summary{BlockID: job.BlockID, Topic: topic, Text: text, Actor: memory.CuratorActor}
		return lists.FirstError(writeSummary(w, summary, idsOf(learnt)), advance(w, job, 0))
	})
}
