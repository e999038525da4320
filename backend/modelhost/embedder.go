package modelhost

import (
	"context"
	"fmt"
	"os"
	"time"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/llm"
	"cairn/backend/settings"
	"cairn/backend/wire"
	"cairn/models"
)

const (
	// pullRetryAfter spaces out the attempts at a download that failed.
	pullRetryAfter = 10 * time.Minute
	// loadRetryAfter doubles with each load that ends the process. It starts low, since a plain kill looks the same.
	loadRetryAfter   = 5 * time.Second
	maxLoadDoublings = 12

	loadJob = "load-model"
)

func (s *Host) embedderUnavailable(format string, args ...any) {
	s.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderUnavailable, Reason: fmt.Sprintf(format, args...)})
}

// refreshEmbedder makes the loaded model the one that the settings and the file on disk now name.
func (s *Host) refreshEmbedder(ctx context.Context) {
	em := &s.loads
	path := s.Catalog().Value(settings.Embedder)
	switch model, listed := settings.CatalogueEmbedder(path); {
	case path == settings.Off:
		em.tried = ""
		s.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderOff, Reason: "It is turned off. `cairn config embedder default` turns it on."})
		return
	case listed:
		store := s.ModelStore()
		if path = store.Path(model); !store.Installed(model) && !s.pull(ctx, model) {
			em.tried = ""
			s.ExpectEmbedder(func() bool { return store.Installed(model) })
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
	if stamp != em.tried || !em.retryLoad.IsZero() && s.Clock().After(em.retryLoad) {
		em.tried, em.retryLoad = stamp, time.Time{}
		s.load(ctx, path, stamp)
	}
}

// pull follows the download of the embedder, which it starts if it may, and reports whether the model has come.
func (s *Host) pull(ctx context.Context, model models.Model) bool {
	d := s.downloads.last(model)
	allowed := !s.Offline && s.Catalog().Enabled(settings.Download)
	if due := d.err == nil || !d.cancelled() && s.Clock().After(d.ended.Add(pullRetryAfter)); allowed && due {
		if s.startDownload(model, false) != nil {
			return false
		}
	}
	chosen := s.Catalog().Value(settings.Embedder)
	for d = s.downloads.last(model); d.running(); d = s.downloads.last(model) {
		status := wire.EmbedderStatus{State: wire.EmbedderDownloading, Model: model.Name, Done: model.DownloadBytes(), Total: model.DownloadBytes()}
		if d.progress.Stage == llm.Downloading {
			status.Done = d.progress.Done
		}
		s.SetEmbedder(nil, status)
		select {
		case <-ctx.Done():
			return false
		case <-d.done:
		case <-time.After(progressEvery):
		}
		if s.Catalog().Value(settings.Embedder) != chosen {
			s.WakeWorkers()
			return false
		}
	}
	switch {
	case s.ModelStore().Installed(model):
		return true
	case d.cancelled():
		s.embedderUnavailable("The model's download was stopped. Run `%s` to finish it.", model.PullCommand())
	case d.err != nil:
		s.embedderUnavailable("%v", d.err)
	case s.ModelStore().CutOff(model):
		s.embedderUnavailable("The model's file is cut off or damaged. Run `%s` to fetch it again.", model.PullCommand())
	default:
		s.embedderUnavailable("The model is not installed, and downloading it unasked is turned off. Run `%s`.", model.PullCommand())
	}
	return false
}

// load counts its attempt first, because a fault in llama.cpp ends the process.
func (s *Host) load(ctx context.Context, path, stamp string) {
	s.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderLoading})
	// A full disk must not keep the model from loading, so these writes may fail.
	_ = s.Bookkeep(ctx, func(books *core.Ledger) error {
		jobs, err := books.Jobs(loadJob)
		if job := jobs[stamp]; job.Attempts >= core.MaxAttempts {
			if due := job.UpdatedAt.Add(loadRetryAfter << min(job.Attempts-core.MaxAttempts, maxLoadDoublings)); due.After(books.Now()) {
				s.loads.retryLoad = due
				return nil
			}
		}
		return lists.FirstError(err, books.CountAttempt(loadJob, stamp, 1))
	})
	if !s.loads.retryLoad.IsZero() {
		s.embedderUnavailable("The service ended more than once while loading %s, so it is set aside for a while. `cairn model pull` checks the file.", path)
		return
	}
	embedder, err := s.LoadEmbedder(path)
	if err != nil {
		s.embedderUnavailable("%v", err)
	} else {
		s.SetEmbedder(embedder, wire.EmbedderStatus{State: wire.EmbedderReady, Model: embedder.ID()})
	}
	_ = s.Bookkeep(context.WithoutCancel(ctx), func(books *core.Ledger) error { return books.ClearJobs(loadJob) })
}

// embedderLoads is what the embedding worker has tried.
type embedderLoads struct {
	core.Worker
	tried     string
	retryLoad time.Time
}
