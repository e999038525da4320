package service

import (
	"context"
	"time"

	"cairn/backend/index"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/models"
)

const (
	// A thorough recall does without a model that takes longer than this.
	hypothesisWait   = 20 * time.Second
	rerankWait       = 10 * time.Second
	downloadWait     = 30 * time.Second
	hypothesisTokens = 40
	questionReach    = 600
)

// rerank has the cross-encoder order the best hits. Without one it leaves them, and says why.
func (s *Service) rerank(ctx context.Context, text string, hits []*recall.Hit, q *recall.Query) error {
	if err := s.fetchReranker(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, rerankWait)
	defer cancel()
	text = recall.Ends(text, questionReach)
	logits, err := s.score(ctx, text, recall.ToRerank(text, hits))
	if err == nil {
		recall.Rerank(hits, logits, q)
	}
	return err
}

// fetchReranker downloads it for the first thorough recall, where the embedder may be downloaded unasked too.
func (s *Service) fetchReranker(ctx context.Context) error {
	entry := models.DefaultReranker()
	if s.modelStore().Installed(entry) || s.opts.Offline || !s.currentCatalog().enabled(downloadSetting) {
		return nil
	}
	last := s.downloads.last(entry)
	if last.err != nil && s.opts.Clock().Sub(last.ended) < pullRetryAfter {
		return last.err
	}
	if err := s.startDownload(entry, false); err != nil {
		return err
	}
	select {
	case <-s.downloads.last(entry).done:
		return s.downloads.last(entry).err
	case <-time.After(downloadWait):
	case <-ctx.Done():
	}
	return memory.Errorf(memory.Unavailable, "The reranker is still being downloaded.").WithHint("`cairn model list` shows when it has come.")
}

// hypothesise adds to a query what an answer might look like (HyDE), if a local model has passed its self-test at summarising.
// The guess is only searched with, and never shown.
func (s *Service) hypothesise(ctx context.Context, c *catalog, text string, embedder Embedder, q *recall.Query) error {
	choice := s.localModel(c)
	if fit, _ := c.fitness(choice); choice.key == "" || !fit.Summarises {
		return nil
	}
	guess, err := s.guess(ctx, choice, recall.Ends(text, questionReach))
	if err != nil {
		return err
	}
	var vector memory.Vector
	if q.Model != "" {
		vector, _ = s.embedPassage(ctx, embedder, guess)
	}
	q.Suppose(index.Terms(guess), vector)
	return nil
}

func (s *Service) guess(ctx context.Context, choice modelChoice, question string) (guess string, err error) {
	load := func() (ChatModel, error) { return s.openChat(choice) }
	err = s.guesser.use(choice.key, s.opts.UnloadAfter, load, func(model ChatModel) error {
		ctx, cancel := context.WithTimeout(ctx, hypothesisWait)
		defer cancel()
		guess, err = model.Complete(ctx, llm.Request{
			System: models.HypothesisPrompt, User: "Search: " + question, MaxTokens: hypothesisTokens, AllowUnfinished: true,
		})
		return err
	})
	return guess, err
}
