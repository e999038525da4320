// Package modelled is the curator that asks a chat model. It checks the form of a reply, and leaves the substance
// to the checks that every curator's proposals go through.
package modelled

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/llm"
)

// maxReplyTokens leaves most of a local model's context for the question.
const maxReplyTokens = 1536

type curator struct{ model llm.Completer }

// New returns a Curator that puts each job to c.
func New(c llm.Completer) curate.Curator { return curator{c} }

func (c curator) Name() string { return c.model.Name() }

// ask decodes the model's answer, which must have the given shape, into reply.
func (c curator) ask(ctx context.Context, system, user string, answer object, reply any) error {
	text, err := c.model.Complete(ctx, llm.Request{
		System:  system,
		User:    user,
		Grammar: grammarOf(answer),
		Schema:  json.RawMessage(answer.schema()),
		// A token is at least a byte, and one more ends the reply. Only a list can be longer, and that is closed early.
		MaxTokens: min(answer.maxBytes()+1, maxReplyTokens),
	})
	if err != nil {
		return err
	}
	return decodeReply(text, answer, reply)
}

// quoted writes text as a JSON string, so that it cannot pass for the prompt's own structure, and so that
// a model which copies from it writes valid JSON.
func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// statementBytes is as much of a statement as a model is shown.
const statementBytes = 3000

func describe(s curate.Statement) string {
	about := string(s.Type)
	if !s.Since.IsZero() {
		about += ", " + s.Since.Format(time.DateOnly)
	}
	return fmt.Sprintf("(%s): %s", about, quoted(shortened(s.Text, statementBytes)))
}

// shortened drops the middle of a text that is longer than limit.
func shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+" [...] "+text[len(text)-limit/2:], "")
}
