package service

import (
	"context"

	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

// score has the cross-encoder say how well each passage answers a query, as a logit: about -11 if it is unrelated, and above 0 if it does.
func (s *Service) score(ctx context.Context, query string, passages []string) (logits []float32, err error) {
	entry, store := models.DefaultReranker(), s.modelStore()
	if !store.Installed(entry) {
		return nil, memory.Errorf(memory.Unavailable, "The reranker is not installed.").WithHint("Run `%s`.", entry.PullCommand())
	}
	load := func() (*llm.Reranker, error) { return llm.LoadReranker(store.Path(entry)) }
	err = s.reranking.use(entry.Name, s.opts.UnloadAfter, load, func(model *llm.Reranker) error {
		logits, err = model.Score(ctx, query, passages)
		return err
	})
	return logits, err
}
