package redact_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A case is one line of a file in testdata. ⟦…⟧ marks what must be removed and
// ␤ is a line break. ‹a36› stands for 36 random characters of alphabet "a", so
// that nothing shaped like a real key is committed.
type labelledCase struct {
	line   string
	text   string
	marked []stretch
}

type stretch struct{ start, end int }

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	decimal   = "0123456789"
)

var (
	alphabets = map[string]string{
		"a": lowerCase + upperCase + decimal,
		"u": lowerCase + upperCase + decimal + "-_",
		"s": lowerCase + upperCase + decimal + "+/",
		"n": lowerCase + decimal,
		"L": lowerCase + upperCase,
		"U": upperCase + decimal,
		"B": upperCase + "234567",
		"h": decimal + "abcdef",
		"d": decimal,
		"g": "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L",
	}
	templatePattern = regexp.MustCompile(`‹(\w)(\d+)›`)
	markerPattern   = regexp.MustCompile(`\[redacted:[a-z0-9-]+\]`)
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func expand(template string, random *rand.Rand) string {
	return templatePattern.ReplaceAllStringFunc(strings.ReplaceAll(template, "␤", "\n"), func(hole string) string {
		parts := templatePattern.FindStringSubmatch(hole)
		alphabet := alphabets[parts[1]]
		length, _ := strconv.Atoi(parts[2])
		filled := make([]byte, length)
		for i := range filled {
			filled[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(filled)
	})
}

func loadCases(tb testing.TB, seed uint64, names ...string) []labelledCase {
	tb.Helper()
	random := seeded(seed)
	var cases []labelledCase
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
		if err != nil {
			tb.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "# ") {
				cases = append(cases, parseCase(line, random))
			}
		}
	}
	return cases
}

func parseCase(line string, random *rand.Rand) labelledCase {
	c := labelledCase{line: line}
	for part := range strings.SplitSeq(expand(line, random), "⟦") {
		secret, rest, marked := strings.Cut(part, "⟧")
		if marked {
			c.marked = append(c.marked, stretch{len(c.text), len(c.text) + len(secret)})
		}
		c.text += secret + rest
	}
	return c
}

// removedStretches works out from the output alone what was taken from text.
func removedStretches(tb testing.TB, text, output string) []stretch {
	tb.Helper()
	kept := markerPattern.Split(output, -1)
	for i := range kept {
		kept[i] = regexp.QuoteMeta(kept[i])
	}
	match := regexp.MustCompile(`(?s)^` + strings.Join(kept, "(.+?)") + `$`).FindStringSubmatchIndex(text)
	if match == nil {
		tb.Fatalf("%q is not %q with parts replaced", output, text)
	}
	var removed []stretch
	for i := 2; i < len(match); i += 2 {
		removed = append(removed, stretch{match[i], match[i+1]})
	}
	return removed
}
