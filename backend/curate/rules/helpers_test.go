package rules_test

import (
	"testing"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/models"
)

// said is a Friday.
var said = time.Date(2022, 6, 10, 15, 0, 0, 0, time.UTC)

// chat is a passage whose turns alternate, the user's first.
func chat(texts ...string) curate.Passage {
	var passage curate.Passage
	for i, text := range texts {
		passage.Turns = append(passage.Turns, curate.Turn{Role: []memory.Role{memory.User, memory.Assistant}[i%2], Time: said, Text: text})
	}
	return passage
}

// work is one request, the steps taken and the closing reply.
func work(request, steps, reply string) curate.Passage {
	passage := chat(request, steps, "")
	passage.Turns[1].Work = true
	passage.Turns[2].Role, passage.Turns[2].Text = memory.Assistant, reply
	return passage
}

func statement(text string) curate.Statement {
	return curate.Statement{Text: text, Type: rules.Describe(text, said, memory.User).Type}
}

// A reader extracts from passages, with one embedder or none.
type reader struct {
	*testing.T
	embedder curate.Embedder
}

// bothWays runs a test on the features alone, and with the real embedder.
func bothWays(t *testing.T, test func(reader)) {
	t.Run("plain", func(t *testing.T) { test(reader{T: t}) })
	t.Run("embedded", func(t *testing.T) {
		embedder, err := llm.LoadEmbedder(llmtest.Embedder(t, models.DefaultEmbedder()))
		if err != nil {
			t.Fatal(err)
		}
		defer embedder.Close()
		test(reader{t, embedder})
	})
}

func (r reader) extract(passage curate.Passage) []curate.Candidate {
	r.Helper()
	passage.Embedder = r.embedder
	found, err := rules.New().Extract(r.Context(), passage)
	if err != nil {
		r.Fatal(err)
	}
	return found
}

func (r reader) one(passage curate.Passage) curate.Candidate {
	r.Helper()
	found := r.extract(passage)
	if len(found) != 1 {
		r.Errorf("%q: got %+v, want one candidate", passage.Turns[len(passage.Turns)-1].Text, found)
		return curate.Candidate{}
	}
	return found[0]
}
