package evaluation

import (
	"strings"
	"testing"
	"time"
)

// ranking makes a reply of ids, of which the first three are in the context.
func ranking(ids string) (r reply) {
	for i, id := range strings.Fields(ids) {
		r.ranked = append(r.ranked, found{id: id, text: "text of " + id, inContext: i < 3})
		if i < 3 {
			r.context += "text of " + id + "\n"
		}
	}
	r.offered = r.ranked
	return r
}

func TestFiguresAgreeWithArithmetic(t *testing.T) {
	var marks []mark
	for i, c := range []struct {
		question Question
		results  string
	}{
		{Question{Evidence: []Evidence{{ID: "a"}}}, "a x"},
		{Question{Evidence: []Evidence{{ID: "a"}, {ID: "b"}}, Stale: []string{"old"}}, "old b x x x x x x x x a"},
		{Question{Evidence: []Evidence{{ID: "a"}}, Stale: []string{"old"}}, "x x x x x x x x x a old"},
		{Question{Evidence: []Evidence{{ID: "a"}}, Stale: []string{"old"}}, "x x x x x x x x x x a"},
		{Question{}, ""},
		{Question{}, "x"},
	} {
		r := ranking(c.results)
		r.tokens, r.took = 100*i, time.Duration(6-i)*time.Millisecond
		marks = append(marks, score(&c.question, r))
	}
	want := Figures{
		Category: "all", Questions: 6, Answerable: 4, Recall: 2.5 / 4, MRR: 1.6 / 4, Hit1: 0.25, Hit5: 0.5, Hit10: 0.75,
		InContext: 1.5 / 4, Whole: 1.5 / 4, Current: Tally{1, 3}, Quiet: Tally{1, 2}, Tokens: 250, P50: 3, P95: 6,
	}
	if got := sum("all", marks); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAnExcerptCountsOnlyWithItsKey(t *testing.T) {
	results := []found{{id: "log", text: "Much noise.\nThe port is 8443. More noise.", inContext: true}}
	q := &Question{Evidence: []Evidence{{"log", "port is 8443"}}}
	for context, want := range map[string][2]float64{
		"Much noise. […]":                           {0, 0},
		"[…] The port is 8443. […]":                 {1, 0},
		"Much noise. The port is 8443. More noise.": {1, 1},
	} {
		if m := score(q, reply{ranked: results, offered: results, context: context}); [2]float64{m.inContext, m.whole} != want {
			t.Errorf("%q: in context %v and whole %v, want %v", context, m.inContext, m.whole, want)
		}
	}
}

func TestAMemoryInTheSameWordsShowsItsMessage(t *testing.T) {
	for shown, want := range map[string]float64{"My old tent leaks": 1, "The tent leaks": 0} {
		results := []found{{text: shown, inContext: true}, {id: "a", text: "my old tent leaks."}}
		if m := score(&Question{Evidence: []Evidence{{ID: "a"}}}, reply{offered: results, context: shown}); m.inContext != want || m.whole != want {
			t.Errorf("%q: in context %v and whole %v, want %v", shown, m.inContext, m.whole, want)
		}
	}
}

func TestADrawnMemoryStandsForItsSourceOnlyWithTheKey(t *testing.T) {
	drawn := found{sources: []string{"a"}, text: "Billing runs on Postgres"}
	for evidence, want := range map[Evidence]bool{{"a", "postgres"}: true, {"a", "Redis"}: false, {"a", ""}: false, {"b", "Postgres"}: false} {
		if drawn.is(evidence) != want {
			t.Errorf("%v: got %v", evidence, !want)
		}
	}
}
