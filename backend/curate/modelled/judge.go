package modelled

import (
	"context"
	"errors"
	"fmt"

	"cairn/backend/curate"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/models"
)

// Judge retires only where the model is sure and the classifier, which errs in other ways, has its doubts too.
// Merges are the classifier's, which makes them where no word is lost.
func (c curator) Judge(ctx context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
	plain, err := c.classifier.Judge(ctx, earlier, later)
	merges := plain.Finding == curate.Same || plain.Finding == curate.Extends
	if err != nil || merges || !c.fit.Judges || max(len(earlier.Text), len(later.Text)) > curate.MaxCandidateBytes {
		return plain, err
	}
	odds, err := outdated(ctx, c.model, earlier.Text, later.Text)
	doubted := plain.Finding == curate.Doubtful
	switch {
	case errors.Is(err, llm.ErrNoAnswer):
		return plain, nil
	case err != nil:
		return curate.Verdict{}, err
	case doubted && odds > c.fit.SureAbove && earlier.Type == memory.Task:
		return curate.Verdict{Finding: curate.Ends, Sure: true, Reason: "The later says that it is done."}, nil
	case doubted && odds > c.fit.SureAbove:
		return curate.Verdict{Finding: curate.Updates, Sure: true, Reason: "The later takes the place of the earlier."}, nil
	case odds > c.fit.DoubtAbove || doubted && odds > c.fit.CalmUpTo:
		return curate.Verdict{Finding: curate.Doubtful, Reason: "The later may take the place of the earlier."}, nil
	}
	return curate.Verdict{Finding: curate.Compatible, Reason: "Both can be true."}, nil
}

// outdated is how likely the model holds it that the later statement has put the earlier out of date.
func outdated(ctx context.Context, model llm.Completer, earlier, later string) (float64, error) {
	earlier, later = recall.Excerpt(earlier, nil, lineTokens), recall.Excerpt(later, nil, lineTokens)
	// Asked this way round, with the statement repeated, small models tell the two kinds apart far better.
	question := fmt.Sprintf("First: %s\nSecond: %s\nIs \"%[1]s\" still true?", earlier, later)
	stillTrue, err := model.Agrees(ctx, llm.Request{System: models.JudgePrompt, User: question})
	return 1 - stillTrue, err
}
