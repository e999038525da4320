package memory

import (
	"testing"
	"time"
)

func TestVisibleTextHidesEverySpanOnce(t *testing.T) {
	for want, spans := range map[string][]Span{
		"abcdefgh":                      nil,
		"[forgotten]":                   {{}, {2, 4}},
		"a[forgotten]gh":                {{3, 6}, {1, 4}, {2, 3}},
		"[forgotten]c[forgotten]fgh":    {{0, 2}, {3, 5}},
		"abcdef[forgotten]":             {{6, 99}},
		"a[forgotten]cdefgh[forgotten]": {{1, 2}, {50, 99}},
	} {
		if got := (&Message{Text: "abcdefgh", Withheld: Gaps(spans)}).VisibleText(); got != want {
			t.Errorf("%v gave %q, want %q", spans, got, want)
		}
	}
}

func TestStatementsDifferOnlyWhereMeaningMay(t *testing.T) {
	if a, b := Statement(" Cafe\u0301  opens\r\nat 9. "), Statement("café opens at 9"); a != b {
		t.Errorf("%q and %q", a, b)
	}
	if a, b := Statement("Use -v"), Statement("Use -V"); a == b {
		t.Errorf("both are %q", a)
	}
}

func TestParseTime(t *testing.T) {
	for typed, want := range map[string]time.Time{
		"2026-03-02T16:05:00Z":        time.Date(2026, 3, 2, 16, 5, 0, 0, time.UTC),
		"2026-03-02t18:05:00.5+02:00": time.Date(2026, 3, 2, 16, 5, 0, 5e8, time.UTC),
		"2026-03-02 16:05":            time.Date(2026, 3, 2, 16, 5, 0, 0, time.Local),
		"2026-03-02":                  time.Date(2026, 3, 2, 23, 59, 59, 999e6, time.Local),
	} {
		if got, err := ParseTime(typed); err != nil || !got.Equal(want) {
			t.Errorf("%q gave %v, %v", typed, got, err)
		}
	}
	if _, err := ParseTime("01/02/2026"); CodeOf(err) != Invalid {
		t.Errorf("an ambiguous date gave %v", err)
	}
}
