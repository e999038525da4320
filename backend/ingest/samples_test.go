package ingest_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/backend/memory"
)

type expectation struct {
	Format        string   `json:"format"`
	MustFind      []string `json:"must_find"`
	MustNotBeUser []string `json:"must_not_be_user"`
	OffBranch     []string `json:"off_branch"`
	UserTurns     *int     `json:"user_turns"`
	Observations  int      `json:"observations"`
}

// TestRealSamples reads files that real clients wrote. They are other people's, so they lie outside the repository.
func TestRealSamples(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "shared", "samples")
	listing, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Skipf("no real samples beside the repository: %v", err)
	}
	var expectations map[string]expectation
	must(t, json.Unmarshal(listing, &expectations))
	for name, want := range expectations {
		t.Run(name, func(t *testing.T) {
			s := read(t, filepath.Join(dir, name))
			want.check(t, s)
			count := len(s.turns())
			if s.marks = map[string]memory.FileMark{}; len(s.read(t, filepath.Join(dir, name)).turns()) != count {
				t.Errorf("a second reading added turns")
			}
		})
	}
}

func (want expectation) check(t *testing.T, s *store) {
	if s.report.Formats[want.Format] != 1 {
		t.Errorf("formats: got %v, want %s", s.report.Formats, want.Format)
	}
	var typed []string
	for _, turn := range s.turns() {
		if turn.Role == memory.User {
			typed = append(typed, turn.Text)
		}
	}
	if want.UserTurns != nil && len(typed) != *want.UserTurns {
		t.Errorf("got %d user turns, want %d: %.80q", len(typed), *want.UserTurns, typed)
	}
	observations := 0
	for _, note := range s.notes {
		if note.Format == "mcp-memory" && note.Type == memory.Fact {
			observations++
		}
		if note.Format == "mcp-memory" || note.Author == memory.User {
			typed = append(typed, note.Text)
		}
	}
	if observations != want.Observations {
		t.Errorf("got %d observations, want %d", observations, want.Observations)
	}
	words := strings.Join(typed, "\n")
	for _, text := range want.MustFind {
		if !strings.Contains(words, text) {
			t.Errorf("missing: %q", text)
		}
	}
	for _, text := range append(want.MustNotBeUser, want.OffBranch...) {
		if strings.Contains(words, text) {
			t.Errorf("taken for the user's words: %q", text)
		}
	}
	for _, skip := range s.report.Skips {
		if skip.Problem {
			t.Errorf("problem: %+v", skip)
		}
	}
}
