package eval

import (
	"testing"

	"cairn/backend/llm/llmtest"
)

// floors lie a little under what `cairn eval suite` measures. Raise them as recall improves.
var floors = map[string]Figures{
	"all":       {Recall: 0.74, MRR: 0.52, InContext: 0.74, Current: Tally{Right: 4}, Quiet: Tally{Right: 1}},
	"broad":     {Recall: 0.42},
	"dates":     {Recall: 0.70, MRR: 0.33},
	"decisions": {Recall: 0.72, MRR: 0.48},
	"languages": {Recall: 0.88, MRR: 0.60},
	"long":      {Recall: 0.84, InContext: 0.45},
	"multi-hop": {Recall: 0.70},
	"personal":  {Recall: 0.66},
	"updates":   {Recall: 0.80, MRR: 0.42},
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
