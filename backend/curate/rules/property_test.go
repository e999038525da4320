package rules_test

import (
	"context"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cairn/backend/curate"
	"cairn/backend/curate/graph"
	"cairn/backend/curate/rules"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

var fragments = strings.Split("I|we|my sister|she|it|The API|Ines|live in|moved "+
	"to|use|don't|always|never|is|from|no longer|need to|decided|Ghent|Redis|900|"+
	"yesterday|next Friday|14 March|until|yes|the second one|let's do that|I suggest|or|and|btw|remember that|aka|"+
	",|.|?|:|(|)|\"|```|\n|\n1.|\n2.|\n-|\n#|Where|Fix:|**|>|我住在|昨天|ich wohne|j'|'s|İ|\xff|\x00|[forgotten]", "|")

// holdsForAnyText checks the promises that do not depend on what the texts mean.
func holdsForAnyText(ctx context.Context, fail func(string, ...any), first, second, third string) {
	curator := rules.New()
	for _, passage := range []curate.Passage{chat(first, second, third), work(first, "Committed: "+second+" — "+third, second+third)} {
		found, err := curator.Extract(ctx, passage)
		if err != nil {
			fail("Extract: %v", err)
		}
		for _, c := range found {
			misquotes := slices.ContainsFunc(c.Quotes, func(q curate.Quote) bool {
				// A user's bare answer is kept with the question, which is the only quotation that may be another's.
				question := q == c.Quotes[0] && len(c.Quotes) > 1 && strings.HasSuffix(q.Text, "?") && !c.Lasting
				return !strings.Contains(passage.Turns[q.Turn].Text, q.Text) || passage.Turns[q.Turn].Role != c.Author && !question
			})
			if misquotes || len(c.Quotes) == 0 || len(c.Text) > curate.MaxCandidateBytes || strings.Contains(c.Text, memory.WithheldMark) {
				fail("got %+v", c)
			}
		}
	}
	for line := range strings.SplitSeq(rules.OwnWords(first), "\n") {
		if !strings.Contains(first, line) {
			fail("%q is not in the text", line)
		}
	}
	earlier, later := statement(first), statement(third)
	if v, err := curator.Judge(ctx, earlier, later); err != nil || v.Reason == "" || v.Sure ||
		v.Finding == curate.Updates || v.Finding == curate.Ends {
		fail("Judge: %+v, %v", v, err)
	}
	summary, err := curator.Summarise(ctx, curate.Digest{Previous: second, Statements: []curate.Statement{earlier, later}, Tokens: 20})
	if err != nil || recall.Tokens(summary) > 20 {
		fail("Summarise: %q, %v", summary, err)
	}
	for _, entity := range graph.Of(first).Entities {
		if !strings.Contains(first, entity.Name) {
			fail("%q is not in the text", entity.Name)
		}
	}
}

func TestAnyTextIsQuotedExactlyAndRetiresNothing(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 14), func(parts []string) string { return strings.Join(parts, " ") })
	rapid.Check(t, func(t *rapid.T) {
		holdsForAnyText(t.Context(), t.Fatalf, text.Draw(t, "first"), text.Draw(t, "second"), text.Draw(t, "third"))
	})
}

func FuzzCurator(f *testing.F) {
	f.Add("I moved to Ghent yesterday. She's called Jo.", "1. Redis\n2. Kafka", "yes, the second one")
	f.Add("Rent is 900", "We could use (a) tabs or (b) spaces.", "Rent went up from 900 to 950 last month")
	f.Add("我对花生过敏，好吗？", "I suggest we use Redis?", "ok let's do that\n```\ncode")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		holdsForAnyText(t.Context(), t.Fatalf, first, second, third)
	})
}
