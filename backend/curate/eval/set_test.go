package eval

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/backend/curate"
)

var halves = []Half{Tuning, HeldOut}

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

func TestHalvesHaveTheSameSizeAndMix(t *testing.T) {
	want := map[string]int{
		"coding update": 24, "coding compatible": 27, "coding same": 9,
		"personal update": 24, "personal compatible": 27, "personal same": 9,
		"pairs not in English": 12,
		"coding conversations": 12, "personal conversations": 12,
		"conversations not in English": 3, "conversations with no fact": 4,
	}
	for _, half := range halves {
		s, got := mustLoad(t, half), map[string]int{}
		for _, p := range s.pairs {
			got[p.domain+" "+p.label]++
			if p.language != "en" {
				got["pairs not in English"]++
			}
		}
		for _, c := range s.conversations {
			got[c.domain+" conversations"]++
			if c.language != "en" {
				got["conversations not in English"]++
			}
			if len(c.facts) == 0 {
				got["conversations with no fact"]++
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s has %v, want %v", half, got, want)
		}
	}
}

func TestCasesAreWellFormed(t *testing.T) {
	for _, half := range halves {
		s, seen := mustLoad(t, half), map[string]bool{}
		for _, p := range s.pairs {
			if p.earlier.Text == "" || p.later.Text == "" || p.later.Since.Before(p.earlier.Since) || seen[p.String()] {
				t.Errorf("%s: %s is empty, out of order or repeated", half, p)
			}
			seen[p.String()] = true
		}
		for _, c := range s.conversations {
			if n := len(c.passage.Turns); n < 6 || n > 14 || seen[c.name] {
				t.Errorf("%s/%s: %d turns, want 6 to 14 and a name of its own", half, c.name, n)
			}
			seen[c.name] = true
		}
	}
}

func TestHalvesShareNoText(t *testing.T) {
	tuning := phrases(mustLoad(t, Tuning))
	for phrase := range phrases(mustLoad(t, HeldOut)) {
		if tuning[phrase] {
			t.Errorf("both halves say %q", phrase)
		}
	}
}

// phrases returns every text of a half, and every run of six words in them.
func phrases(s set) map[string]bool {
	var texts []string
	for _, p := range s.pairs {
		texts = append(texts, p.earlier.Text, p.later.Text)
	}
	for _, c := range s.conversations {
		for _, turn := range c.passage.Turns {
			texts = append(texts, turn.Text)
		}
		for _, fact := range c.facts {
			texts = append(texts, fact.wording)
		}
	}
	const run = 6
	word := regexp.MustCompile(`[\pL\pN']+`)
	all := map[string]bool{}
	for _, text := range texts {
		words := word.FindAllString(strings.ToLower(text), -1)
		all[strings.Join(words, " ")] = true
		for i := 0; i+run <= len(words); i++ {
			all[strings.Join(words[i:i+run], " ")] = true
		}
	}
	return all
}

func TestASampleKeepsTheMix(t *testing.T) {
	sample, got := mustLoad(t, Tuning).first(40), map[string]int{}
	for _, p := range sample.pairs {
		got[p.label]++
	}
	for _, c := range sample.conversations {
		got[c.domain]++
	}
	want := map[string]int{labelUpdate: 16, labelCompatible: 18, labelSame: 6, "coding": 4, "personal": 4}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPiecesAddUpToTheSample(t *testing.T) {
	whole := mustLoad(t, Tuning)
	head, tail, sample := whole.first(10), whole.after(10).first(20), whole.first(30)
	if !reflect.DeepEqual(set{slices.Concat(head.pairs, tail.pairs), slices.Concat(head.conversations, tail.conversations)}, sample) {
		t.Error("10 pairs and the next 20 are not the first 30")
	}
	if rest := whole.after(1000).first(5); len(rest.pairs)+len(rest.conversations) > 0 {
		t.Errorf("%d pairs are left beyond the end", len(rest.pairs))
	}
}

func TestMalformedCasesAreRefused(t *testing.T) {
	for _, text := range []string{
		"update en | fact 2025-01-01 | a",
		"maybe en | fact 2025-01-01 | a | fact 2025-01-02 | b",
		"update en | rumour 2025-01-01 | a | fact 2025-01-02 | b",
		"update en | fact 2025-01-01 | a | fact soon | b",
	} {
		if _, err := parsePairs(text); err == nil {
			t.Errorf("accepted the pair %q", text)
		}
	}
	const heading = "== a | coding | en | 2025-01-01 10:00 |\n"
	for _, text := range []string{
		"user: hi", "== a | coding", heading + "robot: hi", heading + "fact: no keys", heading + "fact: a => a|", heading + "fact: a => @soon",
	} {
		if _, err := parseConversations(text); err == nil {
			t.Errorf("accepted the conversation %q", text)
		}
	}
}
