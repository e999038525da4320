package search

import (
	"context"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/recall"
)

const (
	rerankWait    = 10 * time.Second
	questionReach = 600
)

// rerank has the cross-encoder order the best hits. Without one it leaves them, and says why.
func (s *Service) rerank(ctx context.Context, text string, hits []*recall.Hit, q *recall.Query) error {
	if err := s.models.FetchReranker(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, rerankWait)
	defer cancel()
	text = recall.Ends(text, questionReach)
	logits, err := s.models.Score(ctx, text, recall.ToRerank(text, hits))
	if err == nil {
		recall.Rerank(hits, logits, q)
	}
	return err
}

// hypothesise adds to a query what an answer might look like (HyDE), if a local model has passed its self-test at summarising.
// The guess is only searched with, and never shown.
func (s *Service) hypothesise(ctx context.Context, c *access.Catalog, text string, embedder core.Embedder, q *recall.Query) error {
	choice := s.models.LocalModel(c)
	if fit, _ := modelhost.Fitness(c, choice); choice.Key == "" || !fit.Summarises {
		return nil
	}
	guess, err := s.models.Guess(ctx, choice, recall.Ends(text, questionReach))
	if err != nil {
		return err
	}
	var vector memory.Vector
	if q.Model != "" {
		vector, _ = s.EmbedPassage(ctx, embedder, guess)
	}
	q.Suppose(index.Terms(guess), vector)
	return nil
}
