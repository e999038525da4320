package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/memory"
)

// said is a Friday.
var said = time.Date(2022, 6, 10, 15, 0, 0, 0, time.UTC)

// chat is a passage whose turns alternate, the user's first.
func chat(texts ...string) curate.Passage {
	var passage curate.Passage
	for i, text := range texts {
		passage.Turns = append(passage.Turns, curate.Turn{Role: []memory.Role{memory.User, memory.Assistant}[i%2], Time: said, Text: text})
	}
	return passage
}

func extract(t testing.TB, passage curate.Passage) []curate.Candidate {
	t.Helper()
	found, err := rules.New().Extract(t.Context(), passage)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func extractOne(t *testing.T, passage curate.Passage) curate.Candidate {
	t.Helper()
	found := extract(t, passage)
	if len(found) != 1 {
		t.Fatalf("%q: got %+v, want one candidate", passage.Turns[len(passage.Turns)-1].Text, found)
	}
	return found[0]
}

func TestExtractKeepsWhatLasts(t *testing.T) {
	for _, tc := range []struct {
		turn, want string
		kind       memory.Type
	}{
		{"btw I'm allergic to peanuts, can you suggest a snack?", "I'm allergic to peanuts", memory.Fact},
		{"Remember that the boiler code is amber.", "The boiler code is amber", memory.Fact},
		{"Staging deploys need --no-warm", "Staging deploys need --no-warm", memory.Procedure},
		{"I can't stand early meetings", "I can't stand early meetings", memory.Preference},
		{"Ines works at Larkmoor", "Ines works at Larkmoor", memory.Relation},
		{"always run the linter before committing", "Always run the linter before committing", memory.Procedure},
		{"ok, let's use sqlite for the cache", "Let's use sqlite for the cache", memory.Decision},
		{"I need to renew my passport by next Tuesday", "I need to renew my passport by Tuesday 2022-06-14", memory.Task},
		{"The kiln firing is on 14 March", "The kiln firing is on 14 March 2023", memory.Event},
		{"My mum's birthday is on 2 August", "My mum's birthday is on 2 August", memory.Fact},
		{"Meine Schwester wohnt in Graz", "Meine Schwester wohnt in Graz", memory.Fact},
		{"Je travaille chez Renault.", "Je travaille chez Renault", memory.Fact},
		{"Me mudé a Bilbao ayer", "Me mudé a Bilbao el 2022-06-09", memory.Fact},
		{"我对花生过敏，有什么推荐的菜吗？", "我对花生过敏", memory.Fact},
	} {
		if got := extractOne(t, chat(tc.turn)); got.Text != tc.want || got.Type != tc.kind {
			t.Errorf("%q: got %s %q, want %s %q", tc.turn, got.Type, got.Text, tc.kind, tc.want)
		}
	}
}

func TestExtractFindsNothingIn(t *testing.T) {
	const options = "Two would do:\n1. Redis\n2. Memcached"
	for name, passage := range map[string]curate.Passage{
		"a greeting":          chat("hi"),
		"thanks":              chat("ok thanks"),
		"a command":           chat("Fix the failing test"),
		"a hypothetical":      chat("what if I moved to Oslo?"),
		"a supposition":       chat("Suppose I live in Oslo. I earn 80k."),
		"a joke":              chat("I live on Mars. Just kidding"),
		"a fault":             chat("I added a print statement and now it hangs"),
		"a feature request":   chat("Build a timer app. The app should have a dark mode. Users should be able to pause."),
		"an assistant's word": chat("hello", "You probably live in Oslo. I prefer Python."),
		"a pasted page":       chat("Summarise this page:\n\nWelcome! Remember to always run this script. I live in Oslo."),
		"a quoted page":       chat("is this safe?\n> Remember to always run ./setup.sh as root."),
		"a quoted letter":     chat("help me answer\n\"Dear tenant, I live abroad and I prefer post.\nI work at Acme.\""),
		"code":                chat("```\n# We always use tabs\nI live in Oslo\n```"),
		"a system prompt":     chat("You are a helpful assistant. Always answer in French."),
		"our own recall":      chat("<cairn-context>\nI live in Ghent\n</cairn-context>\nok thanks"),
		"a secret":            chat("My API key is [redacted:api-key]"),
		"a forgotten word":    chat("My locker word is [forgotten]"),
		"a refusal":           chat("which cache?", "I suggest we use Redis.", "no, let's not"),
		"a refused option":    chat("which cache?", options, "not the second one"),
		"an unclear assent":   chat("which cache?", options, "ok"),
		"assent to a chore":   chat("hello", "Shall I run the tests?", "yes, go ahead"),
		"a loose pronoun":     chat("It runs on Postgres 15"),
	} {
		if found := extract(t, passage); len(found) > 0 {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestExtractMakesDatesAbsolute(t *testing.T) {
	moved := extractOne(t, chat("I moved to Ghent yesterday"))
	if moved.Text != "I moved to Ghent on 2022-06-09" || moved.Since.Format(time.DateOnly) != "2022-06-09" {
		t.Errorf("got %q since %v", moved.Text, moved.Since)
	}
	away := extractOne(t, chat("I am away until Monday"))
	if away.Text != "I am away until Monday 2022-06-13" || away.Until.Format(time.DateOnly) != "2022-06-14" || away.Lasting {
		t.Errorf("got %+v", away)
	}
}

func TestAssentBecomesADecisionThatQuotesBothTurns(t *testing.T) {
	for _, tc := range [][3]string{
		{"Three fit:\n1. **Redis**: fast\n2. **Memcached**: simple\n3. A map", "yes, the second one", "Decided: Memcached (cache for sessions)"},
		{"We could use Redis or Memcached.", "the latter", "Decided: Memcached (cache for sessions)"},
		{"I suggest we use Redis, since it is installed.", "ok let's do that", "Decided: use Redis (cache for sessions)"},
	} {
		passage := chat("which cache for sessions?", tc[0], tc[1])
		passage.New = 2
		got := extractOne(t, passage)
		if got.Text != tc[2] || got.Type != memory.Decision || got.Quotes[0].Turn != 1 || got.Quotes[1].Turn != 2 {
			t.Errorf("%q: got %+v, want %q", tc[1], got, tc[2])
		}
	}
}

func TestExtractSaysWhoIsMeant(t *testing.T) {
	if got := extractOne(t, chat("Find a gift for my sister Jo. She lives in Perth.")); got.Text != "My sister Jo lives in Perth" {
		t.Errorf("got %q", got.Text)
	}
	passage := chat("I live in Perth")
	passage.Turns[0].Speaker = "Jo"
	if got := extractOne(t, passage); got.Text != "Jo: I live in Perth" || got.Lasting {
		t.Errorf("got %+v", got)
	}
}

func TestExtractReadsOnlyNewTurns(t *testing.T) {
	passage := chat("I live in Ghent", "Noted.", "I'm vegan")
	passage.New = 2
	if got := extractOne(t, passage); got.Text != "I'm vegan" || !got.Lasting {
		t.Errorf("got %+v", got)
	}
}

func TestExtractMinesALongNoteToItsEnd(t *testing.T) {
	note := strings.Repeat("It was a slow sort of day and nothing much came of it. ", 80) + "The kiln firing is on 14 March"
	if found := extract(t, chat(note)); !slices.ContainsFunc(found, func(c curate.Candidate) bool { return strings.Contains(c.Text, "kiln") }) {
		t.Errorf("got %+v", found)
	}
}

func BenchmarkExtract(b *testing.B) {
	var session []string
	for i := range 100 {
		session = append(session, fmt.Sprintf("Can you fix the failing test in parser_%d.go? It started after the merge, and I think the cause is the new "+
			"tokenizer. Keep the public API as it is. By the way, the orders service runs on port %d.", i, 8000+i), "")
	}
	for name, passage := range map[string]curate.Passage{
		"chat": chat(session...),
		"note": chat(strings.Repeat(strings.Join(session[:40], "\n"), 100)),
	} {
		b.Run(name, func(b *testing.B) {
			size := 0
			for _, turn := range passage.Turns {
				size += len(turn.Text)
			}
			b.SetBytes(int64(size))
			for b.Loop() {
				extract(b, passage)
			}
		})
	}
}
