package tokens

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var ranksFile = flag.String("ranks", "", "make o200k.bin again from this .tiktoken file")

func TestTable(t *testing.T) {
	if *ranksFile != "" {
		writeTable(t)
	}
	for token, want := range map[string]uint32{" the": 290, "Hello": 13225, " world": 2375, "qzxj": noRank} {
		if got := rankOf(token); got != want {
			t.Errorf("%q has rank %d, want %d", token, got, want)
		}
	}
}

// writeTable takes the tokens in the order of their ranks, so common ones get their first slot.
func writeTable(t *testing.T) {
	lines, err := os.ReadFile(*ranksFile)
	if err != nil {
		t.Fatal(err)
	}
	made := make([]byte, 4*slots)
	for rank, line := range strings.Split(strings.TrimSpace(string(lines)), "\n") {
		token, err := base64.StdEncoding.DecodeString(strings.Fields(line)[0])
		if err != nil {
			t.Fatal(err)
		}
		if len(token) == 1 {
			continue // every byte is a token
		}
		slot, check := place(string(token))
		for binary.LittleEndian.Uint32(made[4*slot:]) != 0 {
			slot = (slot + 1) % slots
		}
		binary.LittleEndian.PutUint32(made[4*slot:], uint32(rank)<<checkBits|check)
	}
	if err := os.WriteFile("o200k.bin", made, 0o644); err != nil {
		t.Fatal(err)
	}
	table = string(made)
}

type sample struct {
	Name, Text string
	Tokens     int
}

// samples have the counts of gpt-tokenizer, which e2e/mcp/tokens.test.js checks.
func samples(tb testing.TB) (all []sample) {
	content, err := os.ReadFile("testdata/samples.json")
	if err == nil {
		err = json.Unmarshal(content, &all)
	}
	if err != nil || len(all) == 0 {
		tb.Fatal("no samples: ", err)
	}
	return all
}

func TestCountsAreThoseOfARealTokeniser(t *testing.T) {
	for _, s := range samples(t) {
		if got := Count(s.Text); got < s.Tokens*98/100 || got > s.Tokens*105/100 {
			t.Errorf("%s: counted %d, and there are %d", s.Name, got, s.Tokens)
		}
	}
}

func TestLinesAddUp(t *testing.T) {
	parts := []string{
		"a", "Z", " ", "  ", "\t", "\n", "\r\n", "/", ".", "'s", "7", "京", "é", "\u0301",
		"\u00a0", "🙂", "\xff", "\x80", strings.Repeat("x", maxPiece-2),
	}
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom(parts)), func(chosen []string) string { return strings.Join(chosen, "") })
	rapid.Check(t, func(t *rapid.T) {
		first, second := text.Draw(t, "first")+"\n", strings.TrimLeft(text.Draw(t, "second"), "\r\n")
		if whole := Count(first + second); whole != Count(first)+Count(second) || whole > len(first+second) {
			t.Fatalf("%d and %d make %d", Count(first), Count(second), whole)
		}
	})
}

func BenchmarkCount(b *testing.B) {
	for _, s := range samples(b) {
		b.Run(s.Name, func(b *testing.B) {
			for b.Loop() {
				Count(s.Text)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*s.Tokens), "ns/token")
		})
	}
}
