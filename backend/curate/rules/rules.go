// Package rules is the curator that needs no chat model. It keeps little, in the words that were used, and retires nothing.
// README.md gives the method.
package rules

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/models"
)

type curator struct{}

// New returns the rules curator, which is safe for concurrent use.
func New() curate.Curator { return curator{} }

// Name tells its decisions from those of release 0.1.0's word lists, which are recorded as "rules".
func (curator) Name() string { return "classifier" }

// trainedFor reports whether the weights fit the vectors of the embedder with this ID.
func trainedFor(id string) bool {
	m, _ := models.OfEmbedder(id)
	return m.Name == sift.Embedder
}

// OwnWords returns the part of a user's message that is their own statement: all but what was pasted, quoted,
// or given to be translated or corrected. Each line of it stands word for word in text. It is "" if there is none.
func OwnWords(text string) string {
	own, _ := sift.Shipped().Own(text)
	return strings.Join(own, "\n")
}

// Summarise cannot write, so it lists the newest statements that fit, one a line and oldest first.
func (curator) Summarise(_ context.Context, digest curate.Digest) (string, error) {
	lines := strings.Split(digest.Previous, "\n")
	for _, s := range digest.Statements {
		lines = append(lines, strings.Join(strings.Fields(s.Text), " "))
	}
	var kept []string
	left := digest.Tokens
	for _, line := range slices.Backward(lines) {
		repeats := slices.ContainsFunc(kept, func(other string) bool { return memory.Statement(other) == memory.Statement(line) })
		if cost := recall.Tokens(line + "\n"); line != "" && cost <= left && !repeats {
			kept, left = append(kept, line), left-cost
		}
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n"), nil
}
