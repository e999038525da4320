package rules_test

import (
	"fmt"
	"testing"

	"cairn/backend/curate/rules"
)

func TestGraphOf(t *testing.T) {
	for text, want := range map[string]string{
		"Ines works at Larkmoor":                     "{[{Ines person []} {Larkmoor organisation []}] [{Ines works at Larkmoor}]}",
		"Ines Varga works at Larkmoor":               "{[{Ines Varga person []} {Larkmoor organisation []}] [{Ines Varga works at Larkmoor}]}",
		"Billing depends on PostgreSQL (Postgres)":   "{[{Billing project []} {PostgreSQL technology [Postgres]}] [{Billing depends on PostgreSQL}]}",
		"Atlas is run by Robert Lang, aka Bob":       "{[{Atlas thing []} {Robert Lang person [Bob]}] [{Atlas is run by Robert Lang}]}",
		"the export worker is part of Atlas":         "{[{export worker project []} {Atlas thing []}] [{export worker part of Atlas}]}",
		"Atlas uses Redis and Kafka":                 "{[{Atlas thing []} {Redis technology []} {Kafka technology []}] [{Atlas uses Redis} {Atlas uses Kafka}]}",
		"Atlas does not depend on Redis":             "{[{Atlas thing []} {Redis technology []}] []}",
		"My sister Jo moved to Ballarat last Friday": "{[{Jo person []} {Ballarat place []}] [{Jo lives in Ballarat}]}",
		"Always run the tests on Monday":             "{[] []}",
	} {
		if got := fmt.Sprint(rules.GraphOf(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}
