package period

import (
	"testing"
	"time"
)

// A Wednesday.
var now = time.Date(2026, 3, 18, 15, 0, 0, 0, time.UTC)

func TestEachWayOfNamingATime(t *testing.T) {
	for named, want := range map[string]string{
		"2025-06-07":            "2025-06-07 2025-06-08",
		"2025-06":               "2025-06-01 2025-07-01",
		"3rd of May, 2023":      "2023-05-03 2023-05-04",
		"May 3,2023":            "2023-05-03 2023-05-04",
		"24 Dec":                "2025-12-24 2025-12-25",
		"Sept 2024":             "2024-09-01 2024-10-01",
		"last March":            "2025-03-01 2025-04-01",
		"last January":          "2026-01-01 2026-02-01",
		"in March":              "2026-03-01 2026-04-01",
		"mid-August":            "2025-08-01 2025-09-01",
		"in February last year": "2025-02-01 2025-03-01",
		"summer of 2022":        "2022-06-01 2022-09-01",
		"last winter":           "2025-12-01 2026-03-01",
		"this winter":           "2025-12-01 2026-03-01",
		"two weeks ago":         "2026-03-01 2026-03-08",
		"3 days ago":            "2026-03-15 2026-03-16",
		"a few days ago":        "2026-03-14 2026-03-17",
		"past 2 months":         "2026-01-18 2026-03-19",
		"the last week":         "2026-03-11 2026-03-19",
		"last week":             "2026-03-09 2026-03-16",
		"last weekend":          "2026-03-14 2026-03-16",
		"last month":            "2026-02-01 2026-03-01",
		"this year":             "2026-01-01 2027-01-01",
		"last Wednesday":        "2026-03-11 2026-03-12",
		"yesterday":             "2026-03-17 2026-03-18",
		"in 2024":               "2024-01-01 2025-01-01",
	} {
		question := "Où: what changed " + named + "?"
		p, _ := Find(question, now)
		if got := p.From.Format(time.DateOnly) + " " + p.To.Format(time.DateOnly); got != want || question[p.Start:p.End] != named {
			t.Errorf("%q: got %s from %q", named, got, question[p.Start:p.End])
		}
	}
}

func TestWhatOnlyLooksLikeATime(t *testing.T) {
	for _, question := range []string{
		"may I deploy?", "the long march", "port 2024", "the last commit",
		"2025-13-01", "2025-00", "31 February", "v2.4.1", "",
	} {
		if p, found := Find(question, now); found {
			t.Errorf("%q named %+v", question, p)
		}
	}
}

func TestAMonthWithNoYearComesRoundAgain(t *testing.T) {
	earlier := time.Date(2023, 6, 10, 0, 0, 0, 0, time.UTC)
	if p, _ := Find("in June", now); p.Distance(earlier) != 0 || p.Distance(earlier.AddDate(0, 1, 0)) <= 0 ||
		p.Distance(earlier.AddDate(0, -1, 0)) >= 0 {
		t.Errorf("%+v", p)
	}
	if p, _ := Find("last June", now); p.Distance(earlier) >= 0 {
		t.Errorf("%+v", p)
	}
}
