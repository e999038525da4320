// Package llm fetches models and runs them with llama.cpp, in this process.
package llm

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/hybridgroup/yzma/pkg/llama"

	"cairn/backend/memory"
)

// An Embedder turns texts into unit vectors. It is safe for concurrent use.
// A text may be any string; only as many tokens as the model takes are read.
type Embedder struct {
	id                 string
	model              llama.Model
	tokeniser          tokeniser
	asQuery, asPassage role
	// Queries and bulk work share only the weights, so a query never queues behind bulk work.
	queries, bulk *lane
	closed        atomic.Bool
}

// LoadEmbedder loads the GGUF file at path, and llama.cpp if this is the first model.
func LoadEmbedder(path string) (*Embedder, error) {
	file, err := inspectEmbedder(path)
	if err != nil {
		return nil, err
	}
	e := &Embedder{}
	e.asQuery, e.asPassage = rolesOf(file.entry)
	e.id = file.id + e.asPassage.suffix()
	if e.model, e.tokeniser, err = file.load(); err != nil {
		return nil, err
	}
	if e.queries, err = newLane(e.model, e.tokeniser, shareOfCores(2)); err == nil {
		e.bulk, err = newLane(e.model, e.tokeniser, shareOfCores(4))
	}
	if err != nil {
		return nil, modelFailed(errors.Join(err, e.Close()))
	}
	return e, nil
}

func (f encoderFile) load() (llama.Model, tokeniser, error) {
	if err := loadLibrary(); err != nil {
		return 0, tokeniser{}, err
	}
	params := llama.ModelDefaultParams()
	keepOffGPU(&params) // starting one costs more time and memory than a small model gains from it
	// Read, not mapped: a mapped file that is cut short later would end the process.
	params.LoadMode = llama.LoadModeNone
	if f.wordPiece {
		params.KvOverrides = uintptr(unsafe.Pointer(&keepMarks))
	}
	model, err := llama.ModelLoadFromFile(f.path, params)
	if err != nil {
		return 0, tokeniser{}, damagedModel(f.path, err)
	}
	t := tokeniser{vocab: llama.ModelGetVocab(model), maxTokens: f.maxTokens, wordPiece: f.wordPiece}
	if f.hasLexicon() {
		if t.lexicon, err = openLexicon(f.path, f.metadata); err != nil {
			return 0, tokeniser{}, unreadableModel(f.path, errors.Join(err, llama.ModelFree(model)))
		}
	}
	return model, t, nil
}

// shareOfCores leaves cores over, because ggml's threads spin while they wait for one another:
// with a thread on every core, other work took the p95 of a query from 9 ms to 200.
func shareOfCores(divisor int) int {
	const mostUseful = 4
	return max(1, min(cores()/divisor, mostUseful))
}

// cores heeds GOMAXPROCS, which knows a container's quota, unless the environment has set it too high.
func cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// ID names the model and its content. Vectors are comparable only if their IDs are equal.
func (e *Embedder) ID() string { return e.id }

// EmbedQuery returns the vector of text. Any Embed or Chat.Complete in progress pauses until it is done.
func (e *Embedder) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	return e.embedAtOnce(ctx, e.asQuery, text)
}

// EmbedPassage returns what Embed would for one text, as urgently as a query.
func (e *Embedder) EmbedPassage(ctx context.Context, text string) ([]float32, error) {
	return e.embedAtOnce(ctx, e.asPassage, text)
}

func (e *Embedder) embedAtOnce(ctx context.Context, as role, text string) ([]float32, error) {
	runningQueries.Add(1)
	defer runningQueries.Add(-1)
	vectors, err := e.embed(ctx, e.queries, as, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// Embed returns the vector of each passage, as background work. It stops within milliseconds when ctx ends.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return e.embed(ctx, e.bulk, e.asPassage, texts)
}

func (e *Embedder) embed(ctx context.Context, l *lane, as role, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	packs := &packer{count: len(texts), maxTokens: e.tokeniser.maxTokens, tokenise: func(i int) []llama.Token {
		return e.tokeniser.tokens(as.prefix + texts[i])
	}}
	interrupt := func() bool {
		if l == e.bulk {
			letQueriesPass(ctx)
		}
		return e.stopped(ctx) != nil
	}
	err := l.drain(ctx, packs, e.stopped, func(batch pack) error {
		brake := interrupt
		if l == e.queries && batch.tokens < flashFrom {
			brake = nil // it is over in milliseconds
		}
		pooled, err := l.encoderFor(batch.tokens).encode(brake, batch.texts...)
		switch {
		case errors.Is(err, errInterrupted):
			return e.stopped(ctx)
		case err != nil:
			return modelFailed(err)
		}
		for i := range pooled {
			if vectors[batch.first+i], err = as.finish(pooled[i]); err != nil {
				return modelFailed(err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vectors, nil
}

// stopped returns the reason, if any, that a call must not go on.
func (e *Embedder) stopped(ctx context.Context) error {
	if e.closed.Load() {
		return memory.Errorf(memory.Unavailable, "The embedder has been shut down.").WithHint("Try again.")
	}
	return ctx.Err()
}

// Close frees the model. Calls in flight, and later ones, return an error.
func (e *Embedder) Close() error {
	if e.closed.Swap(true) {
		return nil
	}
	defer trimHeap()
	return errors.Join(e.queries.close(), e.bulk.close(), e.tokeniser.lexicon.close(), llama.ModelFree(e.model))
}

func modelFailed(cause error) error {
	return memory.Errorf(memory.Unavailable, "The embedding model failed: %w.", cause).
		WithHint("Check that memory is free, and run `cairn model pull` to check the model.")
}
