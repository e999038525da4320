// Package service holds Cairn's use cases and its one access check. Every door goes through it.
//
// Each use case takes a Caller and a request, and returns a result. Requests and results are also
// the JSON of the HTTP API.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/power"
	"cairn/backend/tracing"
	"cairn/backend/vault"
)

// Options say how to open a Service.
type Options struct {
	Home home.Dir
	// Models is the model cache.
	Models string
	// Offline stops the embedder from being fetched when it is missing.
	Offline bool
	// Keychain may be nil. A new vault then gets a key file.
	Keychain schema.Keychain
	Log      *slog.Logger
	// Ports may be nil. No port can then be opened.
	Ports Ports
	// keys are set by a Keeper that has unlocked the keyring itself.
	keys *vault.Keys

	// Curator overrides the setting of that name: auto, rules or off.
	Curator string

	// These default to the real ones.
	LoadChat        func(path string) (ChatModel, error)
	OnBattery       func() bool
	UnloadAfter     time.Duration
	HookTimeout     time.Duration
	EndpointSilence time.Duration
	// SyncEvery, if negative, leaves shared Blocks to SyncShares.
	SyncEvery    time.Duration
	Clock        func() time.Time
	LoadEmbedder func(path string) (Embedder, error)
}

// A Service is an open vault with its indexes and background work. It is safe for concurrent use.
type Service struct {
	opts    Options
	vault   *vault.Vault
	started time.Time
	// hazard is what is wrong with where the vault is kept.
	hazard string

	// writing is held from a change's access check until the indexes show it, so that they see changes in order.
	writing    sync.Mutex
	announcing sync.WaitGroup
	catalog    atomic.Pointer[catalog]
	shelves    sync.Map // Block id to *shelf

	watchlists watchlists

	ties        *ties
	chats       sharedChats
	guesser     idleModel[ChatModel]
	embedding   embedding
	loads       embedderLoads
	reranking   idleModel[*llm.Reranker]
	downloads   downloads
	elsewhere   elsewhere
	languages   languageCount
	untouched   lastSearch
	follower    follower
	curation    curation
	accesses    accessBuffer
	briefings   briefings
	changes     changeFeed
	events      eventFeed
	hooks       hookRunners
	roster      roster
	erasing     erasing
	snapshots   snapshotter
	sharing     sharing
	tracer      tracing.Tracer
	subscribers []func(Commit)

	// holds counts the calls that background work is waiting for.
	holds atomic.Int32

	background context.Context
	stop       context.CancelFunc
	stopped    <-chan struct{}
	workers    sync.WaitGroup
}

func (opts Options) withDefaults() Options {
	if opts.Clock == nil {
		opts.Clock = time.Now
	}
	if opts.Log == nil {
		opts.Log = slog.New(slog.DiscardHandler)
	}
	if opts.LoadEmbedder == nil {
		opts.LoadEmbedder = loadEmbedder
	}
	if opts.LoadChat == nil {
		opts.LoadChat = loadChat
	}
	if opts.OnBattery == nil {
		opts.OnBattery = power.OnBattery
	}
	opts.UnloadAfter = cmp.Or(opts.UnloadAfter, unloadAfter)
	opts.EndpointSilence = cmp.Or(opts.EndpointSilence, endpointSilence)
	return opts
}

// Open opens or creates the vault in opts.Home. The caller must make sure that no other process has it open.
func Open(ctx context.Context, opts Options) (*Service, error) {
	opts = opts.withDefaults()
	if err := firstError(checkCuratorMode(opts.Curator), opts.Home.Create()); err != nil {
		return nil, err
	}
	opts.Home.SpendReserve()
	v, err := vault.Open(ctx, string(opts.Home), vault.Options{Keychain: opts.Keychain, Keys: opts.keys, Clock: opts.Clock})
	if err != nil {
		return nil, err
	}
	s := newService(opts, v)
	if err := s.loadCatalog(ctx); err != nil {
		_ = v.Close()
		return nil, err
	}
	if err := s.surveyProjects(ctx); err != nil {
		// A vault on a full disk must still open.
		opts.Log.Warn("cannot record projects", "error", err)
	}
	opts.Home.KeepReserve()
	s.hazard = opts.Home.Hazard()
	s.subscribeAll()
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.background, s.stop, s.stopped = background, stop, background.Done()
	for _, work := range []func(context.Context){s.loadShelves, s.loadTies, s.keepEmbedded, s.keepFollowing, s.keepAccessesSaved, s.keepErasing} {
		s.workers.Go(func() { work(background) })
	}
	s.workers.Go(func() { s.keepCurating(background, s.curation.local) })
	s.workers.Go(func() { s.keepCurating(background, s.curation.remote) })
	s.workers.Go(func() { s.keepSnapshotting(background) })
	s.workers.Go(func() { s.keepSharing(background) })
	s.startHooks(background)
	s.sendTraces(s.currentCatalog().text(tracesSetting))
	return s, nil
}

// newService starts no background work.
func newService(opts Options, v *vault.Vault) *Service {
	s := &Service{opts: opts, vault: v, started: opts.Clock(), ties: newTies(), embedding: newEmbedding(), curation: newCuration()}
	s.erasing.worker, s.loads.worker, s.follower.worker, s.watchlists = newWorker(), newWorker(), newWorker(), watchlists{}
	return s
}

func (s *Service) loadCatalog(ctx context.Context) error {
	var stored schema.Catalog
	err := s.vault.Read(ctx, func(tx *vault.Queries) (err error) {
		stored, err = tx.Catalog()
		return err
	})
	if err != nil {
		return err
	}
	s.catalog.Store(&catalog{stored})
	if len(stored.Blocks) > 0 {
		return nil
	}
	return s.changeAsOwner(ctx, Owner(), func(e *edit) error {
		return e.putBlock(memory.NewBlock(memory.FirstBlock, e.Now()))
	})
}

// Close ends the background work and closes the vault.
func (s *Service) Close() error {
	s.stop()
	s.workers.Wait()
	s.sendTraces("")
	s.downloads.close()
	s.guesser.unload(true)
	s.reranking.unload(true)
	s.lockWrites()
	defer s.writing.Unlock()
	defer s.opts.Home.KeepReserve()
	return s.vault.Close()
}

// holdBackground keeps the embedding and the curator from starting anything new until release is called.
func (s *Service) holdBackground() (release func()) {
	s.holds.Add(1)
	return func() {
		s.holds.Add(-1)
		s.wakeWorkers()
	}
}

// Nothing is the request or result of a use case that has none.
type Nothing struct{}

// A Target names the record that a request is about: by id, short id or name, whichever it has.
type Target struct {
	Ref string `json:"-" path:"ref"`
}

// SetRef lets a door fill in the target from a path.
func (t *Target) SetRef(ref string) { t.Ref = ref }

// orEmpty makes a list encode as [] rather than null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func (s *Service) subscribeAll() {
	s.subscribe(s.hangUpRevoked)
	s.subscribe(s.heedForCuration)
	s.subscribe(func(c Commit) {
		s.loads.wake()
		if c.After != c.Before || c.Erased {
			s.follower.wake()
			s.matchHookRunners()
		}
		if c.Erased {
			s.roster.reset()
			s.erasing.wake()
		}
	})
}

// onHold reports whether background work should wait.
func (s *Service) onHold() bool { return s.holds.Load() > 0 }

// inBackground runs a worker, whose context ends when the vault is about to close.
func (s *Service) inBackground(work func(context.Context)) {
	s.workers.Go(func() { work(s.background) })
}
