// Package llm fetches models and runs them with llama.cpp, in this process.
package llm

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"github.com/hybridgroup/yzma/pkg/llama"

	"cairn/backend/memory"
)

// An Embedder turns texts into unit vectors. It is safe for concurrent use.
// A text may be any string; only as many tokens as the model takes are read.
type Embedder struct {
	id        string
	model     llama.Model
	tokeniser tokeniser
	// Queries and bulk work share the weights but not a context, so a query never queues behind bulk work.
	queries, bulk *lane

	closeOnce sync.Once
	closeErr  error
}

// A lane lends its encoder to one caller at a time. The channel is closed with the Embedder.
type lane struct{ idle chan *encoder }

// LoadEmbedder loads the GGUF file at path, and llama.cpp if this is the first model.
func LoadEmbedder(path string) (*Embedder, error) {
	file, err := inspectEmbedder(path)
	if err != nil {
		return nil, err
	}
	if err := loadLibrary(); err != nil {
		return nil, err
	}
	params := llama.ModelDefaultParams()
	params.SetCPUOnly()
	// Read, not mapped: a mapped file that is cut short later would end the process.
	params.LoadMode = llama.LoadModeNone
	model, err := llama.ModelLoadFromFile(path, params)
	if err != nil {
		return nil, damagedModel(path, err)
	}
	e := &Embedder{
		id:        file.id,
		model:     model,
		tokeniser: tokeniser{vocab: llama.ModelGetVocab(model), maxTokens: file.maxTokens, wordPiece: file.wordPiece},
	}
	for _, l := range []**lane{&e.queries, &e.bulk} {
		enc, err := newEncoder(model, file.maxTokens, max(1, runtime.GOMAXPROCS(0)/2))
		if err != nil {
			return nil, damagedModel(path, err)
		}
		*l = &lane{idle: make(chan *encoder, 1)}
		(*l).idle <- enc
	}
	return e, nil
}

// ID names the model and its content. Vectors are comparable only if their IDs are equal.
func (e *Embedder) ID() string { return e.id }

// EmbedQuery returns the vector of text, without waiting for any Embed in progress.
func (e *Embedder) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	return e.embed(ctx, e.queries, text)
}

// Embed returns the vector of each text.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		var err error
		if vectors[i], err = e.embed(ctx, e.bulk, text); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (e *Embedder) embed(ctx context.Context, l *lane, text string) ([]float32, error) {
	enc, ok := <-l.idle
	if !ok {
		return nil, memory.Errorf(memory.Unavailable, "The embedder is closed.")
	}
	defer func() { l.idle <- enc }()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return enc.encode(e.tokeniser.tokens(text))
}

// Close frees the model.
func (e *Embedder) Close() error {
	e.closeOnce.Do(func() {
		for _, l := range []*lane{e.queries, e.bulk} {
			e.closeErr = errors.Join(e.closeErr, (<-l.idle).close())
			close(l.idle)
		}
		e.closeErr = errors.Join(e.closeErr, llama.ModelFree(e.model))
	})
	return e.closeErr
}
