package modelhost

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/language"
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

func (h *Host) embedderUnavailable(format string, args ...any) {
	h.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderUnavailable, Reason: fmt.Sprintf(format, args...)})
}

// refreshEmbedder makes the loaded model the one that the settings and the file on disk now name.
func (h *Host) refreshEmbedder(ctx context.Context) {
	path := h.Catalog().Value(settings.Embedder)
	switch model, listed := settings.CatalogueEmbedder(path); {
	case path == settings.Off:
		h.tried = ""
		const reason = "It is turned off. `cairn config embedder default` turns it on."
		h.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderOff, Reason: reason})
		return
	case listed:
		store := h.ModelStore()
		if path = store.Path(model); !store.Installed(model) && !h.pull(ctx, model) {
			h.tried = ""
			h.ExpectEmbedder(func() bool { return store.Installed(model) })
			return
		}
	}
	file, err := os.Stat(path)
	if err != nil {
		h.tried = ""
		h.embedderUnavailable("The model file cannot be read: %v. Put it back, or run `cairn config embedder default`.", err)
		return
	}
	stamp := fmt.Sprint(path, file.Size(), file.ModTime().UnixNano())
	if stamp != h.tried || !h.retryLoad.IsZero() && h.Clock().After(h.retryLoad) {
		h.tried, h.retryLoad = stamp, time.Time{}
		h.load(ctx, path, stamp)
	}
}

// pull follows the download of the embedder, which it starts if it may, and reports whether the model has come.
func (h *Host) pull(ctx context.Context, model models.Model) bool {
	d := h.downloads.last(model)
	allowed := !h.Offline && h.Catalog().Enabled(settings.Download)
	if due := d.err == nil || !d.cancelled() && h.Clock().After(d.ended.Add(pullRetryAfter)); allowed && due {
		if h.startDownload(model, false) != nil {
			return false
		}
	}
	chosen := h.Catalog().Value(settings.Embedder)
	for d = h.downloads.last(model); d.running(); d = h.downloads.last(model) {
		size := model.DownloadBytes()
		status := wire.EmbedderStatus{State: wire.EmbedderDownloading, Model: model.Name, Done: size, Total: size}
		if d.progress.Stage == llm.Downloading {
			status.Done = d.progress.Done
		}
		h.SetEmbedder(nil, status)
		select {
		case <-ctx.Done():
			return false
		case <-d.done:
		case <-time.After(progressEvery):
		}
		if h.Catalog().Value(settings.Embedder) != chosen {
			h.WakeWorkers()
			return false
		}
	}
	switch {
	case h.ModelStore().Installed(model):
		return true
	case d.cancelled():
		h.embedderUnavailable("The model's download was stopped. Run `%s` to finish it.", model.PullCommand())
	case d.err != nil:
		h.embedderUnavailable("%v", d.err)
	case h.ModelStore().CutOff(model):
		h.embedderUnavailable("The model's file is cut off or damaged. Run `%s` to fetch it again.", model.PullCommand())
	default:
		h.embedderUnavailable("The model is not installed, and downloading it unasked is turned off. Run `%s`.", model.PullCommand())
	}
	return false
}

// load counts its attempt first, because a fault in llama.cpp ends the process.
func (h *Host) load(ctx context.Context, path, stamp string) {
	h.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderLoading})
	// A full disk must not keep the model from loading, so these writes may fail.
	_ = h.Bookkeep(ctx, func(books *core.Ledger) error {
		jobs, err := books.Jobs(loadJob)
		if err != nil {
			return err
		}
		if job := jobs[stamp]; job.Attempts >= core.MaxAttempts {
			if due := job.UpdatedAt.Add(loadRetryAfter << min(job.Attempts-core.MaxAttempts, maxLoadDoublings)); due.After(books.Now()) {
				h.retryLoad = due
				return nil
			}
		}
		return books.CountAttempt(loadJob, stamp, 1)
	})
	if !h.retryLoad.IsZero() {
		h.embedderUnavailable("The service ended more than once while loading %s, so it is set aside for a while. "+
			"`cairn model pull` checks the file.", path)
		return
	}
	embedder, err := h.LoadEmbedder(path)
	if err != nil {
		h.embedderUnavailable("%v", err)
	} else {
		h.SetEmbedder(embedder, wire.EmbedderStatus{State: wire.EmbedderReady, Model: embedder.ID()})
	}
	_ = h.Bookkeep(context.WithoutCancel(ctx), func(books *core.Ledger) error { return books.ClearJobs(loadJob) })
}

const (
	languageSample = 200
	// The multilingual embedder is slower, larger and weaker in English, so a few foreign texts do not call for it.
	leastForeignTexts   = 5
	leastForeignPercent = 20
)

// languageCount is the last sample's result, which stands until the vault's size has changed by a twentieth.
type languageCount struct {
	mu               sync.Mutex
	items            int
	english, foreign int
}

// SuggestEmbedder returns nil unless the embedder reads English alone and a fair share of the text is not English.
func (h *Host) SuggestEmbedder(ctx context.Context, c *access.Catalog, items int) (*wire.ModelSuggestion, error) {
	if m, listed := settings.CatalogueEmbedder(c.Value(settings.Embedder)); !listed || m.Multilingual {
		return nil, nil
	}
	count := &h.languages
	count.mu.Lock()
	defer count.mu.Unlock()
	if 20*max(items-count.items, count.items-items) > count.items {
		err := h.Inspect(ctx, func(r *core.FullReader) error {
			texts, err := r.SampleTexts(languageSample)
			guesses := map[language.Guess]int{}
			for _, text := range texts {
				guesses[language.Of(text)]++
			}
			count.english, count.foreign = guesses[language.English], guesses[language.Other]
			return err
		})
		if err != nil {
			return nil, err
		}
		count.items = items
	}
	percent := 100 * count.foreign / max(1, count.foreign+count.english)
	if count.foreign < leastForeignTexts || percent < leastForeignPercent {
		return nil, nil
	}
	return &wire.ModelSuggestion{
		Model:  models.MultilingualEmbedder().Name,
		Reason: fmt.Sprintf("About %d%% of your text is not in English, and the embedder in use reads only English.", (percent+5)/10*10),
	}, nil
}
