package modelled

import (
	"context"

	"cairn/backend/curate"
	"cairn/models"
)

// The reason comes first so that the finding can follow from it.
var verdictShape = object{
	{"reason", words(200)},
	{"finding", oneOf(curate.Compatible, curate.Same, curate.Extends, curate.Updates, curate.Ends, curate.Doubtful)},
}

func (c curator) Judge(ctx context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
	var verdict curate.Verdict
	question := "EARLIER " + describe(earlier) + "\nLATER " + describe(later)
	if err := c.ask(ctx, models.JudgePrompt, question, verdictShape, &verdict); err != nil {
		return curate.Verdict{}, err
	}
	// Nothing is retired or dropped on the word of a model that saw only part of it.
	if max(len(earlier.Text), len(later.Text)) > statementBytes && verdict.Finding != curate.Compatible {
		verdict.Finding = curate.Doubtful
	}
	return verdict, nil
}
