package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	recordTime = regexp.MustCompile(`2026-03-02T[\d:]+Z`)
	recordID   = regexp.MustCompile(`"((?:uuid|parentUuid|call_id|tool_use_id|id)":"[a-z][\w-]*)"`)
)

// shuffledRuns makes a transcript from random stretches of a fixture, so that calls lose their results and prompts interrupt anything.
func shuffledRuns(random *rand.Rand, fixture string) string {
	lines := slices.Collect(strings.Lines(fixture))
	content := lines[0]
	for run := range 8 {
		from := 1 + random.IntN(len(lines)-1)
		stretch := strings.Join(lines[from:from+1+random.IntN(len(lines)-from)], "")
		content += recordID.ReplaceAllString(stretch, fmt.Sprintf(`"${1}-%d"`, run))
	}
	now := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	return recordTime.ReplaceAllStringFunc(content, func(string) string {
		now = now.Add(time.Second)
		return now.Format(time.RFC3339)
	})
}

func checkTailReads(t *testing.T, random *rand.Rand, content string, maxPiece int) {
	t.Helper()
	dir, pieces := t.TempDir(), new(store)
	for end := strings.IndexByte(content, '\n'); end < len(content); end += 1 + random.IntN(maxPiece) {
		pieces.read(t, write(t, dir, "a.jsonl", content[:end]))
	}
	pieces.read(t, write(t, dir, "a.jsonl", content))
	whole := read(t, file(t, "a.jsonl", content))
	got, want := pieces.turns(), whole.turns()
	for i := range min(len(got), len(want)) {
		// A reading that ends between a Codex item and its event has the item's time.
		if want[i].Time.Sub(got[i].Time).Abs() <= time.Second {
			got[i].Time = want[i].Time
		}
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("turn %d:\n got %+v\nwant %+v", i, got[i], want[i])
		}
	}
	pieces.wantSaid(t, whole.said()...)
	if len(whole.places) != len(want) {
		t.Fatalf("%d turns have %d keys", len(want), len(whole.places))
	}
}

func TestTailReadsGiveWhatOneReadingGives(t *testing.T) {
	for _, name := range []string{"claude-code.jsonl", "codex.jsonl", "codex-paginated.jsonl", "codex-bare.jsonl"} {
		for seed := range uint64(25) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				random, content := rand.New(rand.NewPCG(seed, 0)), workFixture(t, name)
				if seed > 0 {
					content = shuffledRuns(random, content)
				}
				checkTailReads(t, random, content, 150+50*int(seed))
			})
		}
	}
}
