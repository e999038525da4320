package modelhost

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/core"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	embedBatch = 32
	// embedderCheckEvery is how soon a model that was installed or replaced is noticed.
	embedderCheckEvery = 3 * time.Second
)

// keepEmbedded is the worker that loads the embedder and gives every item its vector.
func (s *Host) keepEmbedded(ctx context.Context) {
	em := &s.loads
	defer s.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderOff, Reason: "The service is stopping."})
	var waiting []chan error
	for ctx.Err() == nil {
		s.refreshEmbedder(ctx)
		// An ingest has the processor first: being findable by words matters more.
		if !s.OnHold() {
			traced, traceErr := s.TraceNext(ctx)
			worked, err := s.embedNext(ctx)
			worked, err = worked || traced && traceErr == nil, cmp.Or(err, traceErr)
			if worked && err == nil {
				continue
			}
			if err != nil && ctx.Err() == nil {
				s.Log.Warn("cannot embed", "error", err)
			}
			for _, done := range waiting {
				done <- err
			}
			waiting = nil
		}
		select {
		case <-ctx.Done():
		case <-em.Woken:
		case <-time.After(embedderCheckEvery):
		case done := <-em.CatchUps:
			waiting = append(waiting, done)
		}
	}
}

// embedNext embeds the most urgent items, and reports whether there were any.
func (s *Host) embedNext(ctx context.Context) (bool, error) {
	embedder := s.LoadedEmbedder()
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
		for _, passage := range p.Item.Passages() {
			texts, owners = append(texts, p.Item.Text[passage.Start:passage.End]), append(owners, i)
		}
	}
	embeddings, err := embedder.Embed(ctx, texts)
	if ctx.Err() != nil {
		return false, s.countAttempts(context.WithoutCancel(ctx), batch, -1)
	}
	if err != nil {
		// The attempt stands, so each item is now tried alone, and the one at fault is set aside.
		s.Log.Warn("the embedder failed", "items", len(batch), "error", err)
		return true, nil
	}
	vectors := make([][]memory.Vector, len(batch))
	for i, values := range embeddings {
		vectors[owners[i]] = append(vectors[owners[i]], index.Quantise(values))
	}
	if err := s.NoticeEchoes(ctx, embedder, batch, vectors); err != nil {
		return false, lists.FirstError(err, s.countAttempts(context.WithoutCancel(ctx), batch, -1))
	}
	return true, s.SaveVectors(context.WithoutCancel(ctx), embedder.ID(), batch, vectors)
}

func (s *Host) nextBatch(ctx context.Context, embedder core.Embedder) ([]core.Pending, error) {
	var batch []core.Pending
	var jobs map[string]memory.Job
	setAside := func(id memory.ID) bool { return jobs[string(id)].Attempts >= core.MaxAttempts }
	for _, b := range s.Catalog().LiveBlocks() {
		ix, err := s.IndexOf(ctx, b.ID, embedder)
		if err != nil {
			return nil, err
		}
		if items, embedded := ix.Len(); items == embedded {
			continue
		}
		if jobs == nil {
			if jobs, err = s.EmbedJobs(ctx); err != nil {
				return nil, err
			}
		}
		for _, item := range ix.Unembedded(embedBatch, setAside) {
			if jobs[string(item.ID)].Attempts > 0 {
				return []core.Pending{{Block: b.ID, Item: item}}, nil
			}
			batch = append(batch, core.Pending{Block: b.ID, Item: item})
		}
	}
	slices.SortStableFunc(batch, func(a, b core.Pending) int { return cmp.Compare(index.Urgency(b.Item), index.Urgency(a.Item)) })
	return batch[:min(len(batch), embedBatch)], nil
}

func (s *Host) EmbedJobs(ctx context.Context) (jobs map[string]memory.Job, err error) {
	err = s.Inspect(ctx, func(r *core.FullReader) error {
		jobs, err = r.Jobs(core.EmbedJob)
		return err
	})
	return jobs, err
}

func (s *Host) countAttempts(ctx context.Context, batch []core.Pending, delta int) error {
	return s.Bookkeep(ctx, func(books *core.Ledger) error {
		for _, p := range batch {
			if err := books.CountAttempt(core.EmbedJob, string(p.Item.ID), delta); err != nil {
				return err
			}
		}
		return nil
	})
}

// Reindex drops every vector, so that all are made again, those that were set aside too. Word search works meanwhile.
func (s *Host) Reindex(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	return wire.Nothing{}, s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		return lists.FirstError(w.ClearJobs(core.EmbedJob), w.ClearVectors())
	})
}

// AwaitVectors returns once every item has its vector, if there is or soon will be an embedder.
func (s *Host) AwaitVectors(ctx context.Context) error { return s.CatchUp(ctx, s.loads.Worker) }
