package evaluation

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// byWords runs a set with no embedder, and checks that no vault is left.
func byWords(ctx context.Context, t *testing.T, content string, opts Options) (Report, error) {
	t.Helper()
	set, err := Open(write(t, content), "")
	if err != nil {
		t.Fatal(err)
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	if opts.Models, opts.Curator = t.TempDir(), cmp.Or(opts.Curator, "rules"); opts.Embedder == "" {
		opts.Embedder = "off"
	}
	report, err := Run(ctx, set, opts)
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
	return report, err
}

func TestARunFindsWhatIsThereAndNothingElse(t *testing.T) {
	report, err := byWords(t.Context(), t, sample(t, "locomo.json"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][2]float64{}
	for _, f := range report.Categories {
		got[f.Category] = [2]float64{f.Recall, f.InContext}
	}
	same(t, "found, and in the context", got, map[string][2]float64{"single-hop": {1, 1}, "multi-hop": {1, 1}, "adversarial": {0, 0}})
	same(t, "counts", []int{report.Messages, report.Skipped, len(report.Misses)}, []int{4, 1, 1})
}

func TestMessagesThatIngestRefusesAreCounted(t *testing.T) {
	report, err := byWords(t.Context(), t, strings.Replace(sample(t, "longmemeval.json"), `"assistant"`, `"narrator"`, 1), Options{})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "stored and left out", []int{report.Messages, report.LeftOut}, []int{5, 1})
}

func TestAblationShowsWhatDatesAreWorth(t *testing.T) {
	const trips = `=== trips | 2021-06-17
== march | 2021-03-10
user @march: Back from a trip to Ghent.
== may | 2021-05-10
user: Back from a trip to Porto.
? dates | Which trip was last March? | march=Ghent
`
	report, err := byWords(t.Context(), t, trips, Options{Ablate: true, Curator: "off"})
	if err != nil {
		t.Fatal(err)
	}
	first := map[string]float64{"nothing": report.Overall.Hit1}
	for _, without := range report.Ablation {
		first[without.Category] = without.Hit1
	}
	same(t, "first without nothing, speaker and dates", []float64{first["nothing"], first["speaker"], first["dates"]}, []float64{1, 1, 0})
}

func TestAThoroughRunSaysThatItHadNoReranker(t *testing.T) {
	report, err := byWords(t.Context(), t, smallSuite, Options{Request: wire.RecallRequest{Thorough: true}})
	if err != nil || len(report.Notes) != 1 || !strings.Contains(report.Notes[0], "reranker is not installed") {
		t.Errorf("got %q, %v", report.Notes, err)
	}
}

func TestHistoriesDoNotSeeEachOther(t *testing.T) {
	other := "=== work | 2026-06-17\n== a | 2026-01-05\nuser: Deploys are on Tuesdays.\n? no-answer | bike lock\n"
	report, err := byWords(t.Context(), t, smallSuite+other, Options{})
	if err != nil {
		t.Fatal(err)
	}
	same(t, "quiet", report.Overall.Quiet, Tally{2, 2})
	same(t, "found", report.Overall.Recall, 1.0)
}

func TestALimitIsSpreadOverTheSet(t *testing.T) {
	r := run{total: 10, chosen: 3}
	var chosen []string
	for _, history := range []string{"a b c", "d", "e f g h i j"} {
		var questions []Question
		for _, text := range strings.Fields(history) {
			questions = append(questions, Question{Text: text})
		}
		for _, q := range r.choose(questions) {
			chosen = append(chosen, q.Text)
		}
	}
	same(t, "chosen", chosen, []string{"d", "g", "j"})
}

func TestAMissingEmbedderIsNotScoredAsWords(t *testing.T) {
	_, err := byWords(t.Context(), t, smallSuite, Options{Embedder: "default"})
	if memory.CodeOf(err) != memory.Unavailable || !strings.Contains(err.Error(), "cairn model pull") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedRunGivesNoScore(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := byWords(ctx, t, smallSuite, Options{Progress: func(done, _ int) {
		if done == 1 {
			stop()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
