package llm

import (
	"context"

	"cairn/backend/llm/bert"
	"cairn/backend/memory"
	"cairn/models"
)

// maxQueryTokens leaves most of a pair to the passage.
const maxQueryTokens = 64

// A Reranker is a cross-encoder: it reads a query and a passage together. It is safe for concurrent use.
type Reranker struct {
	*encoder
	// twins is how far on in the vocabulary a token's twin is, which stands for it in a passage.
	twins int32
}

// LoadReranker loads a reranker of the catalogue from the GGUF file at path.
func LoadReranker(path string) (*Reranker, error) {
	file, err := inspectEncoder(path)
	if err != nil {
		return nil, err
	}
	if file.entry.Kind != models.Reranker {
		return nil, memory.Errorf(memory.Invalid, "%s is not a reranker of Cairn's catalogue.", path).
			WithHint("Run `%s`.", models.DefaultReranker().PullCommand())
	}
	e, err := file.load()
	if err != nil {
		return nil, err
	}
	return &Reranker{encoder: e, twins: int32(e.network.(*bert.Model).Words() / 2)}, nil
}

// Score returns a logit for each passage: about -11 for one that is unrelated to the query, and above 0 for one that
// answers it. The end of a long query or passage is not read.
// Background embedding and any Chat.Complete pause meanwhile.
func (r *Reranker) Score(ctx context.Context, query string, passages []string) ([]float32, error) {
	runningQueries.Add(1)
	defer runningQueries.Add(-1)
	scores := make([]float32, len(passages))
	return scores, shareOut(ctx, len(passages), r.workers(), func(ctx context.Context, i int) error {
		logit, err := r.encode(ctx, false, func() []int32 { return r.pair(query, passages[i]) })
		copy(scores[i:i+1], logit)
		return err
	})
}

// pair returns "[CLS] query [SEP] passage [SEP]", with twins from the passage on.
func (r *Reranker) pair(query, passage string) []int32 {
	tokens := r.tokens(query, maxQueryTokens)
	for _, token := range r.tokens(passage, r.maxTokens-len(tokens)+1)[1:] {
		tokens = append(tokens, token+r.twins)
	}
	return tokens
}
