package llm_test

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hybridgroup/yzma/pkg/llama"

	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
)

func benchedChat(b *testing.B) *llm.Chat {
	return loadChat(b, cmp.Or(os.Getenv("CAIRN_BENCH_MODEL"), llmtest.Chat(b)))
}

// BenchmarkChat takes turns with a bare decode loop, so that both meet the same load.
// It reports the median turn, and the best, which other work disturbed least.
func BenchmarkChat(b *testing.B) {
	const replyTokens = 64
	r := llm.Request{
		User:      strings.Repeat("The kiln is fired in March. ", 62) + "Tell a long story.",
		MaxTokens: replyTokens, AllowUnfinished: true,
	}
	figures := map[string][]float64{}
	for b.Loop() {
		c := benchedChat(b)
		tokens := must(c.Prompt(r.System, r.User, 2000))
		var barePrompt, bareGenerated float64
		turns := []func(){
			func() { must(c.Complete(b.Context(), r)) },
			func() { barePrompt, bareGenerated = bareSpeed(b, c.Model(), tokens, replyTokens) },
		}
		first := len(figures["prompt/s"]) % 2
		turns[first]()
		turns[1-first]()
		prompt, generated := c.Speed()
		check(b, c.Close())
		for unit, value := range map[string]float64{
			"prompt/s": prompt, "bare-prompt/s": barePrompt,
			"generated/s": generated, "bare-generated/s": bareGenerated,
		} {
			figures[unit] = append(figures[unit], value)
		}
	}
	for unit, values := range figures {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
		b.ReportMetric(values[len(values)-1], "best-"+unit)
	}
}

// bareSpeed does what llama-bench does: default batches, and no sampling.
func bareSpeed(b *testing.B, model llama.Model, tokens []llama.Token, replyTokens int) (prompt, generated float64) {
	params := llama.ContextDefaultParams()
	params.NCtx, params.NThreads, params.NThreadsBatch = 1024, llm.ChatThreads(), llm.ChatThreads()
	bare := must(llama.InitFromModel(model, params))
	defer func() { check(b, llama.Free(bare)) }()
	speed := func(size, times int) float64 {
		start := time.Now()
		for range times {
			if must(llama.Decode(bare, llama.BatchGetOne(tokens[:size]))) != 0 {
				b.Fatal("the bare loop failed")
			}
			check(b, llama.Synchronize(bare))
		}
		return float64(size*times) / time.Since(start).Seconds()
	}
	return speed(len(tokens), 1), speed(1, replyTokens)
}

func BenchmarkQueryDuringChat(b *testing.B) {
	e, c := load(b, modelPath(b)), benchedChat(b)
	b.Run("idle", func(b *testing.B) { timeQueries(b, e) })
	b.Run("during Complete", func(b *testing.B) {
		ctx, cancel := context.WithCancel(b.Context())
		ended := make(chan error)
		go func() {
			var err error
			for err == nil {
				_, err = c.Complete(ctx, llm.Request{User: strings.Repeat(query, 12), MaxTokens: 32, AllowUnfinished: true})
			}
			ended <- err
		}()
		timeQueries(b, e)
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			b.Fatalf("the chat ended early: %v", err)
		}
	})
}
