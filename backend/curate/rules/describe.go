package rules

import (
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// OwnWords returns the part of a user's message that is their own statement: all but what was pasted, quoted,
// or given to be translated or corrected. Each line of it stands word for word in text. It is "" if there is none.
func OwnWords(text string) string {
	var lines []string
	for clause := range prose.Clauses(text) {
		lines = append(lines, text[clause.Words[0].Start:clause.Words[len(clause.Words)-1].End])
	}
	return strings.Join(lines, "\n")
}

// Describe returns a finished sentence as a candidate, with its type, dates, graph, importance and Lasting.
// The caller adds the quotations.
func Describe(text string, _ time.Time, author memory.Role) curate.Candidate {
	words, kind := prose.Words(text), TypeOf(text)
	return curate.Candidate{
		Text: text, Type: kind, Author: author, Graph: GraphOf(text), Confidence: 0.7,
		Importance: importance(words, kind), Lasting: author == memory.User && isLasting(words, kind),
	}
}
