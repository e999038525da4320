package recall

import (
	"math"

	"cairn/backend/memory"
)

const (
	// Reranked is how many of the best hits a cross-encoder reads.
	Reranked = 40
	// A cross-encoder's logit runs from about -11 to 11, and adds up to rerankWeight.
	rerankWeight = 0.8
	logitRange   = 11
	promptBytes  = 160
	readBytes    = 600
)

// ToRerank returns the best hits as a cross-encoder should read them: with their speaker, and after the question that they answer.
func ToRerank(hits []*Hit) []string {
	passages := make([]string, min(len(hits), Reranked))
	for i := range passages {
		hit := hits[i]
		if passages[i] = memory.Head(hit.Text(), readBytes); hit.Item.Speaker != "" {
			passages[i] = hit.Item.Speaker + ": " + passages[i]
		}
		if prompt := hit.prompt; prompt != "" {
			passages[i] = prompt[stepBack(prompt, len(prompt), promptBytes):] + " " + passages[i]
		}
	}
	return passages
}

// Rerank adds a cross-encoder's logits to the scores of the first hits, and orders them again.
func Rerank(hits []*Hit, logits []float32, q *Query) {
	for i, logit := range logits {
		if !math.IsNaN(float64(logit)) {
			hits[i].add(Reranker, q.standing(hits[i].Item)*rerankWeight*min(max(logit+logitRange, 0), 2*logitRange)/(2*logitRange))
		}
	}
	sortHits(hits)
}
