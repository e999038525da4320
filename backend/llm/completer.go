package llm

import "context"

// A Request is one question to a chat model.
type Request struct {
	// System should be the same from call to call, since a Chat reads each one only once.
	System, User string
	// MaxTokens bounds the reply. Zero means 512.
	MaxTokens int
	// AllowUnfinished keeps the last line of a reply that runs out of tokens, which is otherwise dropped.
	AllowUnfinished bool
}

func (r Request) replyTokens() int {
	if r.MaxTokens <= 0 {
		return 512
	}
	return r.MaxTokens
}

// A Completer answers requests. Its errors hold none of the request's text.
type Completer interface {
	Name() string
	// Complete never returns an empty reply without an error.
	Complete(ctx context.Context, r Request) (string, error)
	// Agrees returns the probability, from 0 to 1, that the reply to a question is Yes rather than No.
	Agrees(ctx context.Context, r Request) (float64, error)
}
