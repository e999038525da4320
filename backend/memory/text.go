package memory

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ContextTag wraps every context that Cairn gives out, so that it is recognised when it comes back in a transcript.
const ContextTag = "cairn-context"

// CleanText replaces invalid UTF-8 and NUL, which neither JSON nor C code can carry, with U+FFFD.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Statement returns the form in which two memories count as the same: spacing, a first capital and
// a last full stop do not matter. Other case does, as in "-v" and "-V".
func Statement(text string) string {
	text = strings.TrimSuffix(strings.Join(strings.Fields(norm.NFC.String(text)), " "), ".")
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToLower(first)) + text[size:]
}

// Head returns at most the first n bytes of text, ending on a whole character.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// LowerASCII keeps every offset, which strings.ToLower does not.
func LowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}
