package graph_test

import (
	"fmt"
	"testing"

	"cairn/backend/curate/graph"
)

func TestOfFindsWholeNamesAndStatedRelations(t *testing.T) {
	for text, want := range map[string]string{
		"Ines works at Larkmoor": "{[{Ines person []} " +
			"{Larkmoor organisation []}] [{Ines works at Larkmoor}]}",
		"Ines Varga works at Larkmoor": "{[{Ines Varga person []} " +
			"{Larkmoor organisation []}] [{Ines Varga works at Larkmoor}]}",
		"Billing depends on PostgreSQL (Postgres)": "{[{Billing project []} {PostgreSQL " +
			"technology [Postgres]}] [{Billing depends on PostgreSQL}]}",
		"Atlas is run by Robert Lang, aka Bob": "{[{Atlas thing []} " +
			"{Robert Lang person [Bob]}] [{Atlas is run by Robert Lang}]}",
		"Atlas uses Redis and Kafka": "{[{Atlas thing []} {Redis technology " +
			"[]} {Kafka technology []}] [{Atlas uses Redis} {Atlas uses Kafka}]}",
		"We saw that Atlas does not depend on Redis":                 "{[{Atlas thing []} {Redis technology []}] []}",
		"My sister Jo moved to Ballarat last Friday":                 "{[{Jo person []} {Ballarat place []}] [{Jo lives in Ballarat}]}",
		"Same Session: the Stop hook of Claude Code calls save()":    "{[{Claude Code thing []}] []}",
		"Put Stripe behind an interface":                             "{[] []}",
		"Always run the tests on Monday":                             "{[] []}",
		"I met Dr. Anna van der Berg at the Bank of England":         "{[{Dr. Anna van der Berg thing []} {Bank of England thing []}] []}",
		"Fix: `SaveChanges` and PostCommit skip ACTIVE in a/Boot.go": "{[] []}",
		"Root Cause: the lock was stale. Updated Docker to 27":       "{[{Docker technology []}] []}",
	} {
		if got := fmt.Sprint(graph.Of(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}
