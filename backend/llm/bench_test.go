package llm_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/llm"
)

func BenchmarkEmbedQuery(b *testing.B) {
	e := load(b, modelPath(b))
	b.Run("idle", func(b *testing.B) { timeQueries(b, e) })
	b.Run("during Embed", func(b *testing.B) {
		ctx, cancel := context.WithCancel(b.Context())
		bulk := startEndlessEmbed(ctx, e)
		timeQueries(b, e)
		cancel()
		if err := <-bulk; !errors.Is(err, context.Canceled) {
			b.Fatalf("bulk work ended early: %v", err)
		}
	})
}

func timeQueries(b *testing.B, e *llm.Embedder) {
	var took []time.Duration
	for b.Loop() {
		// Without a gap, bulk work would stay paused and never compete.
		b.StopTimer()
		time.Sleep(2 * time.Millisecond)
		b.StartTimer()
		start := time.Now()
		must(e.EmbedQuery(b.Context(), query))
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
}

func BenchmarkEmbed(b *testing.B) {
	e := load(b, modelPath(b))
	for _, c := range []struct{ name, text string }{
		{"sentence", query},
		{"paragraph", strings.Repeat(query, 8)},
		{"page", longText},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(e.Embed(b.Context(), []string{c.text}))
			}
			b.ReportMetric(float64(b.N*len(e.Tokens(c.text)))/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
