package redact_test

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"cairn/backend/redact"
)

type failer interface {
	Fatalf(format string, args ...any)
}

func checkPromises(t failer, text string, opts redact.Options) {
	once, findings := redact.Text(text, opts)
	if (len(findings) == 0) != (once == text) {
		t.Fatalf("Text(%q) = %q with findings %v", text, once, findings)
	}
	if twice, more := redact.Text(once, opts); twice != once || len(more) > 0 {
		t.Fatalf("Text(%q) = %q, and then %q", text, once, twice)
	}
	kept, dropped := redact.DropElements(text)
	if dropped == (kept == text) {
		t.Fatalf("DropElements(%q) = %q, %v", text, kept, dropped)
	}
	key, value, _ := strings.Cut(text, " ")
	field, _ := redact.Field(key, value, opts)
	for _, output := range []string{once, kept, field} {
		if utf8.ValidString(text) && !utf8.ValidString(output) {
			t.Fatalf("%q became invalid UTF-8: %q", text, output)
		}
	}
}

// Pieces of the labelled cases, spliced, reach far more rules than random text.
func TestPromisesHoldForSplicedText(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	cases := loadCases(t, 3, allSets...)
	slice := rapid.Custom(func(t *rapid.T) string {
		runes := []rune(rapid.SampledFrom(cases).Draw(t, "case").text)
		start := rapid.IntRange(0, len(runes)).Draw(t, "start")
		return string(runes[start : len(runes)-rapid.IntRange(0, len(runes)-start).Draw(t, "cut")])
	})
	glue := rapid.SampledFrom([]string{" ", "\n", `\n`, `"`, "`", "=", ":", "@", "é", "<private>", "</private>", "[redacted:password]"})
	pieces := rapid.SliceOfN(rapid.OneOf(slice, slice, glue, rapid.String()), 1, 40)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		checkPromises(t, text, redact.Options{Personal: rapid.Bool().Draw(t, "personal")})
	})
}

func FuzzText(f *testing.F) {
	for _, c := range loadCases(f, 4, allSets...) {
		f.Add(c.text, true)
	}
	f.Add("a <private x='1'>\xff\x00</private> `<private>`", false)
	f.Fuzz(func(t *testing.T, text string, personal bool) {
		checkPromises(t, text, redact.Options{Personal: personal})
	})
}
