package memory

import "testing"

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
