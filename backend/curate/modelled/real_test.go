package modelled_test

import (
	"cmp"
	"errors"
	"os"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/curate/modelled"
	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

func realCurator(tb testing.TB, path string) curate.Curator {
	chat, err := llm.LoadChat(path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = chat.Close() })
	return modelled.New(chat)
}

var (
	raise = curate.Statement{Text: "Rent is now 950", Type: memory.Fact, Since: june10.AddDate(1, 0, 0)}
	flat  = curate.Digest{Previous: "The flat is in Ghent.", Statements: []curate.Statement{raise}, Tokens: 60}
)

// The model is too small to be right. This shows that llama.cpp takes each grammar, and that what it allows decodes.
func TestARealModelAnswersEachJobInForm(t *testing.T) {
	c := realCurator(t, llmtest.Chat(t))
	_, extractErr := c.Extract(t.Context(), moving)
	verdict, judgeErr := c.Judge(t.Context(), rent, raise)
	summary, summaryErr := c.Summarise(t.Context(), flat)
	if err := errors.Join(extractErr, judgeErr, summaryErr); err != nil {
		t.Fatal(err)
	}
	if verdict.Finding == "" || summary == "" || recall.Tokens(summary) > flat.Tokens {
		t.Errorf("got %+v and %q", verdict, summary)
	}
}

// BenchmarkJobs times each job once its system prompt has been read.
func BenchmarkJobs(b *testing.B) {
	c := realCurator(b, cmp.Or(os.Getenv("CAIRN_BENCH_MODEL"), llmtest.Chat(b)))
	for name, job := range map[string]func() (any, error){
		"extract":   func() (any, error) { return c.Extract(b.Context(), moving) },
		"judge":     func() (any, error) { return c.Judge(b.Context(), rent, raise) },
		"summarise": func() (any, error) { return c.Summarise(b.Context(), flat) },
	} {
		b.Run(name, func(b *testing.B) {
			_, err := job()
			for b.Loop() && err == nil {
				_, err = job()
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
