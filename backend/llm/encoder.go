package llm

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/hybridgroup/yzma/pkg/llama"
)

// An encoder is one llama.cpp context.
type encoder struct {
	context llama.Context
	batch   llama.Batch
	width   int32 // of the pooled result
	brake   *brake
	// With a lexicon, llama.cpp is given inputs in place of tokens.
	lexicon *lexicon
	inputs  []float32
}

func newEncoder(model llama.Model, pool threadPool, t tokeniser, flash llama.FlashAttentionType) (*encoder, error) {
	e, maxTokens := &encoder{width: llama.ModelNEmbdOut(model), lexicon: t.lexicon}, t.maxTokens
	params := llama.ContextDefaultParams()
	// llama.cpp aborts unless the sequences divide the batch evenly.
	size := uint32((maxTokens + maxPacked - 1) / maxPacked * maxPacked)
	params.NCtx, params.NBatch, params.NUbatch = size, size, size
	params.NSeqMax, params.KVUnified = maxPacked, 1
	params.NThreads, params.NThreadsBatch = pool.threads, pool.threads
	params.Embeddings, params.NoPerf = 1, 1
	params.FlashAttentionType = flash
	e.brake = newBrake(&params)
	var err error
	if e.context, err = llama.InitFromModel(model, params); err != nil {
		e.brake.close()
		return nil, err
	}
	if llama.GetPoolingType(e.context) == llama.PoolingTypeRank {
		e.width = 1
	}
	llama.AttachThreadpool(e.context, uintptr(pool.handle), uintptr(pool.handle))
	e.batch = llama.BatchInit(int32(maxTokens), 0, 1)
	e.shedLogits(maxTokens, int(llama.VocabNTokens(llama.ModelGetVocab(model))))
	return e, nil
}

// shedLogits gives back memory that llama.cpp clears and an encoder never uses: a score for each word of the
// vocabulary at each position, 31 MB for MiniLM. It is cleared whenever it grows, so it is grown to the full here.
func (e *encoder) shedLogits(maxTokens, vocabulary int) {
	if _, err := e.encode(func() bool { return true }, make([]llama.Token, maxTokens)); !errors.Is(err, errInterrupted) {
		return
	}
	logits, _ := llama.GetLogits(e.context, maxTokens, vocabulary)
	next, _ := llama.GetEmbeddings(e.context, 1, int(e.width))
	start, size := unsafe.Pointer(unsafe.SliceData(logits)), len(logits)*4
	// The embeddings follow the logits. Finding them there proves that the range is the logits' alone.
	if size > 0 && uintptr(start)+uintptr(size) == uintptr(unsafe.Pointer(unsafe.SliceData(next))) {
		discardPages(wholePages(unsafe.Slice((*byte)(start), size)))
	}
}

// encode returns what the model makes of each text, or errInterrupted. The next call overwrites the results.
// With a nil interrupt it runs to the end, and saves a call into Go at each step.
func (e *encoder) encode(interrupt func() bool, texts ...[]llama.Token) ([][]float32, error) {
	e.brake.interrupt = interrupt
	e.brake.engage(interrupt != nil, e.context)
	batch, err := e.fill(texts)
	if err == nil {
		err = outcome(llama.Encode(e.context, batch))
	}
	if err != nil {
		return nil, err
	}
	pooled := make([][]float32, len(texts))
	for i := range pooled {
		if pooled[i], err = llama.GetEmbeddingsSeq(e.context, llama.SeqId(i), e.width); len(pooled[i]) == 0 {
			return nil, errors.Join(errors.New("it gave no result"), err)
		}
	}
	return pooled, nil
}

func (e *encoder) fill(texts [][]llama.Token) (batch llama.Batch, err error) {
	e.batch.NTokens = 0
	for i, tokens := range texts {
		sequence := []llama.SeqId{llama.SeqId(i)}
		for position, token := range tokens {
			if err := e.batch.Add(token, llama.Pos(position), sequence, true); err != nil {
				return batch, err
			}
		}
	}
	if batch = e.batch; e.lexicon != nil {
		e.inputs, err = e.lexicon.appendEmbeddings(e.inputs[:0], slices.Concat(texts...))
		batch.Token, batch.Embd = nil, unsafe.SliceData(e.inputs)
	}
	return batch, err
}

func (e *encoder) close() error {
	if e == nil {
		return nil
	}
	defer e.brake.close()
	return errors.Join(llama.BatchFree(e.batch), llama.Free(e.context))
}

// unitCopy copies because vector is llama.cpp's memory, which the next text overwrites.
func unitCopy(vector []float32) ([]float32, error) {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	if squares == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		return nil, errors.New("it gave no usable vector")
	}
	scale := float32(1 / math.Sqrt(squares))
	unit := make([]float32, len(vector))
	for i, value := range vector {
		unit[i] = value * scale
	}
	return unit, nil
}
