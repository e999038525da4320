package phrase

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"cairn/backend/memory"
)

var key Key = func(parts ...string) []byte {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return sum[:16]
}

func cut(phrase, text string, insideWords bool) string {
	return Cut(text, key.Finder(key.Digests(phrase, insideWords)...).Find(text))
}

func TestAPhraseIsFoundHoweverItIsWritten(t *testing.T) {
	for _, c := range []struct{ phrase, text, want string }{
		{"Inês Okafor", "ask INES\u00a0 okafor's team", "ask [erased]'s team"},
		{"ines okafor", "Ine\u0302s\r\nOkafor, InesOkafor, ines.okafor@x.org", "[erased], [erased], [erased]@x.org"},
		{"cafe", "Cafe\u0301 or CAFÉ", "[erased] or [erased]"},
		{"Da Nang", "Đà Nẵng, Danang", "[erased], [erased]"},
		{"strasse", "Straße", "[erased]"},
		{"quillwort", "Quillworts, getQuillwort2, ｑｕｉｌｌｗｏｒｔ, quill\u00adwort", "[erased], get[erased]2, [erased], [erased]"},
		{"花生", "我对花生过敏，花 生", "我对[erased]过敏，[erased]"},
		{"ガス", "ｶﾞｽとカス", "[erased]とカス"},
		{"김철수", "김철수는 김철순", "[erased]는 김철순"},
		{"Ines", "和Ines开会", "和[erased]开会"},
		{"Οδυσσεας", "ΟΔΥΣΣΈΑΣ", "[erased]"},
		{"555 0134", "call 555-0134 or 5550134", "call [erased] or [erased]"},
		{"C++", "C++ not C", "[erased] not C"},
	} {
		if got := cut(c.phrase, c.text, false); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.phrase, c.text, got, c.want)
		}
	}
}

func TestOtherWordsAreLeftAlone(t *testing.T) {
	for phrase, text := range map[string]string{
		"Ann": "Anna is planning", "Nora": "neither a cat nor a dog", "Andrea": "Andreas", "Ada": "commit 3ada9f",
		"Ines Costa": "Ines Costanza", "15": "1.5 or 150", "C#": "C", "राम": "रामायण",
	} {
		if got := cut(phrase, text, false); got != text {
			t.Errorf("%q in %q: got %q", phrase, text, got)
		}
	}
	if got := cut("Ann", "Anna is planning", true); got != "[erased]a is pl[erased]ing" {
		t.Errorf("inside words: got %q", got)
	}
}

// Vaults hold digests like this one, and must go on finding their phrases.
func TestStoredDigestsKeepTheirMeaning(t *testing.T) {
	if got := key.Digests("Inês Okafor 花", false); !slices.Equal(got, []string{"13 b7a4eb24 2777306fdb9d82cb3711c2f5ecaf4376 false"}) {
		t.Errorf("got %q", got)
	}
}

func TestSentencesEndWhereAReaderWouldStop(t *testing.T) {
	finder := key.Finder(key.Digests("Ines", false)...)
	for text, want := range map[string]string{
		"Hi. Dr. Ines has v2.4 now! Ines too. Bye.": "Hi. [erased] Bye.",
		"a\r\n- Ines: ill\r\nb":                     "a\r\n[erased]\r\nb",
		"好。Ines病了。再见":                               "好。[erased]再见",
	} {
		if got := Cut(text, Sentences(text, finder.Find(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCuttingLeavesNoTraceAndKeepsQuotationsInPlace(t *testing.T) {
	finder := key.Finder(key.Digests("Inês Okafor", false)...)
	piece := rapid.OneOf(rapid.SampledFrom([]string{"ines okafor", "INÊS-OKAFOR", ". ", "\n", "花"}), rapid.StringN(0, 5, -1))
	rapid.Check(t, func(t *rapid.T) {
		around := rapid.Map(rapid.SliceOf(piece), func(parts []string) string { return strings.Join(parts, " ") })
		before, after := around.Draw(t, "before")+" ", " "+around.Draw(t, "after")
		text := before + "kept words" + after
		spans := finder.Find(text)
		left, moved := Cut(text, spans), Moved(text, spans, memory.Span{Start: len(before), End: len(text) - len(after)})
		if finder.In(left) || !utf8.ValidString(left) || left[moved.Start:moved.End] != "kept words" {
			t.Fatalf("%q became %q, with the quotation at %v", text, left, moved)
		}
	})
}
