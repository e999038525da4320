package llm

import (
	"errors"
	"strings"

	"cairn/backend/memory"
)

// ErrNoAnswer is the cause of an error when the model ran, but its reply to this one request is of no use.
var ErrNoAnswer = errors.New("gave no answer")

// usableReply drops the last line of a reply that ran out of tokens, since half a sentence can say the opposite of the whole.
func usableReply(model string, r Request, text string, cutOff bool) (string, error) {
	why := "its reply is empty"
	if cutOff && !r.AllowUnfinished {
		text = text[:max(0, strings.LastIndexByte(text, '\n'))]
		why = "it ran out of tokens before the end of its first line"
	}
	if strings.TrimSpace(text) == "" {
		return "", noAnswer(model, why)
	}
	return text, nil
}

// noAnswer is Invalid because the same request would get the same reply.
func noAnswer(model, why string) error {
	return memory.Errorf(memory.Invalid, "The model %s %w: %s.", model, ErrNoAnswer, why).
		WithHint("If this recurs, choose another model.")
}
