package service

import (
	"context"
	"fmt"
	"time"

	"cairn/backend/memory"
)

const projectSubject = "project "

// subjectOf names a project in the queue by a digest, so that no path outlasts an erasure there.
func subjectOf(identity func(...string) []byte, label string) string {
	return fmt.Sprintf("%s%x", projectSubject, identity(projectSubject, label))
}

func (e *edit) queueProjectSummary(block memory.ID, label string, said time.Time) error {
	return e.enqueue(memory.Job{Kind: summariseJob, Subject: subjectOf(e.identity, label), BlockID: block, Rank: said})
}

// summariseProject writes a project's topic afresh from the most important of what was learnt there.
func (s *Service) summariseProject(ctx context.Context, job memory.Job, p panel) error {
	found := findIn(s.currentCatalog().Projects, func(p *memory.Project) bool { return subjectOf(s.identity, p.Label) == job.Subject })
	var learnt []memory.Memory
	err := s.inspect(ctx, func(tx *fullReader) (err error) {
		if found != nil {
			learnt, err = tx.Extracted(job.BlockID, "", found.Label, "", summaryStatements)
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
	return s.curate(ctx, func(e *edit) error {
		if err := e.allStand(learnt); err != nil || text == "" {
			return firstError(err, e.advance(job, 0))
		}
		topic := memory.RepositoryTopic + memory.FolderName(found.Root)
		summary := memory.Summary{BlockID: job.BlockID, Topic: topic, Text: text, Actor: memory.CuratorActor}
		return firstError(e.writeSummary(summary, idsOf(learnt)), e.advance(job, 0))
	})
}
