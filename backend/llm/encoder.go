package llm

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"cairn/backend/llm/bert"
	"cairn/backend/memory"
	"cairn/models"
)

// A network reads a text, and gives a vector or a score. It is safe for concurrent use, until it is closed.
type network interface {
	// Tokens may return more than limit.
	Tokens(text string, limit int) []int32
	// Encode may take more than one core for a text that someone waits for.
	Encode(tokens []int32, urgent bool) ([]float32, error)
	Close() error
}

// An encoder shares a network among its callers, and can be closed while they use it.
type encoder struct {
	network   network
	file      encoderFile
	maxTokens int
	// places has one more than background work takes, so that a query never queues behind that.
	places chan struct{}
	inUse  sync.RWMutex
	closed atomic.Bool
	// bulkBegun says that the network has prepared for background work, which it does at the first text of that.
	bulkBegun atomic.Bool
	// resting gives back, once the work has paused, what it freed. Each thread that took part would otherwise keep its own share.
	resting *time.Timer
}

const restAfter = time.Second

// mostWorkers is as many texts as are worth working on at once.
const mostWorkers = 8

// cores heeds GOMAXPROCS, which knows a container's quota, unless the environment has set it too high.
func cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

func (f encoderFile) load() (*encoder, error) {
	e, workers := &encoder{file: f, maxTokens: f.maxTokens}, min(cores(), mostWorkers)
	open, load := loadRuntime, func() (network, error) { return bert.Load(f.path) }
	if !f.isListed() {
		open, load, workers = loadLibrary, f.loadUnlisted, unlistedContexts-1
	}
	err := open()
	if err != nil {
		return nil, err
	}
	defer trimHeap()
	if e.network, err = load(); err != nil {
		return nil, damagedModel(f.path, err)
	}
	// A first text has it prepare for those that will be waited for. A reranker shares whole texts among the cores.
	if _, err := e.network.Encode(e.tokens("", e.maxTokens), f.entry.Kind != models.Reranker); err != nil {
		return nil, damagedModel(f.path, errors.Join(err, e.network.Close()))
	}
	e.places, e.resting = make(chan struct{}, workers+1), time.AfterFunc(restAfter, trimHeap)
	return e, nil
}

func (e *encoder) workers() int { return cap(e.places) - 1 }

// tokens turns any string into at most limit tokens. Only a function that was given to encode may call it.
func (e *encoder) tokens(text string, limit int) []int32 {
	tokens := e.network.Tokens(text, limit)
	if len(tokens) > limit {
		tokens = append(tokens[:limit-1], tokens[len(tokens)-1]) // the model expects its closing token
	}
	return tokens
}

func (e *encoder) encode(ctx context.Context, urgent bool, tokens func() []int32) ([]float32, error) {
	select {
	case e.places <- struct{}{}:
		defer func() { <-e.places }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	if e.closed.Load() {
		return nil, memory.Errorf(memory.Unavailable, "The model has been shut down.").WithHint("Try again.")
	}
	// While other texts take the cores, a second thread would only keep the first waiting.
	urgent = urgent && (len(e.places) == 1 || !e.bulkBegun.Load())
	result, err := e.network.Encode(tokens(), urgent)
	e.resting.Reset(restAfter)
	if !urgent && !e.bulkBegun.Swap(true) {
		trimHeap()
	}
	return result, e.failed(err)
}

func (e *encoder) failed(cause error) error {
	if cause == nil {
		return nil
	}
	return memory.Errorf(memory.Unavailable, "The model %s failed: %w.", nameOf(e.file.metadata), cause).
		WithHint("Check that memory is free, and run `%s` to check the model.", pullCommand(e.file.path))
}

// Close frees the model. Calls in flight, and later ones, return an error.
func (e *encoder) Close() error {
	if e.closed.Swap(true) {
		return nil
	}
	e.inUse.Lock()
	defer e.inUse.Unlock()
	defer trimHeap()
	return e.network.Close()
}

// shareOut does work for each of count texts, on some goroutines, until one fails or ctx ends.
func shareOut(ctx context.Context, count, workers int, work func(ctx context.Context, text int) error) error {
	group, shared := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(workers, count) {
		group.Go(func() (err error) {
			for i := int(taken.Add(1)); i <= count && err == nil; i = int(taken.Add(1)) {
				if err = shared.Err(); err == nil {
					err = work(shared, i-1)
				}
			}
			return err
		})
	}
	return group.Wait()
}
