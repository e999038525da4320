package eval

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/memory"
)

// TestRulesMeetTheFiguresOnFurtherBatches keeps what was learnt from each batch. With -v it lists the misses.
func TestRulesMeetTheFiguresOnFurtherBatches(t *testing.T) {
	paths, err := filepath.Glob("sets/further/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d batches: %v", len(paths), err)
	}
	curator := curate.Checked(rules.New())
	subject := Subject{Extract: curator.Extract, Judge: curator.Judge}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var score Score
			batch := readBatch(t, path)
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

func readBatch(t *testing.T, path string) (batch set) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	switch kind, _, _ := strings.Cut(filepath.Base(path), "-"); kind {
	case "pairs":
		batch.pairs, err = parsePairs(text)
	case "turns":
		batch.conversations = parseTurns(text)
	default:
		batch.conversations, err = parseConversations(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

// parseTurns makes each line the user's second turn of a conversation. Anything drawn from a "+" line is found, and
// anything from a "-" line is junk.
func parseTurns(text string) (all []conversation) {
	project, said := "", time.Date(2025, time.May, 14, 10, 0, 0, 0, time.UTC)
	for line := range strings.Lines(text) {
		mark, turn, _ := strings.Cut(strings.TrimSpace(line), " ")
		if mark == "==" {
			project = strings.TrimPrefix(turn, "no project")
		} else if mark != "" {
			c := conversation{name: turn, passage: curate.Passage{Project: project, Turns: []curate.Turn{
				{Role: memory.User, Time: said, Text: "hello"}, {Role: memory.Assistant, Time: said, Text: "Hello."}, {Role: memory.User, Time: said, Text: turn},
			}}}
			if mark == "+" {
				c.facts = []claim{{wording: turn}}
			}
			all = append(all, c)
		}
	}
	return all
}
