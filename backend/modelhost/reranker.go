package modelhost

import (
	"context"
	"time"

	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/models"
)

// Score has the cross-encoder say how well each passage answers a query, as a logit: about -11 if it is unrelated, and above 0 if it does.
func (h *Host) Score(ctx context.Context, query string, passages []string) (logits []float32, err error) {
	entry, store := models.DefaultReranker(), h.ModelStore()
	if !store.Installed(entry) {
		return nil, memory.Errorf(memory.Unavailable, "The reranker is not installed.").WithHint("Run `%s`.", entry.PullCommand())
	}
	load := func() (*llm.Reranker, error) { return llm.LoadReranker(store.Path(entry)) }
	err = h.reranking.use(entry.Name, h.UnloadAfter, load, func(model *llm.Reranker) error {
		logits, err = model.Score(ctx, query, passages)
		return err
	})
	return logits, err
}

const downloadWait = 30 * time.Second

// FetchReranker downloads it for the first thorough recall, where the embedder may be downloaded unasked too.
func (h *Host) FetchReranker(ctx context.Context) error {
	entry := models.DefaultReranker()
	if h.ModelStore().Installed(entry) || h.Offline || !h.Catalog().Enabled(settings.Download) {
		return nil
	}
	last := h.downloads.last(entry)
	if last.err != nil && h.Clock().Sub(last.ended) < pullRetryAfter {
		return last.err
	}
	if err := h.startDownload(entry, false); err != nil {
		return err
	}
	select {
	case <-h.downloads.last(entry).done:
		return h.downloads.last(entry).err
	case <-time.After(downloadWait):
	case <-ctx.Done():
	}
	return memory.Errorf(memory.Unavailable, "The reranker is still being downloaded.").
		WithHint("`cairn model list` shows when it has come.")
}
