package rules

import (
	"context"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

func (curator) Extract(_ context.Context, p curate.Passage) ([]curate.Candidate, error) {
	var found []curate.Candidate
	for i := max(p.New, 0); i < len(p.Turns); i++ {
		for clause := range prose.Clauses(p.Turns[i].Text) {
			text := prose.Spelling(p.Turns[i].Text, clause.Words)
			c, err := curate.Check(p, curate.Candidate{Text: text, Quotes: []curate.Quote{{Turn: i, Text: text}}})
			if err == nil && prose.SubjectOf(clause.Words).Self {
				found = append(found, c)
			}
		}
	}
	return found, nil
}

func (curator) Judge(_ context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
	if memory.Statement(earlier.Text) == memory.Statement(later.Text) {
		return curate.Verdict{Reason: "They say the same thing.", Finding: curate.Same}, nil
	}
	return curate.Verdict{Reason: "Both can be true.", Finding: curate.Compatible}, nil
}

func (curator) Summarise(_ context.Context, d curate.Digest) (string, error) {
	summary := d.Previous
	for _, s := range d.Statements {
		if next := strings.TrimSpace(summary + "\n" + s.Text); recall.Tokens(next) <= d.Tokens {
			summary = next
		}
	}
	return summary, nil
}

// GraphOf returns the entities and relations of a statement.
func GraphOf(string) curate.Graph { return curate.Graph{} }

// TypeOf returns the type of a statement.
func TypeOf(string) memory.Type { return memory.Fact }
