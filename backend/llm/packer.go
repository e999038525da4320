package llm

import (
	"sync"

	"github.com/hybridgroup/yzma/pkg/llama"
)

const (
	// packFrom is the size from which a larger batch is no faster. Texts of 25 to 60 tokens take a quarter less time in one.
	packFrom = 96
	// maxPacked is how many texts can share a batch.
	maxPacked = 16
)

// A pack is a run of texts that are encoded together. Each attends only to itself.
type pack struct {
	first  int
	texts  [][]llama.Token
	tokens int
}

// A packer cuts a list of texts into packs, the same ones however many callers share it.
type packer struct {
	count, maxTokens int
	tokenise         func(text int) []llama.Token

	mu    sync.Mutex
	taken int
	// held is the next text, which did not fit in the last pack.
	held []llama.Token
}

// next returns a pack with no texts at the end.
func (p *packer) next() pack {
	p.mu.Lock()
	defer p.mu.Unlock()
	batch := pack{first: p.taken}
	for p.taken < p.count && batch.tokens < packFrom && len(batch.texts) < maxPacked {
		if p.held == nil {
			p.held = p.tokenise(p.taken)
		}
		if batch.tokens+len(p.held) > p.maxTokens {
			break
		}
		batch.texts, batch.tokens = append(batch.texts, p.held), batch.tokens+len(p.held)
		p.held = nil
		p.taken++
	}
	return batch
}

func (p *packer) done() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.taken == p.count
}
