package recall

import (
	"math"
	"strings"

	"cairn/backend/memory"
)

const (
	// Reranked is the most hits that a cross-encoder reads. Past rerankBytes, about 0.6 s on two cores, it stops at leastReranked.
	Reranked      = 30
	leastReranked = 5
	rerankBytes   = 9000
	// A cross-encoder's logit runs from about -11 to 11, and adds up to rerankWeight.
	rerankWeight = 0.6
	logitRange   = 11
	promptBytes  = 100
	passageBytes = 900
)

// ToRerank returns the best hits as a cross-encoder should read them: with their speaker, and after the question that they answer.
func ToRerank(query string, hits []*Hit) (passages []string) {
	read := 0
	for _, hit := range hits[:min(len(hits), Reranked)] {
		passage := hit.Text()
		if hit.Item.Speaker != "" {
			passage = hit.Item.Speaker + ": " + passage
		}
		if hit.prompt != "" {
			passage = lastQuestion(hit.prompt) + " " + passage
		}
		passage = memory.Head(passage, passageBytes)
		if read += len(query) + len(passage); read > rerankBytes && len(passages) >= leastReranked {
			break
		}
		passages = append(passages, passage)
	}
	return passages
}

func lastQuestion(prompt string) string {
	prompt = prompt[:max(strings.LastIndex(prompt, "?"), strings.LastIndex(prompt, "？"))]
	prompt = prompt[stepBack(prompt, len(prompt), promptBytes):]
	return strings.TrimSpace(prompt[strings.LastIndexAny(prompt, ".!\n")+1:]) + "?"
}

// Rerank adds a cross-encoder's logits to the scores of the first hits, and orders them again.
func Rerank(hits []*Hit, logits []float32, q *Query) {
	for i, logit := range logits {
		if !math.IsNaN(float64(logit)) {
			hits[i].add(Reranker, q.standing(hits[i].Item)*rerankWeight*min(max(logit+logitRange, 0), 2*logitRange)/(2*logitRange))
		}
	}
	sortHits(hits)
	// A cross-encoder knows nothing of time, and the old wording of a changed fact often matches the question better.
	q.favourPresent(hits)
	q.leadWithCurrent(hits)
}
