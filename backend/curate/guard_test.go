package curate_test

import (
	"testing"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

func TestGuard(t *testing.T) {
	for _, tc := range []struct {
		kind           memory.Type
		earlier, later string
		said, want     curate.Finding
	}{
		{memory.Fact, "Rent is 900", "Rent is 950", curate.Updates, curate.Updates},
		{memory.Fact, "I live in Ghent", "Moved to Porto in 2025", curate.Updates, curate.Updates},
		{memory.Fact, "Kim is the tech lead", "Omar is the tech lead", curate.Updates, curate.Updates},
		{memory.Fact, "I live in Ghent", "The user lives in Ghent", curate.Same, curate.Same},
		{memory.Fact, "I have a dog", "I have a dog called Rex", curate.Extends, curate.Extends},
		{memory.Fact, "Rent is 900", "Rent is 950", "delete", curate.Compatible},
		{memory.Fact, "Rent is 900", "Rent is 950", curate.Same, curate.Doubtful},
		{memory.Fact, "I like olives", "I don't like olives", curate.Extends, curate.Doubtful},
		{memory.Fact, "I have a dog", "I have a dog called Rex", curate.Same, curate.Compatible},
		{memory.Fact, "Ines works at Larkmoor", "Ines runs the Larkmoor chess club", curate.Ends, curate.Doubtful},
		{memory.Fact, "Port 8080 is the API", "Port 8081 is the admin page", curate.Updates, curate.Compatible},
		{memory.Fact, "Port 8080 is the API", "Port 8081 is the admin page", curate.Same, curate.Compatible},
		{memory.Fact, "I live in Ghent", "My sister moved to Ghent", curate.Updates, curate.Compatible},
		{memory.Fact, "I like olives", "I moved to Porto", curate.Updates, curate.Doubtful},
		{memory.Fact, "Rent is 900", "The cat is now called Miso", curate.Ends, curate.Compatible},
		{memory.Fact, "I prefer tabs for indentation", "I prefer spaces for indentation", curate.Same, curate.Doubtful},
		{memory.Fact, "I am allergic to penicillin", "I am allergic to shellfish", curate.Updates, curate.Doubtful},
		{memory.Fact, "I live in Leeds", "I almost moved to York", curate.Updates, curate.Compatible},
		{memory.Fact, "I take metformin", "I never stopped taking metformin", curate.Ends, curate.Compatible},
		{memory.Fact, "I moved to York", "I did not move to York", curate.Ends, curate.Doubtful},
		{memory.Event, "I flew to Rome in May", "I flew to Rome in June", curate.Updates, curate.Compatible},
	} {
		got := curate.Guard(curate.Statement{Text: tc.earlier, Type: tc.kind}, curate.Statement{Text: tc.later, Type: tc.kind}, curate.Verdict{Finding: tc.said})
		if got.Finding != tc.want {
			t.Errorf("%q then %q, said to be %s: got %+v, want %s", tc.earlier, tc.later, tc.said, got, tc.want)
		}
	}
}
