// Package modelled is the curator that has a chat model. It asks plain questions, checks each answer against its
// source, and builds on the classifier: a job that the model failed in its self-test is the classifier's alone.
package modelled

import (
	"context"
	"errors"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/llm"
)

// lineTokens has room for any memory. An excerpt is on one line, so that it cannot pass for the structure of a prompt.
const lineTokens = curate.MaxCandidateBytes

type curator struct {
	model      llm.Completer
	fit        Fitness
	classifier curate.Curator
}

// New returns a Curator that puts to a model the jobs that it is fit for.
func New(model llm.Completer, fit Fitness) curate.Curator { return curator{model, fit, rules.New()} }

func (c curator) Name() string { return c.model.Name() }

// write returns "" where the model has nothing to say, which asking again would not change.
func (c curator) write(ctx context.Context, request llm.Request) (string, error) {
	text, err := c.model.Complete(ctx, request)
	if errors.Is(err, llm.ErrNoAnswer) {
		return "", nil
	}
	return text, err
}
