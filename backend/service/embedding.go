package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

const (
	embedJob   = "embed"
	embedBatch = 32
	// embedderCheckEvery is how soon a model that was installed or replaced is noticed.
	embedderCheckEvery = 3 * time.Second
)

// A pending is an item that needs a vector. The lack of one is the durable queue.
type pending struct {
	block memory.ID
	item  *index.Item
}

// keepEmbedded is the worker that loads the embedder and gives every item its vector.
func (s *Service) keepEmbedded(ctx context.Context) {
	em := &s.loads
	defer s.setEmbedder(nil, EmbedderStatus{State: EmbedderOff, Reason: "The service is stopping."})
	var waiting []chan error
	for ctx.Err() == nil {
		s.refreshEmbedder(ctx)
		// An ingest has the processor first: being findable by words matters more.
		if !s.onHold() {
			traced, traceErr := s.traceNext(ctx)
			worked, err := s.embedNext(ctx)
			worked, err = worked || traced && traceErr == nil, cmp.Or(err, traceErr)
			if worked && err == nil {
				continue
			}
			if err != nil && ctx.Err() == nil {
				s.opts.Log.Warn("cannot embed", "error", err)
			}
			for _, done := range waiting {
				done <- err
			}
			waiting = nil
		}
		select {
		case <-ctx.Done():
		case <-em.woken:
		case <-time.After(embedderCheckEvery):
		case done := <-em.catchUps:
			waiting = append(waiting, done)
		}
	}
}

// embedNext embeds the most urgent items, and reports whether there were any.
func (s *Service) embedNext(ctx context.Context) (bool, error) {
	embedder := s.loadedEmbedder()
	if embedder == nil {
		return false, nil
	}
	batch, err := s.nextBatch(ctx, embedder)
	if err != nil || len(batch) == 0 {
		return false, err
	}
	if err := s.countAttempts(ctx, batch, 1); err != nil {
		return false, err
	}
	var texts []string
	var owners []int
	for i, p := range batch {
		for _, passage := range p.item.Passages() {
			texts, owners = append(texts, p.item.Text[passage.Start:passage.End]), append(owners, i)
		}
	}
	embeddings, err := embedder.Embed(ctx, texts)
	if ctx.Err() != nil {
		return false, s.countAttempts(context.WithoutCancel(ctx), batch, -1)
	}
	if err != nil {
		// The attempt stands, so each item is now tried alone, and the one at fault is set aside.
		s.opts.Log.Warn("the embedder failed", "items", len(batch), "error", err)
		return true, nil
	}
	vectors := make([][]memory.Vector, len(batch))
	for i, values := range embeddings {
		vectors[owners[i]] = append(vectors[owners[i]], index.Quantise(values))
	}
	if err := s.noticeEchoes(ctx, embedder, batch, vectors); err != nil {
		return false, firstError(err, s.countAttempts(context.WithoutCancel(ctx), batch, -1))
	}
	return true, s.saveVectors(context.WithoutCancel(ctx), embedder.ID(), batch, vectors)
}

func (s *Service) nextBatch(ctx context.Context, embedder Embedder) ([]pending, error) {
	var batch []pending
	var jobs map[string]memory.Job
	setAside := func(id memory.ID) bool { return jobs[string(id)].Attempts >= maxAttempts }
	for _, b := range s.currentCatalog().liveBlocks() {
		ix, err := s.indexOf(ctx, b.ID, embedder)
		if err != nil {
			return nil, err
		}
		if items, embedded := ix.Len(); items == embedded {
			continue
		}
		if jobs == nil {
			if jobs, err = s.embedJobs(ctx); err != nil {
				return nil, err
			}
		}
		for _, item := range ix.Unembedded(embedBatch, setAside) {
			if jobs[string(item.ID)].Attempts > 0 {
				return []pending{{b.ID, item}}, nil
			}
			batch = append(batch, pending{b.ID, item})
		}
	}
	slices.SortStableFunc(batch, func(a, b pending) int { return cmp.Compare(index.Urgency(b.item), index.Urgency(a.item)) })
	return batch[:min(len(batch), embedBatch)], nil
}

func (s *Service) embedJobs(ctx context.Context) (jobs map[string]memory.Job, err error) {
	err = s.inspect(ctx, func(tx *fullReader) error {
		jobs, err = tx.Jobs(embedJob)
		return err
	})
	return jobs, err
}

func (s *Service) countAttempts(ctx context.Context, batch []pending, delta int) error {
	return s.bookkeep(ctx, func(tx *ledger) error {
		for _, p := range batch {
			if err := tx.CountAttempt(embedJob, string(p.item.ID), delta); err != nil {
				return err
			}
		}
		return nil
	})
}

// saveVectors keeps the vectors of each item that still has the text that was embedded.
func (s *Service) saveVectors(ctx context.Context, model string, batch []pending, vectors [][]memory.Vector) error {
	s.lockWrites()
	defer s.writing.Unlock()
	var kept []int
	err := s.vault.Write(ctx, func(tx *vault.Tx) error {
		for i, p := range batch {
			err := tx.FinishJob(embedJob, string(p.item.ID))
			if now := s.shelf(p.block).index.Get(p.item.ID); err == nil && now != nil && now.Text == p.item.Text {
				kept, err = append(kept, i), tx.PutVectors(p.block, p.item.ID, model, vectors[i]...)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, i := range kept {
		s.shelf(batch[i].block).index.SetVectors(batch[i].item.ID, model, vectors[i]...)
	}
	return nil
}

// Wait returns once followed sources have been read, the curator has done what it can, and every item is indexed and, if there is or
// soon will be an embedder, has its vector.
func (s *Service) Wait(ctx context.Context, caller Caller, _ Nothing) (Status, error) {
	if err := caller.mustOwn(); err != nil {
		return Status{}, err
	}
	for _, await := range []func(context.Context) error{s.awaitSources, s.awaitVectors, s.awaitCurator, s.awaitVectors, s.expireMessages} {
		if err := await(ctx); err != nil {
			return Status{}, err
		}
	}
	for _, b := range s.currentCatalog().liveBlocks() {
		if _, err := s.indexOf(ctx, b.ID, nil); err != nil {
			return Status{}, err
		}
	}
	return s.Status(ctx, caller, Nothing{})
}

// catchUp asks a worker to answer when it next has nothing left to do.
func (s *Service) catchUp(ctx context.Context, w worker) error {
	done := make(chan error, 1)
	for asking := w.catchUps; ; {
		select {
		case asking <- done:
			asking = nil
		case err := <-done:
			return err
		case <-s.stopped:
			return errStopping()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Reindex drops every vector, so that all are made again, those that were set aside too. Word search works meanwhile.
func (s *Service) Reindex(ctx context.Context, caller Caller, _ Nothing) (Nothing, error) {
	return Nothing{}, s.changeAsOwner(ctx, caller, func(e *edit) error {
		return firstError(e.ClearJobs(embedJob), e.clearVectors())
	})
}

// awaitVectors returns once every item has its vector, if there is or soon will be an embedder.
func (s *Service) awaitVectors(ctx context.Context) error { return s.catchUp(ctx, s.loads.worker) }
