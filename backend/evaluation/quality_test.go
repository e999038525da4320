package evaluation

import (
	"testing"

	"cairn/backend/llm/llmtest"
)

// floors lie a little under what `cairn eval suite` measures. Raise them as recall improves.
var floors = map[string]Figures{
	"all":       {Recall: 0.81, MRR: 0.60, InContext: 0.81, Current: Tally{Right: 7}, Quiet: Tally{Right: 9}},
	"broad":     {Recall: 0.38},
	"dates":     {Recall: 0.80, MRR: 0.58},
	"decisions": {Recall: 0.78, MRR: 0.48},
	"languages": {Recall: 0.90, MRR: 0.64},
	"long":      {Recall: 0.90, InContext: 0.60},
	"multi-hop": {Recall: 0.80},
	"personal":  {Recall: 0.80},
	"updates":   {Recall: 0.85, MRR: 0.48},
}

func TestRecallKeepsItsQuality(t *testing.T) {
	_, models := llmtest.Assets(t)
	report, err := Run(t.Context(), BuiltIn(), Options{Models: models, Curator: "rules"})
	if err != nil {
		t.Fatal(err)
	}
	measured := map[string]Figures{}
	for _, f := range append(report.Categories, report.Overall) {
		measured[f.Category] = f
	}
	for category, floor := range floors {
		got := measured[category]
		for name, pair := range map[string][2]float64{
			"R@10": {got.Recall, floor.Recall}, "MRR": {got.MRR, floor.MRR}, "evidence in the context": {got.InContext, floor.InContext},
			"current answers first": {float64(got.Current.Right), float64(floor.Current.Right)},
			"quiet replies":         {float64(got.Quiet.Right), float64(floor.Quiet.Right)},
		} {
			if pair[0] < pair[1] {
				t.Errorf("%s: %s is %.3f, under its floor of %.2f. See `cairn eval suite --misses`.", category, name, pair[0], pair[1])
			}
		}
	}
}
