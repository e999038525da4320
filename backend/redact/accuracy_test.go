package redact_test

import (
	"slices"
	"testing"

	"cairn/backend/redact"
)

var (
	developmentSets = []string{"secrets", "personal", "harmless"}
	allSets         = append([]string{"later", "last", "commands", "words"}, developmentSets...)
	everything      = redact.Options{Personal: true}
)

// A score is strict: a marked stretch counts only if all of it went, and a
// removal only if it took nothing else.
type score struct{ marked, caught, removed, right int }

func (s score) precision() float64 { return float64(s.right) / float64(s.removed) }
func (s score) recall() float64    { return float64(s.caught) / float64(s.marked) }

func countWithin(inner, outer []stretch) int {
	n := 0
	for _, in := range inner {
		if slices.ContainsFunc(outer, func(out stretch) bool { return out.start <= in.start && in.end <= out.end }) {
			n++
		}
	}
	return n
}

func measure(t *testing.T, cases []labelledCase) score {
	t.Helper()
	var total score
	for _, c := range cases {
		output, _ := redact.Text(c.text, everything)
		removed := removedStretches(t, c.text, output)
		caught, right := countWithin(c.marked, removed), countWithin(removed, c.marked)
		if caught < len(c.marked) || right < len(removed) {
			t.Logf("wrong: %s\n  got: %q", c.line, output)
		}
		total = score{total.marked + len(c.marked), total.caught + caught, total.removed + len(removed), total.right + right}
	}
	return total
}

func TestPrecisionAndRecall(t *testing.T) {
	const target = 0.97
	for name, sets := range map[string][]string{"development": developmentSets, "later": {"later"}, "last": {"last"}} {
		t.Run(name, func(t *testing.T) {
			cases := loadCases(t, 1, sets...)
			s := measure(t, cases)
			t.Logf("%d cases: precision %.3f (%d/%d), recall %.3f (%d/%d)",
				len(cases), s.precision(), s.right, s.removed, s.recall(), s.caught, s.marked)
			if !(s.precision() >= target && s.recall() >= target) {
				t.Errorf("precision and recall must both reach %.2f", target)
			}
		})
	}
}

// Every command that an agent ran is stored, so none of these forms may be missed or cut.
func TestCommandsAndWords(t *testing.T) {
	for _, c := range loadCases(t, 1, "commands", "words") {
		output, _ := redact.Text(c.text, redact.Options{})
		if !slices.Equal(removedStretches(t, c.text, output), c.marked) {
			t.Errorf("%s\n  got: %s", c.line, output)
		}
	}
}

// A key must not slip through because its random characters happen to read
// like words.
func TestRecallHoldsForOtherRandomKeys(t *testing.T) {
	var cases []labelledCase
	for seed := range uint64(40) {
		cases = append(cases, loadCases(t, 100+seed, "secrets")...)
	}
	if s := measure(t, cases); s.recall() < 0.995 {
		t.Errorf("recall = %.4f (%d/%d), want 0.995 or more", s.recall(), s.caught, s.marked)
	}
}
