package modelhost

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"cairn/backend/core"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/power"
	"cairn/backend/wire"
)

const (
	embedBatch = 64
	// embedderCheckEvery is how soon a model that was installed or replaced is noticed.
	embedderCheckEvery = 10 * time.Second
)

// keepEmbedded is the worker that loads the embedder and gives every item its vector.
func (h *Host) keepEmbedded(ctx context.Context) {
	defer h.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderOff, Reason: "The service is stopping."})
	var waiting []chan error
	for ctx.Err() == nil {
		h.refreshEmbedder(ctx)
		// An ingest has the processor first: being findable by words matters more.
		if !h.OnHold() {
			traced, traceErr := h.TraceNext(ctx)
			worked, err := h.embedNext(ctx)
			worked, err = worked || traced && traceErr == nil, cmp.Or(err, traceErr)
			if worked && err == nil {
				continue
			}
			if err != nil && ctx.Err() == nil {
				h.Log.Warn("cannot embed", "error", err)
			}
			for _, done := range waiting {
				done <- err
			}
			waiting = nil
		}
		select {
		case <-ctx.Done():
		case <-h.embedding.Woken:
		case <-power.Next(embedderCheckEvery):
		case done := <-h.embedding.CatchUps:
			waiting = append(waiting, done)
		}
	}
}

// embedNext embeds the most urgent items, and reports whether there were any.
func (h *Host) embedNext(ctx context.Context) (bool, error) {
	embedder := h.LoadedEmbedder()
	if embedder == nil {
		return false, nil
	}
	batch, err := h.nextBatch(ctx, embedder)
	if err != nil || len(batch) == 0 {
		return false, err
	}
	if err := h.countAttempts(ctx, batch, 1); err != nil {
		return false, err
	}
	vectors, err := vectorsOf(ctx, embedder, batch)
	if ctx.Err() != nil {
		return false, h.countAttempts(context.WithoutCancel(ctx), batch, -1)
	}
	if err != nil {
		// The attempt stands, so each item is now tried alone, and the one at fault is set aside.
		h.Log.Warn("the embedder failed", "items", len(batch), "error", err)
		return true, nil
	}
	if err := h.NoticeEchoes(ctx, embedder, batch, vectors); err != nil {
		// The items are not at fault, so they get their attempt back.
		return false, errors.Join(err, h.countAttempts(context.WithoutCancel(ctx), batch, -1))
	}
	return true, h.SaveVectors(context.WithoutCancel(ctx), embedder.ID(), batch, vectors)
}

// vectorsOf returns those of each item's passages. An agent runs the same commands over and over, and each is embedded once.
func vectorsOf(ctx context.Context, embedder core.Embedder, batch []core.Pending) ([][]memory.Vector, error) {
	byItem := make([][]string, len(batch))
	for i, p := range batch {
		for _, passage := range p.Item.Passages() {
			byItem[i] = append(byItem[i], index.Prose(p.Item.Text[passage.Start:passage.End]))
		}
	}
	texts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(byItem...))))
	embeddings, err := embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	vectors := make([][]memory.Vector, len(batch))
	for i, passages := range byItem {
		for _, text := range passages {
			at, _ := slices.BinarySearch(texts, text)
			vectors[i] = append(vectors[i], index.Quantise(embeddings[at]))
		}
	}
	return vectors, nil
}

func (h *Host) nextBatch(ctx context.Context, embedder core.Embedder) ([]core.Pending, error) {
	var batch []core.Pending
	var jobs map[string]memory.Job
	setAside := func(id memory.ID) bool { return jobs[string(id)].Attempts >= core.MaxAttempts }
	for _, b := range h.Catalog().LiveBlocks() {
		ix, err := h.IndexOf(ctx, b.ID, embedder)
		if err != nil {
			return nil, err
		}
		if items, embedded := ix.Len(); items == embedded {
			continue
		}
		if jobs == nil {
			if jobs, err = h.EmbedJobs(ctx); err != nil {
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

// EmbedJobs returns the attempts at embedding items, by their ids.
func (h *Host) EmbedJobs(ctx context.Context) (jobs map[string]memory.Job, err error) {
	err = h.Inspect(ctx, func(r *core.FullReader) error {
		jobs, err = r.Jobs(core.EmbedJob)
		return err
	})
	return jobs, err
}

func (h *Host) countAttempts(ctx context.Context, batch []core.Pending, delta int) error {
	return h.Bookkeep(ctx, func(books *core.Ledger) error {
		return lists.Each(batch, func(p core.Pending) error { return books.CountAttempt(core.EmbedJob, string(p.Item.ID), delta) })
	})
}

// Reindex drops every vector, so that all are made again, those that were set aside too. Word search works meanwhile.
func (h *Host) Reindex(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	return wire.Nothing{}, h.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		if err := w.ClearJobs(core.EmbedJob); err != nil {
			return err
		}
		return w.ClearVectors()
	})
}

// AwaitVectors returns once every item has its vector, if there is or soon will be an embedder.
func (h *Host) AwaitVectors(ctx context.Context) error { return h.CatchUp(ctx, h.embedding) }
