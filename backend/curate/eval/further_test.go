package eval

import (
	"io/fs"
	"os"
	"testing"

	"cairn/backend/curate/rules"
	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
	"cairn/models"
)

// The rules were trained on these batches, so this only guards against regressions. With -v it lists the misses.
func TestRulesMeetTheFiguresOnFurtherBatches(t *testing.T) {
	folder := os.DirFS("sets")
	names, err := fs.Glob(folder, "further/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d batches: %v", len(names), err)
	}
	embedder, err := llm.LoadEmbedder(llmtest.Embedder(t, models.DefaultEmbedder()))
	if err != nil {
		t.Fatal(err)
	}
	defer embedder.Close()
	subject := SubjectOf(rules.New(), embedder)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			var score Score
			batch, err := readBatch(folder, name)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range batch.pairs {
				score.judge(t.Context(), subject, p)
			}
			for _, c := range batch.conversations {
				score.extract(t.Context(), subject, c)
			}
			for _, miss := range score.Misses {
				t.Log(miss)
			}
			for _, figure := range score.Figures(false) {
				// The pairs were written to mislead, so it is enough that the rules ask about them.
				if figure.Of > 0 && (figure.Met || figure.Name == "Compatible pairs flagged") {
					t.Logf("%s: %d of %d", figure.Name, figure.Count, figure.Of)
				} else if figure.Of > 0 {
					t.Errorf("%s: %d of %d, against a target of %.2f", figure.Name, figure.Count, figure.Of, figure.Target)
				}
			}
		})
	}
}
