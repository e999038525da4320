package service

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const largeShelf = 10_000

// A shelf is what recall keeps in RAM for one Block. Loading it does not hold up writes: they wait
// in a backlog, and replaying one that the load already saw changes nothing.
type shelf struct {
	block    memory.ID
	index    *index.Index
	standing atomic.Pointer[standing]
	topics   atomic.Pointer[[]recall.Topic]
	// model names the embedder whose stored vectors have been read into the index.
	model atomic.Pointer[string]

	loading sync.Mutex
	loaded  atomic.Bool

	mu        sync.Mutex
	recording bool
	backlog   []func(*shelf)
}

// standing is the part of a Block that is in every context.
type standing struct {
	core      []memory.Memory
	summary   memory.Summary
	conflicts []memory.Conflict
	disputed  map[memory.ID]bool
}

func (tx *fullReader) readStanding(block memory.ID) (*standing, error) {
	core, err := tx.Core(block)
	if err != nil {
		return nil, err
	}
	summary, summaryErr := tx.Summary(block, "")
	conflicts, err := tx.OpenConflicts(block)
	disputed := map[memory.ID]bool{}
	for _, c := range conflicts {
		disputed[c.Earlier], disputed[c.Later] = true, true
	}
	return &standing{core, summary, conflicts, disputed}, firstError(summaryErr, err)
}

// readTopics is too slow for every write, so recall itself checks that their sources are unchanged.
func (tx *fullReader) readTopics(block memory.ID) (topics []recall.Topic, err error) {
	summaries, err := tx.Topics(block)
	for i := 0; i < len(summaries) && err == nil; i++ {
		var derivations []memory.Derivation
		derivations, err = tx.Sources(summaries[i].ID)
		sources := make([]memory.ID, len(derivations))
		for j, d := range derivations {
			sources[j] = d.SourceID
		}
		topics = append(topics, recall.NewTopic(summaries[i], sources))
	}
	return topics, err
}

func (s *Service) shelf(block memory.ID) *shelf {
	found, ok := s.shelves.Load(block)
	if !ok {
		found, _ = s.shelves.LoadOrStore(block, &shelf{block: block, index: index.New()})
	}
	return found.(*shelf)
}

// startEmpty is for a new Block, which has nothing to load.
func (sh *shelf) startEmpty() {
	sh.standing.Store(&standing{})
	sh.topics.Store(new([]recall.Topic))
	sh.loaded.Store(true)
}

// apply makes committed changes visible. A shelf that has not started loading will find them in the vault.
func (sh *shelf) apply(updates []func(*shelf)) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.recording {
		sh.backlog = append(sh.backlog, updates...)
	} else if sh.loaded.Load() {
		sh.run(updates)
	}
}

func (sh *shelf) run(updates []func(*shelf)) {
	for _, update := range updates {
		update(sh)
	}
}

// loadedShelf returns the Block's shelf with its words indexed.
func (s *Service) loadedShelf(ctx context.Context, block memory.ID) (*shelf, error) {
	sh := s.shelf(block)
	if sh.loaded.Load() {
		return sh, nil
	}
	sh.loading.Lock()
	defer sh.loading.Unlock()
	if sh.loaded.Load() {
		return sh, nil
	}
	sh.mu.Lock()
	sh.recording = true
	sh.mu.Unlock()
	// A caller that gives up must not undo the load for the next one.
	err := s.loadShelf(context.WithoutCancel(ctx), sh)
	if items, _ := sh.index.Len(); items > largeShelf {
		// Reading it left garbage that an idle service would otherwise hold for minutes.
		go debug.FreeOSMemory()
	}

	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.run(sh.backlog)
	sh.backlog, sh.recording = nil, err != nil
	sh.loaded.Store(err == nil)
	return sh, err
}

func indexed(c *memory.Conversation) *index.Conversation {
	return &index.Conversation{ID: c.ID, Key: c.Key, Actor: c.Actor, Project: c.Project, Folder: c.Folder}
}

// searchableShelf is loadedShelf with the vectors that embedder made, if there is one.
func (s *Service) searchableShelf(ctx context.Context, block memory.ID, embedder Embedder) (*shelf, error) {
	sh, err := s.loadedShelf(ctx, block)
	if err != nil || embedder == nil || sh.usesModel(embedder.ID()) {
		return sh, err
	}
	// Under the write lock, so that no vector is read for a text that is being edited.
	s.lockWrites()
	defer s.writing.Unlock()
	model := embedder.ID()
	if sh.usesModel(model) {
		return sh, nil
	}
	sh.index.UseModel(model)
	err = s.inspect(ctx, func(tx *fullReader) error {
		return tx.EachVector(block, model, func(item memory.ID, vectors []memory.Vector) { sh.index.SetVectors(item, model, vectors...) })
	})
	if err == nil {
		sh.model.Store(&model)
	}
	return sh, err
}

func (sh *shelf) usesModel(model string) bool {
	current := sh.model.Load()
	return current != nil && *current == model
}

// loadShelves readies every Block before it is asked for: the inbox last, since no client waits for it.
func (s *Service) loadShelves(ctx context.Context) {
	for _, inbox := range []bool{false, true} {
		for _, b := range s.currentCatalog().liveBlocks() {
			if b.IsInbox() != inbox {
				continue
			}
			if _, err := s.loadedShelf(ctx, b.ID); err != nil && ctx.Err() == nil {
				s.opts.Log.Error("cannot index a Block", "block", b.ID, "error", err)
			}
		}
	}
}

func errStopping() error {
	return memory.Errorf(memory.Unavailable, "The service is stopping.").WithHint("Try again: the next call starts it.")
}

// indexOf returns a Block's index with its words loaded and, if there is an embedder, the vectors that it made.
func (s *Service) indexOf(ctx context.Context, block memory.ID, embedder Embedder) (*index.Index, error) {
	sh, err := s.searchableShelf(ctx, block, embedder)
	return sh.index, err
}

// indexSoFar waits for nothing, and says whether the index is whole.
func (s *Service) indexSoFar(block memory.ID) (ix *index.Index, whole bool) {
	sh := s.shelf(block)
	return sh.index, sh.loaded.Load()
}

// inCore reports whether a memory of a Block whose index is whole is in its core.
func (s *Service) inCore(block, id memory.ID) bool {
	return slices.ContainsFunc(s.shelf(block).standing.Load().core, func(m memory.Memory) bool { return m.ID == id })
}
