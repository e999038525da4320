package modelled

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/recall"
	"cairn/models"
)

const (
	sentenceShape = words(240)
	// tokensPerSentence is on the short side, so that the budget and not the count ends a summary.
	tokensPerSentence = 16
	mostSentences     = 32
)

// Summarise asks for a list of sentences, which can be cut to the budget without cutting one in two.
func (c curator) Summarise(ctx context.Context, digest curate.Digest) (string, error) {
	if digest.Tokens <= 0 {
		return "", nil
	}
	if len(digest.Statements) == 0 && recall.Tokens(digest.Previous) <= digest.Tokens {
		return digest.Previous, nil
	}
	summary, left := digest.Previous, digest.Statements
	for {
		var learnt strings.Builder
		for ; len(left) > 0 && learnt.Len() < windowBytes; left = left[1:] {
			learnt.WriteString("- " + describe(left[0]) + "\n")
		}
		var err error
		if summary, err = c.nextSummary(ctx, summary, learnt.String(), digest.Tokens); err != nil || len(left) == 0 {
			return summary, err
		}
	}
}

func (c curator) nextSummary(ctx context.Context, previous, learnt string, tokens int) (string, error) {
	question := fmt.Sprintf("Summary so far: %s\nLearnt since:\n%sAt most %d words.", quoted(previous), learnt, max(1, tokens*2/3))
	answer := object{{"sentences", list{of: sentenceShape, most: min(tokens/tokensPerSentence+2, mostSentences), filled: true}}}
	var reply struct{ Sentences []string }
	if err := c.ask(ctx, models.SummarisePrompt, question, answer, &reply); err != nil {
		return "", err
	}
	var kept []string
	for _, sentence := range reply.Sentences {
		whole := !sentenceShape.cutOff(sentence)
		sentence = strings.TrimSpace(sentence)
		fits := recall.Tokens(strings.Join(kept, " ")+" "+sentence) <= tokens
		if whole && fits && sentence != "" && !slices.Contains(kept, sentence) {
			kept = append(kept, sentence)
		}
	}
	if len(kept) == 0 { // an empty summary would wipe out the previous one
		return "", fmt.Errorf("%w: it has no sentence that fits", ErrBadReply)
	}
	return strings.Join(kept, " "), nil
}
