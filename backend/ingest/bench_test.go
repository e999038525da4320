package ingest_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cairn/backend/ingest"
	"cairn/backend/ingest/ingesttest"
	"cairn/backend/memory"
)

type sinkFunc func(memory.Batch) error

func (f sinkFunc) Put(_ context.Context, batch memory.Batch) error { return f(batch) }

const benchmarkBytes = 64 << 20

func benchmark(b *testing.B, input string) {
	b.SetBytes(benchmarkBytes)
	b.ReportAllocs()
	for b.Loop() {
		_, err := ingest.Run(b.Context(), []string{input}, sinkFunc(func(memory.Batch) error { return nil }), ingest.Options{})
		must(b, err)
	}
}

func BenchmarkClaudeCode(b *testing.B) {
	dir := b.TempDir()
	must(b, ingesttest.WriteClaudeCode(dir, benchmarkBytes, 1))
	benchmark(b, dir)
}

// Nearly every record of the fixture is a step, which is far more than in a real rollout.
func BenchmarkCodexWork(b *testing.B) {
	rollout := workFixture(b, "codex.jsonl")
	benchmark(b, file(b, "rollout.jsonl", strings.Repeat(rollout, benchmarkBytes/len(rollout))))
}

func BenchmarkChatGPTZip(b *testing.B) {
	path := filepath.Join(b.TempDir(), "export.zip")
	must(b, ingesttest.WriteChatGPTZip(path, benchmarkBytes, 1))
	benchmark(b, path)
}

func BenchmarkGenericLines(b *testing.B) {
	var lines strings.Builder
	for n := 0; lines.Len() < benchmarkBytes; n++ {
		fmt.Fprintf(&lines, `{"conversation":"c%d","role":"user","time":"2026-03-02T16:05:00Z","text":"%d%s"}`+"\n",
			n/50, n, strings.Repeat(" a few words", 15))
	}
	benchmark(b, file(b, "chats.jsonl", lines.String()))
}
