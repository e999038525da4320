package loose

import (
	"testing"
	"time"
)

var spellings = []string{
	"2026-03-14T16:05:00Z", "2026-03-14T16:05:00.000000", "2026-03-14 16:05:00", "2026-03-14 17:05:00+01:00", "2026-03-14T17:05:00+0100",
	"2026-03-14T16:05Z", "2026/03/14 16:05", "20260314T160500Z", "1773504300", "1773504300.0", "1773504300000", "1.7735043e15",
	"46095.6701388889", "14.03.2026 16:05", "14/3/26 16:05", "3/14/2026 4:05 pm", "03-14-2026, 4:05:00 PM", "14 March 2026 16:05",
	"March 14, 2026 at 4:05 PM", "Sat, 14 Mar 2026 16:05:00 GMT", "Sat, 14 Mar 2026 11:05:00 EST", "2026-03-14 17:05:00 +0100 CET",
	"Saturday, Mar 14, 2026, 9:35 PM (UTC+5:30)", "Sat Mar 14 2026 17:05:00 GMT+0100 (Central European Standard Time)",
	" 2026-03-14\u00a016:05 ",
}

func TestSpellingsOfOneTime(t *testing.T) {
	want := time.Date(2026, 3, 14, 16, 5, 0, 0, time.UTC)
	for _, text := range spellings {
		if got := Time(text); !got.Equal(want) {
			t.Errorf("%q: got %v", text, got)
		}
	}
	for _, text := range []string{"", "0", "12", "NaN", "soon", "0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "31/31/2026", "01/02/2026"} {
		if got := Time(text); !got.IsZero() {
			t.Errorf("%q: got %v, want no time", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		date := Parse(text)
		if differs := !date.In(DayFirst).Equal(date.In(MonthFirst)); differs != date.Ambiguous() {
			t.Errorf("%q: got %+v", text, date)
		}
		if _, err := date.In(DayFirst).MarshalJSON(); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	})
}
