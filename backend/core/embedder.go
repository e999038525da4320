package core

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/index"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	// loadWait is how long a call waits for an embedder that is being loaded, before it goes on by words alone.
	loadWait = 3 * time.Second
	// queryWait bounds one embedding on the recall path.
	queryWait = 2 * time.Second
	// earlyWait is how long a recall spends on passages that have no vector yet.
	earlyWait = 250 * time.Millisecond
)

// EmbedJob counts the attempts at an item, so that one which ends the process is not tried for ever.
const EmbedJob = "embed"

// An Embedder turns texts into unit vectors.
type Embedder interface {
	// ID differs between any two models whose vectors do not compare.
	ID() string
	EmbedQuery(ctx context.Context, text string) ([]float32, error)
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	Close() error
}

func loadEmbedder(path string) (Embedder, error) {
	embedder, err := llm.LoadEmbedder(path)
	if err != nil {
		return nil, err
	}
	return embedder, nil
}

// embedding is the state that the embedding worker shares with callers.
type embedding struct {
	mu      sync.Mutex
	current Embedder
	status  wire.EmbedderStatus
	// loaded is open while the state is EmbedderLoading.
	loaded chan struct{}
	// installed is set while the only thing missing is the model's file, and says whether it has come.
	installed func() bool

	// traced says that no search for echoes is waiting.
	traced atomic.Bool
}

func (em *embedding) state() (Embedder, wire.EmbedderStatus, <-chan struct{}) {
	em.mu.Lock()
	defer em.mu.Unlock()
	return em.current, em.status, em.loaded
}

// AwaitEmbedder returns the embedder or nil, after a short wait for one that is being loaded or has
// just been installed. It never waits for a download.
func (s *Store) AwaitEmbedder(ctx context.Context) Embedder {
	em := &s.embedding
	em.mu.Lock()
	came := em.installed != nil && em.installed()
	if came {
		em.installed, em.status, em.loaded = nil, wire.EmbedderStatus{State: wire.EmbedderLoading}, make(chan struct{})
	}
	em.mu.Unlock()
	if came {
		s.WakeWorkers()
	}
	current, status, loaded := em.state()
	if status.State != wire.EmbedderLoading {
		return current
	}
	select {
	case <-loaded:
	case <-ctx.Done():
	case <-time.After(loadWait):
	}
	return s.LoadedEmbedder()
}

// SetEmbedder replaces the embedder, and closes the one before it: never two models at once.
func (s *System) SetEmbedder(next Embedder, status wire.EmbedderStatus) {
	em := &s.embedding
	em.mu.Lock()
	previous, before := em.current, em.status
	em.current, em.status, em.installed = next, status, nil
	em.traced.Store(false)
	switch was, is := before.State == wire.EmbedderLoading, status.State == wire.EmbedderLoading; {
	case was && !is:
		close(em.loaded)
	case is && !was:
		em.loaded = make(chan struct{})
	}
	em.mu.Unlock()
	if previous != nil {
		_ = previous.Close()
	}
	if status.State != before.State {
		s.Log.Info("embedder", "state", status.State, "reason", status.Reason)
	}
	if status != before && status.State == wire.EmbedderDownloading && before.State == status.State {
		s.AnnounceProgress()
	} else if status != before {
		s.AnnounceChange()
	}
}

// EmbedQuery returns the vector and its model, or neither: a failing model lowers quality and stops nothing.
func (s *Store) EmbedQuery(ctx context.Context, embedder Embedder, text string) (memory.Vector, string) {
	if embedder == nil {
		return memory.Vector{}, ""
	}
	return s.embedAtOnce(ctx, embedder.ID(), embedder.EmbedQuery, text)
}

// EmbedPassage is EmbedQuery for a text whose vector will be stored. Some models embed the two differently.
func (s *Store) EmbedPassage(ctx context.Context, embedder Embedder, text string) (memory.Vector, string) {
	text = index.Prose(text)
	if model, ok := embedder.(*llm.Embedder); ok {
		return s.embedAtOnce(ctx, model.ID(), model.EmbedPassage, text)
	}
	return s.EmbedQuery(ctx, embedder, text)
}

