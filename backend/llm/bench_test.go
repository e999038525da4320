package llm_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
	"cairn/models"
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
	const batch = 32
	e := load(b, modelPath(b))
	for _, c := range []struct{ name, text string }{
		{"sentence", query},
		{"paragraph", strings.Repeat(query, 8)},
		{"page", longText},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(e.Embed(b.Context(), slices.Repeat([]string{c.text}, batch)))
			}
			b.ReportMetric(float64(b.N*batch*len(e.Tokens(c.text)))/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, m := range []models.Model{models.DefaultEmbedder(), models.MultilingualEmbedder()} {
		b.Run(m.Name, func(b *testing.B) {
			path := llmtest.Embedder(b, m)
			for b.Loop() {
				check(b, must(llm.LoadEmbedder(path)).Close())
			}
		})
	}
}
