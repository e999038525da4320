package rules_test

import (
	"testing"
	"time"

	"cairn/backend/curate/rules"
	"cairn/backend/memory"
)

func TestDescribeMakesDatesAbsolute(t *testing.T) {
	const never = "0001-01-01"
	for text, want := range map[string][3]string{
		"I moved to Ghent yesterday":     {"I moved to Ghent on 2022-06-09", "2022-06-09", never},
		"I am away until Monday":         {"I am away until Monday 2022-06-13", never, "2022-06-14"},
		"I am away until tomorrow":       {"I am away until 2022-06-11", never, "2022-06-12"},
		"We married on Tuesday":          {"We married on Tuesday 2022-06-07", "2022-06-07", never},
		"I joined Acme two months ago":   {"I joined Acme in April 2022", "2022-04-01", never},
		"I graduated last year":          {"I graduated in 2021", "2021-01-01", never},
		"I started in September":         {"I started in September 2021", "2021-09-01", never},
		"I moved to Porto in 2009":       {"I moved to Porto in 2009", "2009-01-01", never},
		"Standup is on Monday":           {"Standup is on Monday", never, never},
		"Sprints take two weeks":         {"Sprints take two weeks", never, never},
		"The party is on 31 February":    {"The party is on 31 February", never, never},
		"We meet on 3 March every year":  {"We meet on 3 March every year", never, never},
		"The lease runs until 1 October": {"The lease runs until 1 October 2022", never, "2022-10-02"},
	} {
		c := rules.Describe(text, said, memory.User)
		if got := [3]string{c.Text, c.Since.Format(time.DateOnly), c.Until.Format(time.DateOnly)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyTheUserMakesSomethingLasting(t *testing.T) {
	for _, text := range []string{"The user lives in Ghent", "I'm allergic to nuts", "Always answer briefly"} {
		if !rules.Describe(text, said, memory.User).Lasting || rules.Describe(text, said, memory.Assistant).Lasting {
			t.Errorf("%q should last from the user, and only from them", text)
		}
	}
}
