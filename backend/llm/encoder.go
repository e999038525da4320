package llm

import (
	"errors"
	"fmt"
	"math"

	"github.com/hybridgroup/yzma/pkg/llama"
)

// An encoder is one llama.cpp context, which embeds one text at a time.
type encoder struct {
	context llama.Context
	batch   llama.Batch
	width   int32
}

var Tune = func(*llama.ContextParams) {}

func newEncoder(model llama.Model, maxTokens, threads int) (*encoder, error) {
	params := llama.ContextDefaultParams()
	params.NCtx, params.NBatch, params.NUbatch = uint32(maxTokens), uint32(maxTokens), uint32(maxTokens)
	params.NSeqMax = 1
	params.NThreads, params.NThreadsBatch = int32(threads), int32(threads)
	params.Embeddings, params.NoPerf = 1, 1
	params.Offload_kqv, params.OpOffload = 0, 0
	params.FlashAttentionType = llama.FlashAttentionTypeDisabled
	Tune(&params)
	context, err := llama.InitFromModel(model, params)
	if err != nil {
		return nil, err
	}
	return &encoder{context: context, batch: llama.BatchInit(int32(maxTokens), 0, 1), width: llama.ModelNEmbdOut(model)}, nil
}

// encode returns the unit vector of a text's tokens.
func (e *encoder) encode(tokens []llama.Token) ([]float32, error) {
	e.batch.NTokens = 0
	sequence := []llama.SeqId{0}
	for position, token := range tokens {
		if err := e.batch.Add(token, llama.Pos(position), sequence, true); err != nil {
			return nil, err
		}
	}
	status, err := llama.Encode(e.context, e.batch)
	if err != nil {
		return nil, err
	}
	if status != 0 {
		return nil, fmt.Errorf("llama.cpp returned status %d", status)
	}
	pooled, err := llama.GetEmbeddingsSeq(e.context, 0, e.width)
	if err != nil {
		return nil, err
	}
	return unitCopy(pooled)
}

func (e *encoder) close() error {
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
