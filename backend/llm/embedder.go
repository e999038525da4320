// Package llm fetches models, and runs them in this process: the catalogue's embedders and its reranker with ONNX Runtime,
// and all others with llama.cpp.
package llm

import (
	"context"

	"cairn/backend/power"
)

// An Embedder turns texts into unit vectors. It is safe for concurrent use.
// A text may be any string; only as many tokens as the model takes are read.
type Embedder struct {
	*encoder
	asQuery, asPassage role
}

// LoadEmbedder loads the GGUF file at path.
func LoadEmbedder(path string) (*Embedder, error) {
	file, err := inspectEmbedder(path)
	if err != nil {
		return nil, err
	}
	e := &Embedder{}
	e.asQuery, e.asPassage = rolesOf(file.entry)
	if e.encoder, err = file.load(); err != nil {
		return nil, err
	}
	e.file.id += e.asPassage.suffix()
	return e, nil
}

// ID names the model and its content. Vectors are comparable only if their IDs are equal.
func (e *Embedder) ID() string { return e.file.id }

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
	return e.embed(ctx, true, as, text)
}

// Embed returns the vector of each passage, as background work: on all cores, or on one while the battery is in use.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, workers := make([][]float32, len(texts)), e.workers()
	if power.OnBattery() {
		workers = 1
	}
	return vectors, shareOut(ctx, len(texts), workers, func(ctx context.Context, i int) (err error) {
		letQueriesPass(ctx)
		vectors[i], err = e.embed(ctx, false, e.asPassage, texts[i])
		return err
	})
}

func (e *Embedder) embed(ctx context.Context, urgent bool, as role, text string) ([]float32, error) {
	pooled, err := e.encode(ctx, urgent, func() []int32 { return e.tokens(as.prefix+text, e.maxTokens) })
	if err != nil {
		return nil, err
	}
	return pooled, e.failed(as.finish(pooled))
}
