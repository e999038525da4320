package llm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/hybridgroup/yzma/pkg/llama"
	"golang.org/x/sync/errgroup"

	"cairn/backend/memory"
	"cairn/models"
)

// maxQueryTokens leaves most of a pair to the passage.
const maxQueryTokens = 64

// A Reranker is a cross-encoder: it reads a query and a passage together. It is safe for concurrent use.
type Reranker struct {
	name      string
	model     llama.Model
	tokeniser tokeniser
	// twins is how far on in the vocabulary a token's twin is, which stands for it in a passage.
	twins llama.Token
	// lanes have a thread each. Passages shared out among them need no thread to wait for another.
	lanes  []*lane
	closed atomic.Bool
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
	r := &Reranker{name: file.entry.Name}
	if r.model, r.tokeniser, err = file.load(); err != nil {
		return nil, err
	}
	r.twins = llama.Token(llama.VocabNTokens(r.tokeniser.vocab) / 2)
	for range shareOfCores(1) {
		l, err := newLane(r.model, r.tokeniser, 1)
		if err != nil {
			return nil, r.failed(errors.Join(err, r.Close()))
		}
		r.lanes = append(r.lanes, l)
	}
	return r, nil
}

// Score returns a logit for each passage: about -11 for one that is unrelated to the query, and above 0 for one that
// answers it. The end of a long query or passage is not read.
// Background embedding and any Chat.Complete pause meanwhile.
func (r *Reranker) Score(ctx context.Context, query string, passages []string) ([]float32, error) {
	runningQueries.Add(1)
	defer runningQueries.Add(-1)
	// Longest first, so that the lanes finish together.
	order := make([]int, len(passages))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(passages[b]), len(passages[a])) })
	packs := &packer{count: len(order), maxTokens: r.tokeniser.maxTokens, tokenise: func(i int) []llama.Token {
		return r.pair(query, passages[order[i]])
	}}
	scores := make([]float32, len(passages))
	group, ctx := errgroup.WithContext(ctx)
	for _, l := range r.lanes {
		group.Go(func() error {
			return l.drain(ctx, packs, r.stopped, func(batch pack) error {
				logits, err := l.encoderFor(batch.tokens).encode(nil, batch.texts...)
				if err != nil {
					return r.failed(err)
				}
				for i, logit := range logits {
					scores[order[batch.first+i]] = logit[0]
				}
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return scores, nil
}

func (r *Reranker) stopped(ctx context.Context) error {
	if r.closed.Load() {
		return memory.Errorf(memory.Unavailable, "The reranker has been shut down.").WithHint("Try again.")
	}
	return ctx.Err()
}

// pair returns "[CLS] query [SEP] passage [SEP]", with twins from the passage on.
func (r *Reranker) pair(query, passage string) []llama.Token {
	tokens := r.tokeniser.within(maxQueryTokens).tokens(query)
	for _, token := range r.tokeniser.within(r.tokeniser.maxTokens - len(tokens) + 1).tokens(passage)[1:] {
		tokens = append(tokens, token+r.twins)
	}
	return tokens
}

// Close frees the model. Calls in flight, and later ones, return an error.
func (r *Reranker) Close() error {
	if r.closed.Swap(true) {
		return nil
	}
	var err error
	for _, l := range r.lanes {
		err = errors.Join(err, l.close())
	}
	defer trimHeap()
	return errors.Join(err, llama.ModelFree(r.model))
}

func (r *Reranker) failed(cause error) error {
	return memory.Errorf(memory.Unavailable, "The reranker failed: %w.", cause).
		WithHint("Check that memory is free, and run `cairn model pull %s` to check the model.", r.name)
}
