package modelled

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

// A trial is a case so plain that a curator which fails it should not be trusted to change memories.
type trial struct {
	skill  string
	passes func(ctx context.Context, c curate.Curator) (bool, error)
}

// Judgements come first because they are quicker. No one answer passes them all.
var trials = []trial{
	{"keep two facts about one person", judges("Marek has a daughter.", "Marek plays the trumpet.", curate.Compatible)},
	{"see that a fact has changed", judges("I live in Tallinn.", "I have moved from Tallinn and now live in Cork.", curate.Updates, curate.Ends)},
	{"keep like facts about two things", judges("The mail server is in rack 4.", "The print server is in rack 9.", curate.Compatible)},
	{"see that a number has changed", judges("My desk is on floor 2.", "My desk is now on floor 6.", curate.Updates)},
	{"see a repetition", judges("Noor is my dentist.", "My dentist is Noor.", curate.Same, curate.Extends)},
	{"find a plain fact", extracts("By the way, I am allergic to walnuts.", "walnuts")},
	{"ignore a passing request", extracts("Could you make that paragraph shorter, please?", "")},
}

// SelfTest puts a few plain cases to c, and stops at the first that it gets wrong. detail says which, in a sentence.
// A malformed reply is a failure; err is for a curator that could not be asked.
func SelfTest(ctx context.Context, c curate.Curator) (passed bool, detail string, err error) {
	for _, t := range trials {
		ok, err := t.passes(ctx, c)
		switch {
		case errors.Is(err, ErrBadReply):
			return false, fmt.Sprintf("It gave a malformed reply when asked to %s.", t.skill), nil
		case err != nil:
			return false, "", err
		case !ok:
			return false, fmt.Sprintf("It did not %s.", t.skill), nil
		}
	}
	return true, fmt.Sprintf("It got all %d cases right.", len(trials)), nil
}

var trialDay = time.Date(2024, time.April, 9, 12, 0, 0, 0, time.UTC)

func judges(earlier, later string, right ...curate.Finding) func(context.Context, curate.Curator) (bool, error) {
	return func(ctx context.Context, c curate.Curator) (bool, error) {
		verdict, err := c.Judge(ctx,
			curate.Statement{Text: earlier, Type: memory.Fact, Since: trialDay.AddDate(0, -3, 0)},
			curate.Statement{Text: later, Type: memory.Fact, Since: trialDay})
		return slices.Contains(right, verdict.Finding), err
	}
}

// extracts wants only quoted memories that have the keyword, or none if there is no keyword.
func extracts(said, keyword string) func(context.Context, curate.Curator) (bool, error) {
	return func(ctx context.Context, c curate.Curator) (bool, error) {
		found, err := c.Extract(ctx, curate.Passage{Turns: []curate.Turn{{Role: memory.User, Time: trialDay, Text: said}}})
		if keyword == "" {
			return len(found) == 0, err
		}
		return len(found) > 0 && !slices.ContainsFunc(found, func(candidate curate.Candidate) bool {
			return len(candidate.Quotes) == 0 || !strings.Contains(strings.ToLower(candidate.Text), keyword)
		}), err
	}
}
