package modelled

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/llm"
	"cairn/backend/recall"
	"cairn/models"
)

const (
	digestBytes     = 2000
	statementTokens = 70
)

// Summarise leaves one statement as it is, and falls back on a list where the model writes nothing that holds.
func (c curator) Summarise(ctx context.Context, digest curate.Digest) (string, error) {
	if c.fit.Summarises && (len(digest.Statements) > 1 || digest.Previous != "") {
		if text, err := c.writeSummary(ctx, digest); err != nil || text != "" {
			return text, err
		}
	}
	return c.classifier.Summarise(ctx, digest)
}

// writeSummary keeps the whole sentences that fit and that the notes support.
func (c curator) writeSummary(ctx context.Context, digest curate.Digest) (string, error) {
	var notes string
	for _, s := range slices.Backward(digest.Statements) {
		if len(notes) < digestBytes {
			notes = "- " + recall.Excerpt(s.Text, nil, statementTokens) + "\n" + notes
		}
	}
	if digest.Previous != "" {
		notes = "- " + recall.Excerpt(digest.Previous, nil, lineTokens) + "\n" + notes
	}
	// Without the task restated after them, a small model copies out long notes.
	question := "Notes:\n" + notes + "\nSum up these notes in two short sentences of your own."
	reply, err := c.write(ctx, llm.Request{System: models.SummarisePrompt, User: question, MaxTokens: digest.Tokens, AllowUnfinished: true})
	var summary string
	for _, sentence := range sift.Sentences(strings.TrimPrefix(recall.Excerpt(reply, nil, lineTokens), "- ")) {
		longer := strings.TrimSpace(summary + " " + sentence)
		if finished(sentence) && drawsOn(sentence, notes, summarySupport) && recall.Tokens(longer) <= digest.Tokens {
			summary = longer
		}
	}
	return summary, err
}
