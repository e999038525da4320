package rules_test

import (
	"strings"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/curate/eval"
	"cairn/backend/curate/rules"
	"cairn/backend/recall"
)

func TestJudge(t *testing.T) { bothWays(t, judgesRightly) }

func judgesRightly(t reader) {
	for want, pairs := range map[curate.Finding][][2]string{
		curate.Compatible: {
			{"Ines works at Larkmoor", "Ines runs the Larkmoor chess club"},
			{"Port 8080 is the API", "Port 8081 is the admin page"},
			{"standup note 1", "standup note 2"},
			{"work 0", "work 2"},
			{"Run 4", "Run 5"},
			{"Bridge 3 says 7", "Bridge 7 says 3"},
			{"Ticket 41 is about billing", "Ticket 42 is about billing"},
			{"I speak French", "I speak German"},
			{"My sister lives in Graz", "I live in Linz"},
			{"Ana: I live in Graz", "Bo: I live in Linz"},
			{"Ana: I live in Graz", "Bo: I moved to Linz"},
			{"Ana: I speak French", "Ana: I speak German"},
			{"Ana: I've been volunteering at the food bank on most weekends", "Ana: I'm also helping to run the food bank's winter appeal now"},
			{"Billing depends on Auth", "Auth depends on Billing"},
			{"We use Postgres for orders", "We use MongoDB for logs"},
			{"I ran 5 km on 3 May 2025", "I ran 8 km on 10 May 2025"},
			{"Need to book flights to Rome", "Booked the hotel in Rome"},
			{"I have Netflix", "I cancelled Spotify"},
			{"I like Python", "I like Python's type hints"},
			{"I play bass", "I play bass on weekends"},
		},
		curate.Same:    {{"I live in Ghent", "The user lives in Ghent."}, {"I'm vegan", "The user is vegan"}},
		curate.Extends: {{"I have two kids", "I have two kids, Ella and Finn"}},
		curate.Doubtful: {
			{"I like early meetings", "I can't stand early meetings"},
			{"Ana: I live in Lisbon", "Ana: I moved to Porto"},
			{"Rent is 900", "Rent is 950"},
			{"Boiler code is amber", "Boiler code is teal"},
			{"I live in Lisbon", "I live in Alfama"},
			{"I live in Lisbon", "I moved to Porto"},
			{"The user works at Acme", "I work at Globex now"},
			{"I use Vim", "I switched from Vim to Helix"},
			{"Ich wohne in Graz", "Ich wohne jetzt in Wien"},
			{"Need to rotate the staging certificate", "Rotated the staging certificate"},
			{"I play tennis", "I no longer play tennis"},
		},
	} {
		for _, pair := range pairs {
			got, err := eval.SubjectOf(rules.New(), t.embedder).Judge(t.Context(), statement(pair[0]), statement(pair[1]))
			if err != nil || got.Finding != want || !strings.HasSuffix(got.Reason, ".") {
				t.Errorf("%q then %q: got %+v, %v; want %s", pair[0], pair[1], got, err, want)
			}
		}
	}
}

func TestSummariseListsTheNewestThatFit(t *testing.T) {
	for tokens, want := range map[int]string{100: "I'm allergic to peanuts\nWe chose Postgres\nRent is 950", 6: "Rent is 950", 0: ""} {
		got, err := rules.New().Summarise(t.Context(), curate.Digest{
			Previous:   "I'm allergic to peanuts\nRent is 950",
			Statements: []curate.Statement{statement("We chose Postgres"), statement("Rent is 950")},
			Tokens:     tokens,
		})
		if err != nil || got != want || recall.Tokens(got) > tokens {
			t.Errorf("%d tokens: got %q, %v; want %q", tokens, got, err, want)
		}
	}
}
