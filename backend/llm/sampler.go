package llm

import (
	"errors"
	"math"
	"runtime"
	"strings"

	"github.com/hybridgroup/yzma/pkg/llama"
)

// A sampler picks the likeliest token that a grammar allows.
type sampler struct {
	// grammar is zero for free text.
	grammar    llama.Sampler
	candidates []llama.TokenData
}

func newSampler(vocab llama.Vocab, grammar string) (*sampler, error) {
	s := &sampler{}
	if grammar == "" {
		return s, nil
	}
	if !strings.Contains(grammar, "\x00") {
		s.grammar = llama.SamplerInitGrammar(vocab, grammar, "root")
	}
	if s.grammar == 0 {
		return nil, errors.New("the grammar does not parse")
	}
	return s, nil
}

// margins are how far below the best score to look, in turn. Putting the whole vocabulary to the grammar costs more
// than a small model's own step, and the best allowed token within a margin is also the best of all.
var margins = []float32{0, 4, 8, 16, math.MaxFloat32}

// next gives what greedy sampling after the grammar would. Only a token that the grammar has passed is accepted:
// any other makes llama.cpp end the process.
func (s *sampler) next(logits []float32) (llama.Token, error) {
	best := float32(math.Inf(-1))
	for _, logit := range logits {
		if logit > best {
			best = logit
		}
	}
	for _, margin := range margins {
		s.candidates = s.candidates[:0]
		for id, logit := range logits {
			if logit >= best-margin {
				s.candidates = append(s.candidates, llama.TokenData{Id: llama.Token(id), Logit: logit})
			}
		}
		if token, ok := s.bestAllowed(); ok {
			if s.grammar != 0 {
				llama.SamplerAccept(s.grammar, token)
			}
			return token, nil
		}
	}
	return 0, errors.New("it has no token to go on with")
}

func (s *sampler) bestAllowed() (llama.Token, bool) {
	if len(s.candidates) == 0 {
		return 0, false
	}
	var pinner runtime.Pinner
	pinner.Pin(&s.candidates[0])
	defer pinner.Unpin()
	llama.SamplerApply(s.grammar, &llama.TokenDataArray{Data: &s.candidates[0], Size: uint64(len(s.candidates)), Selected: -1})
	best := llama.TokenData{Id: -1, Logit: float32(math.Inf(-1))}
	for _, candidate := range s.candidates {
		if candidate.Logit > best.Logit {
			best = candidate
		}
	}
	return best.Id, best.Id >= 0
}

func (s *sampler) close() {
	if s.grammar != 0 {
		llama.SamplerFree(s.grammar)
	}
}
