package rules_test

import (
	"testing"

	"cairn/backend/curate/eval"
	"cairn/backend/curate/rules"
)

func TestTuningHalfMeetsTheFigures(t *testing.T) {
	curator := rules.New()
	score, err := eval.Run(t.Context(), eval.Subject{Extract: curator.Extract, Judge: curator.Judge}, eval.Options{Half: eval.Tuning})
	if err != nil {
		t.Fatal(err)
	}
	for _, miss := range score.Misses {
		t.Log(miss)
	}
	for _, figure := range score.Figures(false) {
		t.Logf("%s: %d of %d", figure.Name, figure.Count, figure.Of)
		if !figure.Met {
			t.Errorf("%s: got %.3f, target %.3f", figure.Name, figure.Value, figure.Target)
		}
	}
}
