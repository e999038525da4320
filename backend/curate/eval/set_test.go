package eval

import (
	"strings"
	"testing"

	"cairn/backend/curate"
)

var halves = []Half{Tuning}

func mustLoad(t *testing.T, half Half) set {
	t.Helper()
	s, err := load(half)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestKeysMatchTheirOwnWording(t *testing.T) {
	for _, half := range halves {
		for _, c := range mustLoad(t, half).conversations {
			for _, claims := range [][]claim{c.facts, c.marginal} {
				for _, claim := range claims {
					if !claim.matches(curate.Candidate{Text: claim.wording}) {
						t.Errorf("%s/%s: %q does not match its keys", half, c.name, claim.wording)
					}
				}
			}
		}
	}
}

func TestKeysRefuseJunk(t *testing.T) {
	for _, half := range halves {
		for _, c := range mustLoad(t, half).conversations {
			junk := c.junk
			for i, turn := range c.passage.Turns {
				if !c.evidence[i] {
					junk = append(junk, turn.Text)
					junk = append(junk, strings.Split(turn.Text, ". ")...)
				}
			}
			for _, text := range junk {
				if m := (curate.Candidate{Text: text}); anyMatches(c.facts, m) || anyMatches(c.marginal, m) {
					t.Errorf("%s/%s: %q passes for a true statement", half, c.name, text)
				}
			}
		}
	}
}
