package llm

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"github.com/hybridgroup/yzma/pkg/llama"

	"cairn/backend/llm/bert"
)

// unlistedContexts is one for queries and one for background work.
const unlistedContexts = 2

const stripAccentsKey = "tokenizer.ggml.normalizer.strip_accents"

// A metadataOverride is llama.cpp's llama_model_kv_override. A list of them ends with an empty one.
type metadataOverride struct {
	kind int32
	key  [128]byte
	_    [16]int64 // the value, where zero is false
}

// keepMarks turns off llama.cpp's removal of accents, which also takes the vowels out of Hindi and keeps only
// the first letter of a Hangul syllable. bert.LeadingWords does that job instead.
var keepMarks = func() (list [2]metadataOverride) {
	const boolean = 2
	list[0].kind = boolean
	copy(list[0].key[:], stripAccentsKey)
	return list
}()

// An unlisted is an embedder of the user's own. llama.cpp runs it, since that knows every layout and type of weights.
type unlisted struct {
	model     llama.Model
	wordPiece bool
	contexts  chan llama.Context
}

func (f encoderFile) loadUnlisted() (network, error) {
	params := llama.ModelDefaultParams()
	keepOffGPU(&params) // starting one costs more time and memory than a small model gains from it
	// Read, not mapped: a mapped file that is cut short later would end the process.
	params.LoadMode = llama.LoadModeNone
	if f.wordPiece {
		params.KvOverrides = uintptr(unsafe.Pointer(&keepMarks))
	}
	model, err := llama.ModelLoadFromFile(f.path, params)
	if err != nil {
		return nil, err
	}
	u := &unlisted{model: model, wordPiece: f.wordPiece, contexts: make(chan llama.Context, unlistedContexts)}
	settings, size := llama.ContextDefaultParams(), uint32(f.maxTokens)
	settings.NCtx, settings.NBatch, settings.NUbatch, settings.Embeddings, settings.NoPerf = size, size, size, 1, 1
	// ggml's threads spin while they wait for one another, so cores are left over.
	threads := int32(max(1, min(cores()/4, 4)))
	settings.NThreads, settings.NThreadsBatch = threads, threads
	for range unlistedContexts {
		context, err := llama.InitFromModel(model, settings)
		if err != nil {
			return nil, errors.Join(err, u.Close())
		}
		u.contexts <- context
	}
	return u, nil
}

func (u *unlisted) Tokens(text string, limit int) (tokens []int32) {
	if u.wordPiece {
		text = bert.LeadingWords(text, limit)
	} else {
		text = strings.ReplaceAll(strings.ToValidUTF8(bert.Head(text, limit), ""), "\x00", "")
	}
	for _, token := range llama.Tokenize(llama.ModelGetVocab(u.model), text, true, false) {
		tokens = append(tokens, int32(token))
	}
	return tokens
}

func (u *unlisted) Encode(tokens []int32, _ bool) ([]float32, error) {
	context := <-u.contexts
	defer func() { u.contexts <- context }()
	batch := llama.BatchInit(int32(len(tokens)), 0, 1)
	defer llama.BatchFree(batch) //nolint:errcheck // it always returns nil
	for position, token := range tokens {
		if err := batch.Add(llama.Token(token), llama.Pos(position), []llama.SeqId{0}, true); err != nil {
			return nil, err
		}
	}
	if err := outcome(llama.Encode(context, batch)); err != nil {
		return nil, err
	}
	pooled, err := llama.GetEmbeddingsSeq(context, 0, llama.ModelNEmbdOut(u.model))
	return slices.Clone(pooled), err // the next text overwrites llama.cpp's own
}

func (u *unlisted) Close() (err error) {
	for len(u.contexts) > 0 {
		err = errors.Join(err, llama.Free(<-u.contexts))
	}
	return errors.Join(err, llama.ModelFree(u.model))
}
