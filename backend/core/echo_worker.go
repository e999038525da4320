package core

import (
	"context"
	"errors"
	"slices"

	"cairn/backend/core/internal/echoes"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	// A traceJob looks for a record's echoes as well as it can. A meaningJob waits for an embedder.
	traceJob   = "trace"
	meaningJob = "trace by meaning"
)

func (w *Writer) queueTrace(kind string, id memory.ID) error {
	w.whenCommitted = append(w.whenCommitted, func() { w.store.embedding.traced.Store(false) })
	return w.Ledger.Enqueue(memory.Job{Kind: kind, Subject: string(id)})
}

// TraceNext runs some of the searches for echoes that are waiting, and reports whether there were any.
func (s *System) TraceNext(ctx context.Context) (worked bool, err error) {
	em := &s.embedding
	embedder, status, _ := em.state()
	if status.State == wire.EmbedderLoading || em.traced.Swap(true) {
		return false, nil
	}
	defer func() {
		if worked || err != nil {
			em.traced.Store(false)
		}
	}()
	kinds := []string{traceJob}
	if embedder != nil {
		kinds = append(kinds, meaningJob)
	}
	var jobs []memory.Job
	err = s.Inspect(ctx, func(r *FullReader) (err error) {
		jobs, err = r.FirstJobs(kinds, 2*MaxAttempts, MostWeighedAtOnce/4)
		return err
	})
	if err != nil || len(jobs) == 0 {
		return false, err
	}
	if err := s.loadVectors(ctx, embedder); err != nil {
		return false, err
	}
	// One transaction, so the jobs of one action or of none.
	s.writing.Lock()
	first := jobs[0].Key()
	cause := s.causeOf(first)
	jobs = slices.DeleteFunc(jobs, func(job memory.Job) bool { return s.causeOf(job.Key()) != cause })
	s.writing.Unlock()
	ctx = s.Continuing(ctx, first)
	if err := s.runTraces(ctx, jobs, embedder); !errors.Is(err, ErrStale) {
		return true, err
	}
	return true, nil
}

func (s *System) runTraces(ctx context.Context, jobs []memory.Job, embedder Embedder) error {
	// A fault in the model ends the process, so the attempt is counted first. What fails twice goes by its words.
	spent := slices.ContainsFunc(jobs, func(job memory.Job) bool { return job.Attempts >= MaxAttempts })
	err := s.Bookkeep(ctx, func(books *Ledger) error {
		return lists.Each(jobs, func(job memory.Job) error { return books.ChangeAttempts(job, 1) })
	})
	if err != nil {
		return err
	}
	return s.Curate(ctx, func(w *Writer) error {
		if !spent {
			w.embedder = embedder
		}
		err := lists.Each(jobs, func(job memory.Job) error {
			w.retrace(memory.ID(job.Subject))
			return w.FinishJob(job.Kind, job.Subject)
		})
		if err != nil {
			return err
		}
		if err := w.Settle(); err != nil || embedder == nil {
			return err
		}
		// What could not be searched by meaning now, as in a deleted Block, never can.
		return lists.Each(jobs, func(job memory.Job) error { return w.FinishJob(meaningJob, job.Subject) })
	})
}

// loadVectors readies every Block for a search by meaning. It takes the write lock.
func (s *Store) loadVectors(ctx context.Context, embedder Embedder) error {
	for _, b := range s.Catalog().LiveBlocks() {
		if _, err := s.searchableIndex(ctx, b.ID, embedder); err != nil {
			return err
		}
	}
	return nil
}

// NoticeEchoes queues a search for each watch that one of the items may echo. It comes before their vectors are stored.
func (s *System) NoticeEchoes(ctx context.Context, embedder Embedder, batch []Pending, vectors [][]memory.Vector) (err error) {
	watches, watched := map[memory.ID][]*echoes.Watch{}, false
	for _, p := range batch {
		if _, known := watches[p.Block]; !known {
			if watches[p.Block], err = s.lookouts(ctx, p.Block, embedder); err != nil {
				return err
			}
			watched = watched || len(watches[p.Block]) > 0
		}
	}
	if !watched {
		return nil
	}
	// Each search belongs to the action that changed the item, if one did.
	suspected, causes := map[*Action][]memory.ID{}, s.causesToScreen(batch)
	for i, p := range batch {
		cause, unscreened := causes[i]
		for _, w := range watches[p.Block] {
			if unscreened && !slices.Contains(suspected[cause], w.ID()) && w.Suspects(p.Item, vectors[i]) {
				suspected[cause] = append(suspected[cause], w.ID())
			}
		}
	}
	for cause, ids := range suspected {
		err := s.Curate(context.WithValue(ctx, actionKey{}, cause), func(w *Writer) error {
			return lists.Each(ids, func(id memory.ID) error { return w.queueTrace(meaningJob, id) })
		})
		if err != nil && !errors.Is(err, ErrStale) {
			return err
		}
	}
	return nil
}

// lookouts returns those of a Block's watches that go by meaning, each with its lookout.
func (s *System) lookouts(ctx context.Context, block memory.ID, embedder Embedder) (watches []*echoes.Watch, err error) {
	s.writing.Lock()
	err = s.Inspect(ctx, func(r *FullReader) error {
		list, err := s.watchlists.Of(r.Queries, block)
		if err == nil {
			watches = list.ByMeaning()
		}
		return err
	})
	s.writing.Unlock()
	if err != nil {
		return nil, err
	}
	return watches, lists.Each(watches, func(w *echoes.Watch) error {
		if w.Lookout != nil && w.Lookout.Model == embedder.ID() {
			return nil
		}
		return s.Inspect(ctx, func(r *FullReader) error { return s.postLookout(ctx, r, w, embedder) })
	})
}

func (s *System) postLookout(ctx context.Context, r *FullReader, w *echoes.Watch, embedder Embedder) error {
	q, err := s.NewEchoSearch(ctx, r.Queries, w, embedder)
	if err != nil {
		return err
	}
	l := &echoes.Lookout{Model: q.Model}
	if w.Message != nil {
		l.Sources = append(l.Sources, w.Message)
	}
	for _, d := range q.Ties {
		if d.Echo != "" || d.SourceKind != memory.MessageKind {
			continue
		}
		found, err := r.FindMessages(string(d.SourceID))
		if err != nil {
			return err
		}
		if len(found) > 0 {
			l.Sources = append(l.Sources, &found[0])
		}
	}
	if err := q.ReadExchanges(); err != nil {
		return err
	}
	l.Gauge, _ = q.Gauge()
	w.Lookout = l
	return nil
}
