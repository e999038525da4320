package service

import (
	"context"
	"sync"
	"time"

	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

// A Reranker says how well each passage answers a query, as a logit: about -11 if it is unrelated, and above 0 if it does.
type Reranker interface {
	Score(ctx context.Context, query string, passages []string) ([]float32, error)
}

// reranking holds the cross-encoder for as long as it is in use.
type reranking struct {
	mu     sync.Mutex
	model  *llm.Reranker
	users  int
	idle   *time.Timer
	closed bool
}

// reranker returns the cross-encoder, loaded. It may be kept: after being unloaded for idleness it loads again.
func (s *Service) reranker(ctx context.Context) (Reranker, error) {
	r := onDemandReranker{&s.reranking, s.modelStore(), s.opts.UnloadAfter}
	if _, err := r.Score(ctx, "", nil); err != nil {
		return nil, err
	}
	return r, nil
}

type onDemandReranker struct {
	*reranking
	store       llm.Store
	unloadAfter time.Duration
}

func (r onDemandReranker) Score(ctx context.Context, query string, passages []string) ([]float32, error) {
	model, err := r.acquire()
	if err != nil {
		return nil, err
	}
	defer r.release()
	return model.Score(ctx, query, passages)
}

func (r onDemandReranker) acquire() (_ *llm.Reranker, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch entry := models.DefaultReranker(); {
	case r.closed:
		return nil, errStopping()
	case !r.store.Installed(entry):
		return nil, memory.Errorf(memory.Unavailable, "The reranker is not installed.").WithHint("Run `%s`.", entry.PullCommand())
	case r.model == nil:
		if r.model, err = llm.LoadReranker(r.store.Path(entry)); err != nil {
			return nil, err
		}
	}
	r.users++
	return r.model, nil
}

func (r onDemandReranker) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.users--
	if r.idle == nil {
		r.idle = time.AfterFunc(r.unloadAfter, r.unloadIfIdle)
	}
	r.idle.Reset(r.unloadAfter)
}

func (r *reranking) unloadIfIdle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.users == 0 {
		r.unload()
	}
}

func (r *reranking) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.unload()
}

func (r *reranking) unload() {
	if r.model != nil {
		_ = r.model.Close()
		r.model = nil
	}
}

func (r *reranking) loaded() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.model != nil
}
