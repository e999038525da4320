package service

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"cairn/backend/index"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	// loadWait is how long a call waits for an embedder that is being loaded, before it goes on by words alone.
	loadWait = 3 * time.Second
	// queryWait bounds one embedding on the recall path.
	queryWait = 2 * time.Second
	// pullRetryAfter spaces out the attempts at a download that failed.
	pullRetryAfter = 10 * time.Minute
	// loadRetryAfter doubles with each load that ends the process. It starts low, since a plain kill looks the same.
	loadRetryAfter   = 5 * time.Second
	maxLoadDoublings = 12

	loadJob     = "load-model"
	maxAttempts = 2
)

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

// The states of the embedder.
const (
	EmbedderLoading     = "loading"
	EmbedderDownloading = "downloading"
	EmbedderReady       = "ready"
	EmbedderUnavailable = "unavailable"
	EmbedderOff         = "off"
)

// EmbedderStatus says whether search by meaning works, and if not, why.
type EmbedderStatus struct {
	State  string `json:"state" enum:"loading,downloading,ready,unavailable,off"`
	Model  string `json:"model,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Done and Total are the bytes of a download.
	Done  int64 `json:"done,omitempty"`
	Total int64 `json:"total,omitempty"`
}

// embedding is the state that the embedding worker shares with callers.
type embedding struct {
	mu      sync.Mutex
	current Embedder
	status  EmbedderStatus
	// loaded is open while the state is EmbedderLoading.
	loaded chan struct{}
	// installed is set while the only thing missing is the model's file, and says whether it has come.
	installed func() bool

	// traced says that no search for echoes is waiting.
	traced atomic.Bool
}

func newEmbedding() embedding {
	return embedding{
		status: EmbedderStatus{State: EmbedderLoading}, loaded: make(chan struct{}),
	}
}

func (em *embedding) state() (Embedder, EmbedderStatus, <-chan struct{}) {
	em.mu.Lock()
	defer em.mu.Unlock()
	return em.current, em.status, em.loaded
}

// awaitEmbedder returns the embedder or nil, after a short wait for one that is being loaded or has
// just been installed. It never waits for a download.
func (s *Service) awaitEmbedder(ctx context.Context) Embedder {
	em := &s.embedding
	em.mu.Lock()
	came := em.installed != nil && em.installed()
	if came {
		em.installed, em.status, em.loaded = nil, EmbedderStatus{State: EmbedderLoading}, make(chan struct{})
	}
	em.mu.Unlock()
	if came {
		s.wakeWorkers()
	}
	current, status, loaded := em.state()
	if status.State != EmbedderLoading {
		return current
	}
	select {
	case <-loaded:
	case <-ctx.Done():
	case <-time.After(loadWait):
	}
	return s.loadedEmbedder()
}

// setEmbedder replaces the embedder, and closes the one before it: never two models at once.
func (s *Service) setEmbedder(next Embedder, status EmbedderStatus) {
	em := &s.embedding
	em.mu.Lock()
	previous, before := em.current, em.status
	em.current, em.status, em.installed = next, status, nil
	em.traced.Store(false)
	switch was, is := before.State == EmbedderLoading, status.State == EmbedderLoading; {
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
		s.opts.Log.Info("embedder", "state", status.State, "reason", status.Reason)
	}
	if status != before {
		s.announceChange()
	}
}

func (s *Service) embedderUnavailable(format string, args ...any) {
	s.setEmbedder(nil, EmbedderStatus{State: EmbedderUnavailable, Reason: fmt.Sprintf(format, args...)})
}

// embedQuery returns the vector and its model, or neither: a failing model lowers quality and stops nothing.
func (s *Service) embedQuery(ctx context.Context, embedder Embedder, text string) (memory.Vector, string) {
	if embedder == nil {
		return memory.Vector{}, ""
	}
	return s.embedAtOnce(ctx, embedder.ID(), embedder.EmbedQuery, text)
}

// embedPassage is embedQuery for a text whose vector will be stored. Some models embed the two differently.
func (s *Service) embedPassage(ctx context.Context, embedder Embedder, text string) (memory.Vector, string) {
	if model, ok := embedder.(*llm.Embedder); ok {
		return s.embedAtOnce(ctx, model.ID(), model.EmbedPassage, text)
	}
	return s.embedQuery(ctx, embedder, text)
}

func (s *Service) embedAtOnce(ctx context.Context, model string, embed func(context.Context, string) ([]float32, error), text string) (memory.Vector, string) {
	ctx, cancel := context.WithTimeout(ctx, queryWait)
	defer cancel()
	values, err := embed(ctx, text)
	if err != nil {
		s.opts.Log.Warn("cannot embed a query", "error", err)
		return memory.Vector{}, ""
	}
	return index.Quantise(values), model
}

// catalogueEmbedder returns the entry that a value of the embedder setting names, if it names one.
func catalogueEmbedder(setting string) (models.Model, bool) {
	if setting == embedderDefault {
		return models.DefaultEmbedder(), true
	}
	m, ok := models.Find(setting)
	return m, ok && m.Kind == models.Embedder
}

// refreshEmbedder makes the loaded model the one that the settings and the file on disk now name.
func (s *Service) refreshEmbedder(ctx context.Context) {
	em := &s.loads
	path := s.currentCatalog().text(embedderSetting)
	switch model, listed := catalogueEmbedder(path); {
	case path == switchedOff:
		em.tried = ""
		s.setEmbedder(nil, EmbedderStatus{State: EmbedderOff, Reason: "It is turned off. `cairn config embedder default` turns it on."})
		return
	case listed:
		store := s.modelStore()
		if path = store.Path(model); !store.Installed(model) && !s.pull(ctx, model) {
			em.tried = ""
			s.expectEmbedder(func() bool { return store.Installed(model) })
			return
		}
	}
	file, err := os.Stat(path)
	if err != nil {
		em.tried = ""
		s.embedderUnavailable("The model file cannot be read: %v. Put it back, or run `cairn config embedder default`.", err)
		return
	}
	stamp := fmt.Sprint(path, file.Size(), file.ModTime().UnixNano())
	if stamp != em.tried || !em.retryLoad.IsZero() && s.opts.Clock().After(em.retryLoad) {
		em.tried, em.retryLoad = stamp, time.Time{}
		s.load(ctx, path, stamp)
	}
}

// pull follows the download of the embedder, which it starts if it may, and reports whether the model has come.
func (s *Service) pull(ctx context.Context, model models.Model) bool {
	d := s.downloads.last(model)
	allowed := !s.opts.Offline && s.currentCatalog().enabled(downloadSetting)
	if due := d.err == nil || !d.cancelled() && s.opts.Clock().After(d.ended.Add(pullRetryAfter)); allowed && due {
		if s.startDownload(model, false) != nil {
			return false
		}
	}
	chosen := s.currentCatalog().text(embedderSetting)
	for d = s.downloads.last(model); d.running(); d = s.downloads.last(model) {
		status := EmbedderStatus{State: EmbedderDownloading, Model: model.Name, Done: model.DownloadBytes(), Total: model.DownloadBytes()}
		if d.progress.Stage == llm.Downloading {
			status.Done = d.progress.Done
		}
		s.setEmbedder(nil, status)
		select {
		case <-ctx.Done():
			return false
		case <-d.done:
		case <-time.After(progressEvery):
		}
		if s.currentCatalog().text(embedderSetting) != chosen {
			s.wakeWorkers()
			return false
		}
	}
	switch {
	case s.modelStore().Installed(model):
		return true
	case d.cancelled():
		s.embedderUnavailable("The model's download was stopped. Run `%s` to finish it.", model.PullCommand())
	case d.err != nil:
		s.embedderUnavailable("%v", d.err)
	case s.modelStore().CutOff(model):
		s.embedderUnavailable("The model's file is cut off or damaged. Run `%s` to fetch it again.", model.PullCommand())
	default:
		s.embedderUnavailable("The model is not installed, and downloading it unasked is turned off. Run `%s`.", model.PullCommand())
	}
	return false
}

// load counts its attempt first, because a fault in llama.cpp ends the process.
func (s *Service) load(ctx context.Context, path, stamp string) {
	s.setEmbedder(nil, EmbedderStatus{State: EmbedderLoading})
	// A full disk must not keep the model from loading, so these writes may fail.
	_ = s.bookkeep(ctx, func(tx *ledger) error {
		jobs, err := tx.Jobs(loadJob)
		if job := jobs[stamp]; job.Attempts >= maxAttempts {
			if due := job.UpdatedAt.Add(loadRetryAfter << min(job.Attempts-maxAttempts, maxLoadDoublings)); due.After(tx.Now()) {
				s.loads.retryLoad = due
				return nil
			}
		}
		return firstError(err, tx.CountAttempt(loadJob, stamp, 1))
	})
	if !s.loads.retryLoad.IsZero() {
		s.embedderUnavailable("The service ended more than once while loading %s, so it is set aside for a while. `cairn model pull` checks the file.", path)
		return
	}
	embedder, err := s.opts.LoadEmbedder(path)
	if err != nil {
		s.embedderUnavailable("%v", err)
	} else {
		s.setEmbedder(embedder, EmbedderStatus{State: EmbedderReady, Model: embedder.ID()})
	}
	_ = s.bookkeep(context.WithoutCancel(ctx), func(tx *ledger) error { return tx.ClearJobs(loadJob) })
}

// embedderState says whether search by meaning works.
func (s *Service) embedderState() EmbedderStatus {
	_, status, _ := s.embedding.state()
	return status
}

// loadedEmbedder waits for nothing, and returns nil when there is none.
func (s *Service) loadedEmbedder() Embedder {
	current, _, _ := s.embedding.state()
	return current
}

// expectEmbedder is for when only the model's file is missing. A call that finds it installed then waits for the load.
func (s *Service) expectEmbedder(installed func() bool) {
	s.embedding.mu.Lock()
	defer s.embedding.mu.Unlock()
	s.embedding.installed = installed
}

// A worker is how others wake a goroutine that works in the background, or wait for it.
type worker struct {
	woken    chan struct{}
	catchUps chan chan error
}

func newWorker() worker { return worker{make(chan struct{}, 1), make(chan chan error)} }

// wake never waits.
func (w worker) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// embedderLoads is what the embedding worker has tried.
type embedderLoads struct {
	worker
	tried     string
	retryLoad time.Time
}
