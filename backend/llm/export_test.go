package llm

import (
	"testing"
	"time"

	"github.com/hybridgroup/yzma/pkg/llama"
)

func (e *Embedder) Tokens(text string) []llama.Token { return e.tokeniser.tokens(text) }

// BulkBusy reports whether an Embed is in the middle of a text.
func (e *Embedder) BulkBusy() bool { return len(e.bulk.busy) > 0 }

// UseQueryThreads gives queries the threads that they would have on a larger machine.
func (e *Embedder) UseQueryThreads(threads int) error {
	err := e.queries.close()
	if err == nil {
		e.queries, err = newLane(e.model, e.tokeniser.maxTokens, threads)
	}
	return err
}

func SetStallTimeout(tb testing.TB, timeout time.Duration) {
	before := stallTimeout
	stallTimeout = timeout
	tb.Cleanup(func() { stallTimeout = before })
}
