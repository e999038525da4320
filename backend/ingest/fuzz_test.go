package ingest_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"cairn/backend/ingest"
	"cairn/backend/memory"
)

// checkAnyInput holds for whatever bytes: no reader fails, and all that comes out is fit to store.
func checkAnyInput(t *testing.T, input []byte) {
	s := new(store)
	if err := s.run(t.Context(), ingest.Options{Stdin: bytes.NewReader(input)}, "-"); err != nil && memory.CodeOf(err) != memory.Invalid {
		t.Fatalf("%q gave %v", input, err)
	}
	if slices.ContainsFunc(s.report.Skips, func(skip ingest.Skip) bool { return strings.Contains(skip.Reason, "report this as a bug") }) {
		t.Fatalf("a reader panicked on %q", input)
	}
	fit := func(text string, limit int) bool {
		return strings.TrimSpace(text) != "" && utf8.ValidString(text) && len(text) <= limit
	}
	for _, chat := range s.chats {
		for _, turn := range chat.Turns {
			if chat.Key == "" || turn.Key == "" || !fit(turn.Text, memory.MaxMessageBytes) ||
				turn.Role != memory.User && turn.Role != memory.Assistant {
				t.Fatalf("%q gave %+v in %q", input, turn, chat.Key)
			}
		}
	}
	for _, note := range s.notes {
		if !fit(note.Text, memory.MaxMemoryBytes) || note.Author == "" || note.Format == "" || note.Confidence > 1 {
			t.Fatalf("%q gave %+v", input, note)
		}
	}
}

func seeds(t testing.TB) (inputs [][]byte) {
	for _, f := range fixtures {
		inputs = append(inputs, []byte(fixture(t, f.name)))
	}
	for name := range workFixtures {
		inputs = append(inputs, []byte(workFixture(t, name)))
	}
	path := filepath.Join(t.TempDir(), "state.vscdb")
	conn := cursorDatabase(t, path)
	putSplitChat(t, conn, "split")
	must(t, conn.Exec("PRAGMA journal_mode=DELETE; PRAGMA page_size=512; VACUUM"))
	database, err := os.ReadFile(path)
	must(t, err)
	chat := fixture(t, "generic.jsonl")
	return append(inputs, database, []byte(gzipped(t, chat)), []byte(zipOf(t, map[string]string{"a/b.jsonl": chat, "c.csv": "text\nA row"})))
}

func FuzzRun(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed)
	}
	f.Fuzz(checkAnyInput)
}

func TestMutatedFixtures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	splices := []string{"null", "[]", "{}", `""`, "-1e999", "true", `"`, `\`, "\n", "\x00", "\xff", "<", "#", ","}
	for _, seed := range seeds(t) {
		for range 120 {
			input := slices.Clone(seed)
			for range 1 + random.IntN(3) {
				input = mutate(random, input, []byte(splices[random.IntN(len(splices))]))
			}
			checkAnyInput(t, input)
		}
	}
}

func mutate(random *rand.Rand, input, splice []byte) []byte {
	from := random.IntN(len(input) + 1)
	to := min(len(input), from+random.IntN(40))
	switch random.IntN(6) {
	case 0:
		return input[:from]
	case 1:
		return slices.Concat(input[:from], splice, input[min(len(input), from+len(splice)):])
	case 2:
		return slices.Concat(input[:to], input[from:])
	}
	// Most damage only makes JSON invalid. Giving a member another value gets further.
	if before, after, found := bytes.Cut(input[from:], []byte(`":`)); found {
		return slices.Concat(input[:from], before, []byte(`":`), splice, []byte(`,"was":`), after)
	}
	return slices.Concat(input[:from], input[to:])
}
