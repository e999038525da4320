package rules_test

import (
	"strings"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/recall"
)

func statement(text string) curate.Statement {
	return curate.Statement{Text: text, Type: rules.TypeOf(text)}
}

func TestJudge(t *testing.T) {
	for want, pairs := range map[curate.Finding][][2]string{
		curate.Compatible: {
			{"Ines works at Larkmoor", "Ines runs the Larkmoor chess club"},
			{"Port 8080 is the API", "Port 8081 is the admin page"},
			{"standup note 1", "standup note 2"},
			{"work 0", "work 2"},
			{"Run 4", "Run 5"},
			{"Bridge 3 says 7", "Bridge 3 says 8"},
			{"Bridge 3 says 3", "Bridge 3 says 7"},
			{"Bridge 3 says 7", "Bridge 7 says 3"},
			{"Ticket 41 is about billing", "Ticket 42 is about billing"},
			{"I speak French", "I speak German"},
			{"My sister lives in Graz", "I live in Linz"},
			{"Ana: I live in Graz", "Bo: I live in Linz"},
			{"I live in Lisbon", "I lived in Madrid for three years"},
			{"I live in Leeds", "We moved to Postgres"},
			{"Billing depends on Auth", "Auth depends on Billing"},
			{"We use Postgres for orders", "We use MongoDB for logs"},
			{"I ran 5 km on 3 May 2025", "I ran 8 km on 10 May 2025"},
			{"Need to book flights to Rome", "Booked the hotel in Rome"},
			{"I live in Cairo", "I work in Giza now"},
			{"The app supports English", "The app now supports German"},
			{"I have Netflix", "I cancelled Spotify"},
			{"I like Python", "I like Python's type hints"},
			{"I drink coffee", "I don't drink coffee after 3pm"},
		},
		curate.Same: {
			{"I live in Ghent", "The user lives in Ghent."},
			{"Billing uses PostgreSQL", "billing uses Postgres"},
		},
		curate.Extends: {{"I play bass", "I play bass in a wedding band"}},
		curate.Updates: {
			{"I like early meetings", "I can't stand early meetings"},
			{"Rent is 900", "Rent is 950"},
			{"Boiler code is amber", "Boiler code is teal"},
			{"I moved to Ghent on 2022-06-09", "Moved to Porto in 2025"},
			{"The user works at Acme", "I work at Globex now"},
			{"I use Vim", "I switched from Vim to Helix"},
			{"Ich wohne in Graz", "Ich wohne jetzt in Wien"},
			{"我住在北京", "我搬到上海了"},
		},
		curate.Ends: {
			{"Need to rotate the staging certificate", "Rotated the staging certificate"},
			{"I play tennis", "I no longer play tennis"},
		},
		curate.Doubtful: {
			{"I live in Lisbon", "I live in Alfama"},
			{"I'm vegan", "I eat fish"},
			{"I volunteer at Oxfam", "I now volunteer at Shelter"},
			{"I live in Leeds", "I will be living in Bristol next year"},
		},
	} {
		for _, pair := range pairs {
			got, err := rules.New().Judge(t.Context(), statement(pair[0]), statement(pair[1]))
			if err != nil || got.Finding != want || !strings.HasSuffix(got.Reason, ".") {
				t.Errorf("%q then %q: got %+v, %v; want %s", pair[0], pair[1], got, err, want)
			}
		}
	}
}

func TestSummariseKeepsWhatMattersAndIsCurrent(t *testing.T) {
	summarise := func(tokens int) string {
		summary, err := rules.New().Summarise(t.Context(), curate.Digest{
			Previous:   "I'm allergic to peanuts\nRent is 900\nI visited the Oslo zoo in 2019",
			Statements: []curate.Statement{statement("Rent is 950"), statement("The user is allergic to peanuts")},
			Tokens:     tokens,
		})
		if err != nil || recall.Tokens(summary) > tokens {
			t.Fatalf("%d tokens: got %q, %v", tokens, summary, err)
		}
		return summary
	}
	for tokens, want := range map[int]string{
		100: "I visited the Oslo zoo in 2019\nRent is 950\nThe user is allergic to peanuts",
		8:   "The user is allergic to peanuts",
		0:   "",
	} {
		if got := summarise(tokens); got != want {
			t.Errorf("%d tokens: got %q, want %q", tokens, got, want)
		}
	}
}

func BenchmarkJudge(b *testing.B) {
	earlier, later := statement("The orders service listens on port 7300"), statement("The orders service now listens on port 7450")
	for b.Loop() {
		if _, err := rules.New().Judge(b.Context(), earlier, later); err != nil {
			b.Fatal(err)
		}
	}
}
