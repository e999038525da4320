package eval

import (
	"testing"
	"time"

	"cairn/backend/curate"
)

func TestClaimMatches(t *testing.T) {
	day := time.Date(2025, time.May, 13, 8, 55, 0, 0, time.UTC)
	tests := []struct {
		keys, text string
		since      time.Time
		want       bool
	}{
		{keys: "son|child & allerg", text: "Their Son has an allergy", want: true},
		{keys: "son|child & allerg", text: "The user has a son"},
		{keys: "son", text: "A person"},
		{keys: "son", text: "A person and their son", want: true},
		{keys: "17", text: "Postgres v17.", want: true},
		{keys: "17", text: "Rows 170 and 217"},
		{keys: "don't", text: "Don’t", want: true},
		{keys: "redis & 缓存", text: "我们用Redis做缓存", want: true},
		{keys: "knee & !right knee", text: "Hurt the right knee"},
		{keys: "moved & @2025-05-13", text: "Moved yesterday"},
		{keys: "moved & @2025-05-13", text: "Moved", since: day, want: true},
		{keys: "moved & @2025-05-13", text: "Moved", since: day.AddDate(0, 0, 1)},
		{keys: "moved & @2025-05-13", text: "Moved on 13 May 2025", want: true},
		{keys: "moved & @2025-05-13", text: "Moved on May 13, 2025", want: true},
		{keys: "moved & @2025-05-03", text: "Moved on 13 May 2025"},
	}
	for _, test := range tests {
		c, err := parseClaim("wording => " + test.keys)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.matches(curate.Candidate{Text: test.text, Since: test.since}); got != test.want {
			t.Errorf("%q against %q since %v: got %v", test.keys, test.text, test.since, got)
		}
	}
}
