package precedent

import "testing"

func TestLearnWeighsWhatTellsTheAnswersApart(t *testing.T) {
	var examples []Example
	for range 50 {
		examples = append(examples, Example{[]string{"both", "lasts"}, true}, Example{[]string{"both", "passes"}, false})
	}
	w := Learn(examples)
	yes, no, neither := w.Chance([]string{"lasts", "unseen"}), w.Chance([]string{"passes"}), w.Chance([]string{"both"})
	if yes < 0.8 || no > 0.2 || neither < 0.4 || neither > 0.6 {
		t.Errorf("got %.2f, %.2f and %.2f", yes, no, neither)
	}
	if again := Learn(examples).Chance([]string{"lasts"}); again != yes {
		t.Errorf("learnt again: got %v, want %v", again, yes)
	}
}
