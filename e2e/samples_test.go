//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// realSamples returns files that real clients wrote. They are other people's, so they lie outside the repository.
func realSamples(t *testing.T) (dir string, expected map[string]gjson.Result) {
	dir, err := filepath.Abs("../../shared/samples")
	must(t, err)
	listing, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Skipf("no real samples beside the repository: %v", err)
	}
	return dir, gjson.ParseBytes(listing).Map()
}

func TestRealSamples(t *testing.T) {
	dir, expected := realSamples(t)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t).withoutEmbedder()
			ingest := []string{"ingest", "--block", "personal", filepath.Join(dir, name)}
			first := m.json(ingest...)
			typed := texts(m.json("messages").Get(`messages.#(role=="user")#.text`))
			if turns := want.Get("user_turns"); turns.Exists() {
				equal(t, "user turns", len(typed), int(turns.Int()))
			}
			if observations := want.Get("observations"); observations.Exists() {
				typed = m.memories()
				// An observation that a file repeats is one memory, and is then known.
				facts, repeated := int64(len(m.memories("--type", "fact"))), first.Get("known").Int()
				if facts > observations.Int() || facts+repeated < observations.Int() {
					t.Errorf("got %d facts and %d repeats of %d observations", facts, repeated, observations.Int())
				}
			}
			words := strings.Join(typed, "\n")
			contains(t, words, texts(want.Get("must_find"))...)
			lacks(t, words, append(texts(want.Get("must_not_be_user")), texts(want.Get("off_branch"))...)...)
			equal(t, "new the second time", m.json(append(ingest, "--again")...).Get("[conversations,messages,memories]").Raw, "[0,0,0]")
		})
	}
}

func TestRealSamplesAsOneFolder(t *testing.T) {
	dir, _ := realSamples(t)
	assertFolderFlows(newMachine(t).withoutEmbedder(), dir)
}

func TestRealPromptsCanBeRecalled(t *testing.T) {
	dir, expected := realSamples(t)
	m := newMachine(t)
	m.json("ingest", filepath.Join(dir, "claude-code"))
	m.json("wait")
	for name, want := range expected {
		for _, prompt := range texts(want.Get("must_find")) {
			if strings.HasPrefix(name, "claude-code/") {
				found := m.json("recall", "--limit", "5", prompt).Get(`results.#(role=="user")#.text`)
				contains(t, strings.Join(texts(found), "\n"), prompt)
			}
		}
	}
}