func (s *Store) embedAtOnce(
	ctx context.Context, model string, embed func(context.Context, string) ([]float32, error), text string,
) (memory.Vector, string) {
	ctx, cancel := context.WithTimeout(ctx, queryWait)
	defer cancel()
	values, err := embed(ctx, text)
	if err != nil {
		s.Log.Warn("cannot embed a query", "error", err)
		return memory.Vector{}, ""
	}
	return index.Quantise(values), model
}

// EmbedderState says whether search by meaning works.
func (s *Store) EmbedderState() wire.EmbedderStatus {
	_, status, _ := s.embedding.state()
	return status
}

// LoadedEmbedder waits for nothing, and returns nil when there is none.
func (s *Store) LoadedEmbedder() Embedder {
	current, _, _ := s.embedding.state()
	return current
}

// ExpectEmbedder is for when only the model's file is missing. A call that finds it installed then waits for the load.
func (s *System) ExpectEmbedder(installed func() bool) {
	s.embedding.mu.Lock()
	defer s.embedding.mu.Unlock()
	s.embedding.installed = installed
}

// A Pending is an item that needs a vector. The lack of one is the durable queue.
type Pending struct {
	Block memory.ID
	Item  *index.Item
}

// SaveVectors keeps the vectors of each item that still has the text that was embedded.
func (s *Store) SaveVectors(ctx context.Context, model string, batch []Pending, vectors [][]memory.Vector) error {
	s.lockWrites()
	defer s.writing.Unlock()
	var kept []int
	err := s.vault.Write(ctx, func(tx *vault.Tx) error {
		byBlock := map[memory.ID][]memory.ID{}
		for i, p := range batch {
			err := tx.FinishJob(EmbedJob, string(p.Item.ID))
			if err == nil && s.stillShows(p) {
				byBlock[p.Block] = append(byBlock[p.Block], p.Item.ID)
				kept, err = append(kept, i), tx.PutVectors(p.Block, p.Item.ID, model, vectors[i]...)
			}
			if err != nil {
				return err
			}
		}
		return tx.NoteIndexed(byBlock)
	})
	if err != nil {
		return err
	}
	s.quiet.Reset(imageSettle)
	for _, i := range kept {
		s.blockIndex(batch[i].Block).Index.SetVectors(batch[i].Item.ID, model, vectors[i]...)
	}
	return nil
}

func (s *Store) stillShows(p Pending) bool {
	now := s.blockIndex(p.Block).Index.Get(p.Item.ID)
	return now != nil && now.Text == p.Item.Text
}

// EmbedNow gives m its vector, unless it is long enough to need several, and returns its index and a query that holds the vector.
func (s *Store) EmbedNow(ctx context.Context, m *memory.Memory) (*index.Index, index.Query) {
	embedder := s.AwaitEmbedder(ctx)
	held, err := s.searchableIndex(ctx, m.BlockID, embedder)
	if err != nil {
		return nil, index.Query{}
	}
	if held.Index.Get(m.ID) == nil {
		// It was sealed as it was stored.
		return nil, index.Query{}
	}
	vector, model := s.EmbedPassage(ctx, embedder, m.Text)
	if item := held.Index.Get(m.ID); vector.Values != nil && item != nil && item.Text == m.Text && len(item.Passages()) == 1 {
		if err := s.SaveVectors(ctx, model, []Pending{{m.BlockID, item}}, [][]memory.Vector{{vector}}); err != nil {
			s.Log.Warn("cannot save a vector", "error", err)
		}
	}
	return held.Index, index.Query{Vector: vector, Model: model}
}

// EmbedEarly returns, by text, the vectors of passages that a question needs before their turn. It leaves those that it has no time for.
func (s *Store) EmbedEarly(ctx context.Context, embedder Embedder, texts []string) map[string]memory.Vector {
	early := map[string]memory.Vector{}
	for began := time.Now(); len(texts) > 0 && time.Since(began) < earlyWait; texts = texts[1:] {
		vector, model := s.EmbedPassage(ctx, embedder, texts[0])
		if model == "" {
			break
		}
		early[texts[0]] = vector
	}
	return early
}
