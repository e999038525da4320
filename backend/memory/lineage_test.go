package memory

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// outcome describes the version that a memory shows, and the forks that it has.
func outcome(t *testing.T, versions []Memory) string {
	t.Helper()
	lineage, err := NewLineage(versions)
	if err != nil {
		t.Fatal(err)
	}
	described := fmt.Sprint("head ", lineage.Head().Version.ID.Short())
	for _, f := range lineage.Forks() {
		described += fmt.Sprint(", fork of ", f.Loser.Version.ID.Short())
	}
	return described
}

func following(parent Memory, change Change, text string) Memory {
	m := parent
	m.Text, m.Version = text, Version{ID: NewID(), Parents: []ID{parent.Version.ID}, Change: change}
	return m
}

func TestVaultsAgreeOnAForkWhetherOrNotTheyHaveItsFirstVersion(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 1))
		versions := []Memory{{ID: NewID(), Text: "Rent is 900", State: Current, Version: Version{ID: NewID(), Change: Forked}}}
		for i := range 2 + rng.IntN(4) {
			parent := versions[rng.IntN(len(versions))]
			change, text := []Change{Edited, Edited, Restored, Promoted, AccessSet}[rng.IntN(5)], parent.Text
			if change == Edited && rng.IntN(2) == 0 {
				text = fmt.Sprint("Rent is 95", i)
			}
			versions = append(versions, following(parent, change, text))
		}
		if with, without := outcome(t, versions), outcome(t, versions[1:]); with != without {
			t.Fatalf("seed %d: with it, %s; without it, %s", seed, with, without)
		}
	}
}

func TestAChangeThatKeepsTheWordsOfAMissingVersionIsNoRivalToANewWording(t *testing.T) {
	missing := Memory{ID: NewID(), Text: "Rent is 900", State: Current, Version: Version{ID: NewID(), Change: Added}}
	for _, change := range []Change{Restored, Promoted, Demoted, AccessSet, SealLifted} {
		reworded, kept := following(missing, Edited, "Rent is 950"), following(missing, change, missing.Text)
		if got, want := outcome(t, []Memory{reworded, kept}), "head "+reworded.Version.ID.Short(); got != want {
			t.Errorf("%s: got %s, want %s", change, got, want)
		}
	}
}
