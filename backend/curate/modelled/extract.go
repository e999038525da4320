package modelled

import (
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	statementShape = words(240)
	nameShape      = words(48)
)

// Evidence comes before the statement, and the statement before what is judged of it.
// The memories come last, so that a reply which runs out of tokens can be closed after a whole one.
var extractionShape = object{
	{"reason", words(160)},
	{"memories", list{most: 8, of: object{
		{"quotes", list{most: 3, filled: true, of: object{{"turn", index}, {"text", words(200)}}}},
		{"text", statementShape},
		{"type", oneOf(memory.Types...)},
		{"since", day},
		{"until", day},
		{"entities", list{most: 4, of: object{
			{"name", nameShape},
			{"type", oneOf("person", "organisation", "project", "technology", "place", "thing")},
			{"aliases", list{most: 2, of: nameShape}},
		}}},
		{"relations", list{most: 3, of: object{{"from", nameShape}, {"label", words(32)}, {"to", nameShape}}}},
		{"confidence", fraction},
		{"importance", fraction},
		{"lasting", flag},
	}}},
}

type extracted struct {
	Quotes       []curate.Quote
	Text         string
	Type         memory.Type
	Since, Until string
	curate.Graph
	Confidence, Importance float64
	Lasting                bool
}

// Extract reads a long passage in several calls, and makes none if the user has said nothing new.
func (c curator) Extract(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
	var candidates []curate.Candidate
	for _, question := range questionsAbout(passage) {
		var reply struct{ Memories []extracted }
		if err := c.ask(ctx, models.ExtractPrompt, question, extractionShape, &reply); err != nil {
			return nil, err
		}
		for _, found := range reply.Memories {
			candidate := found.candidate(passage)
			repeated := slices.ContainsFunc(candidates, func(seen curate.Candidate) bool { return seen.Text == candidate.Text })
			if candidate.Text != "" && !statementShape.cutOff(found.Text) && !repeated {
				candidates = append(candidates, candidate)
			}
		}
	}
	return candidates, nil
}

func (e extracted) candidate(passage curate.Passage) curate.Candidate {
	zone := passage.Turns[len(passage.Turns)-1].Time.Location()
	// A day that does not exist parses as zero, which is no date.
	since, _ := time.ParseInLocation(time.DateOnly, e.Since, zone)
	until, err := time.ParseInLocation(time.DateOnly, e.Until, zone)
	if err == nil {
		until = until.AddDate(0, 0, 1) // "until Friday" holds on Friday
	}
	candidate := curate.Candidate{
		Text: strings.TrimSpace(e.Text), Type: e.Type, Confidence: e.Confidence, Importance: e.Importance,
		Since: since, Until: until, Lasting: e.Lasting, Graph: e.Graph,
	}
	for _, quote := range e.Quotes {
		if quote, ok := located(quote, passage.Turns); ok {
			candidate.Quotes = append(candidate.Quotes, quote)
		}
	}
	return candidate
}

// located corrects the number of a quote, since models copy better than they count. It drops one that is in no turn.
func located(quote curate.Quote, turns []curate.Turn) (curate.Quote, bool) {
	quote.Text = strings.TrimSpace(quote.Text)
	holds := func(turn curate.Turn) bool { return quote.Text != "" && strings.Contains(turn.Text, quote.Text) }
	if quote.Turn < 0 || quote.Turn >= len(turns) || !holds(turns[quote.Turn]) {
		quote.Turn = slices.IndexFunc(turns, holds)
	}
	return quote, quote.Turn >= 0
}
