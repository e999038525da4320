package curate

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// Bounds on a candidate.
const (
	MaxCandidateBytes = 600
	maxLastingBytes   = 200
	maxQuotes         = 6
	maxQuoteBytes     = 2000
	maxGraphItems     = 12
)

// Why a candidate is dropped. None quotes it.
var (
	ErrMalformed   = errors.New("it is empty, too long, or has no quotation or too many")
	ErrWithheld    = errors.New("it is about something that was redacted or forgotten")
	ErrMisquoted   = errors.New("a quotation is not in the conversation")
	ErrNotOwnWords = errors.New("the user did not newly state it in their own words")
	ErrNoAssent    = errors.New("it rests on an assistant's words that the user did not accept")
	ErrUnsupported = errors.New("it says more than its quotations do")
	ErrPolarity    = errors.New("it affirms what its quotations deny, or denies what they affirm")
)

// Check is the guard on every curator's proposals. It returns the candidate as it may be stored, with its
// quotations exactly as they stand in their turns, or an error that says why it is dropped.
func Check(passage Passage, c Candidate) (Candidate, error) { return NewChecker(passage).Check(c) }

// A Checker checks many candidates of one passage, and reads each turn once. It is for one goroutine.
type Checker struct {
	passage Passage
	clauses map[int][]prose.Clause
}

// NewChecker returns the Checker for a passage.
func NewChecker(passage Passage) *Checker {
	return &Checker{passage, map[int][]prose.Clause{}}
}

// Clauses returns the clauses of a turn's own words.
func (k *Checker) Clauses(turn int) []prose.Clause {
	clauses, read := k.clauses[turn]
	if !read {
		clauses = slices.Collect(prose.Clauses(k.passage.Turns[turn].Text))
		k.clauses[turn] = clauses
	}
	return clauses
}

// Check is the package's Check.
func (k *Checker) Check(c Candidate) (Candidate, error) {
	c.Text = strings.TrimSpace(c.Text)
	if len(c.Text) > MaxCandidateBytes || !utf8.ValidString(c.Text) || strings.ContainsRune(c.Text, 0) || len(c.Quotes) == 0 || len(c.Quotes) > maxQuotes {
		return Candidate{}, ErrMalformed
	}
	if strings.Contains(c.Text, "[redacted:") || strings.Contains(c.Text, memory.WithheldMark) {
		return Candidate{}, ErrWithheld
	}
	words := prose.Words(c.Text)
	if len(words) < 2 || !slices.ContainsFunc(words, prose.Telling) {
		return Candidate{}, ErrMalformed
	}
	found, err := k.gather(c.Quotes)
	if err != nil {
		return Candidate{}, err
	}
	if err := found.supports(words); err != nil {
		return Candidate{}, err
	}
	c.Quotes = found.quotes
	if !slices.Contains(memory.Types, c.Type) {
		c.Type = memory.Fact
	}
	c.Confidence, c.Importance = share(c.Confidence), share(c.Importance)
	c.Since, c.Until = found.dated(c.Since), found.dated(c.Until)
	if c.Until.Before(c.Since) {
		c.Until = time.Time{}
	}
	c.Graph = groundGraph(c.Graph, c.Text)
	c.Lasting = c.Lasting && c.Until.IsZero() && len(c.Text) <= maxLastingBytes && found.firstHand(c.Type)
	return c, nil
}

// share brings a score into the range above 0 and up to 1. One that was left out is middling.
func share(score float64) float64 {
	if math.IsNaN(score) || score <= 0 {
		return 0.5
	}
	return min(score, 1)
}

// groundGraph keeps the entities that the text names, and the relations between those.
func groundGraph(graph Graph, text string) Graph {
	if len(graph.Entities) == 0 {
		return Graph{}
	}
	folded := prose.Fold(text)
	absent := func(name string) bool {
		return strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > memory.MaxNameRunes || !containsWord(folded, prose.Fold(name))
	}
	var kept Graph
	has := func(name string) bool {
		return slices.ContainsFunc(kept.Entities, func(e Entity) bool { return e.Name == name })
	}
	for _, entity := range graph.Entities {
		if !absent(entity.Name) && !has(entity.Name) && len(kept.Entities) < maxGraphItems {
			entity.Type = memory.Head(entity.Type, memory.MaxNameRunes)
			entity.Aliases = slices.DeleteFunc(slices.Clone(entity.Aliases[:min(len(entity.Aliases), maxGraphItems)]), absent)
			kept.Entities = append(kept.Entities, entity)
		}
	}
	for _, r := range graph.Relations {
		labelled := strings.TrimSpace(r.Label) != "" && len(r.Label) <= memory.MaxNameRunes
		if labelled && has(r.From) && has(r.To) && r.From != r.To && !slices.Contains(kept.Relations, r) && len(kept.Relations) < maxGraphItems {
			kept.Relations = append(kept.Relations, r)
		}
	}
	return kept
}

// containsWord is strings.Contains, but does not find "go" in "google".
func containsWord(text, word string) bool {
	letter := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= 'a' && text[i] <= 'z' }
	for from := 0; from < len(text); {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		if from += i + 1; !letter(from-2) && !letter(from-1+len(word)) {
			return true
		}
	}
	return false
}
