package service

import (
	"context"
	"slices"

	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// A traceJob looks for a record's echoes as well as it can. A meaningJob waits for an embedder.
	traceJob   = "trace"
	meaningJob = "trace by meaning"
)

func (e *edit) queueTrace(kind string, id memory.ID) error {
	e.whenCommitted = append(e.whenCommitted, func() { e.service.embedding.traced.Store(false) })
	return e.Enqueue(memory.Job{Kind: kind, Subject: string(id)})
}

// traceNext runs some of the searches for echoes that are waiting, and reports whether there were any.
func (s *Service) traceNext(ctx context.Context) (worked bool, err error) {
	em := &s.embedding
	embedder, status, _ := em.state()
	if status.State == EmbedderLoading || em.traced.Swap(true) {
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
	err = s.inspect(ctx, func(tx *fullReader) (err error) {
		jobs, err = tx.FirstJobs(kinds, 2*maxAttempts, mostWeighedAtOnce/4)
		return err
	})
	if err != nil || len(jobs) == 0 {
		return false, err
	}
	if err := s.loadVectors(ctx, embedder); err != nil {
		return false, err
	}
	return true, s.runTraces(ctx, jobs, embedder)
}

func (s *Service) runTraces(ctx context.Context, jobs []memory.Job, embedder Embedder) error {
	// A fault in the model ends the process, so the attempt is counted first. What fails twice goes by its words.
	spent := slices.ContainsFunc(jobs, func(job memory.Job) bool { return job.Attempts >= maxAttempts })
	err := s.bookkeep(ctx, func(tx *ledger) error {
		return each(jobs, func(job memory.Job) error { return tx.CountAttempt(job.Kind, job.Subject, 1) })
	})
	if err != nil {
		return err
	}
	return s.curate(ctx, func(e *edit) error {
		if !spent {
			e.embedder = embedder
		}
		err := each(jobs, func(job memory.Job) error {
			e.retrace(memory.ID(job.Subject))
			return e.FinishJob(job.Kind, job.Subject)
		})
		if err != nil {
			return err
		}
		if err := e.settle(); err != nil || embedder == nil {
			return err
		}
		// What could not be searched by meaning now, as in a deleted Block, never can.
		return each(jobs, func(job memory.Job) error { return e.FinishJob(meaningJob, job.Subject) })
	})
}

// loadVectors readies every Block for a search by meaning. It takes the write lock.
func (s *Service) loadVectors(ctx context.Context, embedder Embedder) error {
	for _, b := range s.currentCatalog().liveBlocks() {
		if _, err := s.searchableShelf(ctx, b.ID, embedder); err != nil {
			return err
		}
	}
	return nil
}

// A lookout tells whether a passage that has just been embedded calls for a new search.
type lookout struct {
	model   string
	gauge   *echo.Gauge
	sources []*memory.Message
}

// noticeEchoes queues a search for each watch that one of the items may echo. It comes before their vectors are stored.
func (s *Service) noticeEchoes(ctx context.Context, embedder Embedder, batch []pending, vectors [][]memory.Vector) error {
	var suspected []memory.ID
	watches := map[memory.ID][]*watch{}
	for i, p := range batch {
		block := p.block
		if _, known := watches[block]; !known {
			var err error
			if watches[block], err = s.lookouts(ctx, block, embedder); err != nil {
				return err
			}
		}
		for _, w := range watches[block] {
			if !slices.Contains(suspected, w.id()) && w.suspects(p.item, vectors[i]) {
				suspected = append(suspected, w.id())
			}
		}
	}
	if len(suspected) == 0 {
		return nil
	}
	defer s.embedding.traced.Store(false)
	return s.bookkeep(ctx, func(tx *ledger) error {
		return each(suspected, func(id memory.ID) error { return tx.Enqueue(memory.Job{Kind: meaningJob, Subject: string(id)}) })
	})
}

// lookouts returns those of a Block's watches that go by meaning, each with its lookout.
func (s *Service) lookouts(ctx context.Context, block memory.ID, embedder Embedder) (watches []*watch, err error) {
	s.writing.Lock()
	err = s.inspect(ctx, func(tx *fullReader) error {
		list, err := s.watchlists.of(tx, block)
		if err != nil {
			return err
		}
		for _, w := range list.byRecord {
			if w.Any() && w.meant != nil {
				watches = append(watches, w)
			}
		}
		return nil
	})
	s.writing.Unlock()
	if err != nil {
		return nil, err
	}
	return watches, each(watches, func(w *watch) error {
		if w.lookout != nil && w.lookout.model == embedder.ID() {
			return nil
		}
		return s.inspect(ctx, func(tx *fullReader) error { return s.postLookout(ctx, tx, w, embedder) })
	})
}

func (s *Service) postLookout(ctx context.Context, tx *fullReader, w *watch, embedder Embedder) error {
	q, err := s.newEchoSearch(ctx, tx, w, embedder)
	if err != nil {
		return err
	}
	l := &lookout{model: q.model}
	if w.message != nil {
		l.sources = append(l.sources, w.message)
	}
	for _, d := range q.ties {
		if d.Echo != "" || d.SourceKind != memory.MessageKind {
			continue
		}
		found, err := tx.FindMessages(string(d.SourceID))
		if err != nil {
			return err
		}
		if len(found) > 0 {
			l.sources = append(l.sources, &found[0])
		}
	}
	l.gauge, _ = q.gauge()
	w.lookout = l
	return nil
}

func (w *watch) suspects(item *index.Item, vectors []memory.Vector) bool {
	const nearTurns = 6
	near := func(source *memory.Message) bool {
		after := int(item.Position) - source.Position
		return item.Conversation != nil && item.Conversation.ID == source.ConversationID && after > 0 && after <= nearTurns
	}
	if item.ID == w.id() {
		return false
	}
	later := w.saidLater(item.Role, item.Time)
	return slices.ContainsFunc(w.lookout.sources, near) || !w.local && w.lookout.gauge.Suspects(item, vectors, later || !w.told)
}
