package redact

import (
	"strings"
	"unicode/utf8"
)

// A charset is a set of bytes. Its scans take a limit, so that no rule reads
// more than a fixed distance from its cue and time stays linear.
type charset [256]bool

const (
	digitBytes  = "0123456789"
	lowerBytes  = "abcdefghijklmnopqrstuvwxyz"
	upperBytes  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letterBytes = lowerBytes + upperBytes
	alnumBytes  = letterBytes + digitBytes
)

var (
	digits     = newCharset(digitBytes)
	lowers     = newCharset(lowerBytes)
	uppers     = newCharset(upperBytes)
	letters    = newCharset(letterBytes)
	alnums     = newCharset(alnumBytes)
	hexDigits  = newCharset(digitBytes + "abcdefABCDEF")
	blanks     = newCharset(" \t")
	identChars = newCharset(alnumBytes + "_")
	nameChars  = newCharset(alnumBytes + "_-.")
	kindChars  = newCharset(lowerBytes + digitBytes + "-")
	envChars   = newCharset(upperBytes + digitBytes + "_")
	base64Std  = newCharset(alnumBytes + "+/=")
	base64URL  = newCharset(alnumBytes + "_-")
)

func newCharset(members string) *charset {
	var c charset
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

// skip returns the end of the run of members at i, at most limit bytes on.
func (c *charset) skip(s string, i, limit int) int {
	for end := min(len(s), i+limit); i < end && c[s[i]]; {
		i++
	}
	return i
}

// skipBack returns the start of the run of members that ends at i.
func (c *charset) skipBack(s string, i, limit int) int {
	for start := max(0, i-limit); i > start && c[s[i-1]]; {
		i--
	}
	return i
}

func (c *charset) all(s string) bool { return c.skip(s, 0, len(s)) == len(s) }

func (c *charset) count(s string) int {
	n := 0
	for i := range len(s) {
		if c[s[i]] {
			n++
		}
	}
	return n
}

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// before returns up to n bytes that end at i.
func before(s string, i, n int) string { return s[max(0, i-n):i] }

// after returns up to n bytes that start at i.
func after(s string, i, n int) string { return s[min(i, len(s)):min(i+n, len(s))] }

// lineBefore is before, stopping at the start of the line.
func lineBefore(s string, i, n int) string {
	near := before(s, i, n)
	return near[strings.LastIndexByte(near, '\n')+1:]
}

// startsWord reports whether i follows a boundary. Logs and JSON often hold
// one in escaped form, as \n or %3D.
func startsWord(s string, i int) bool {
	return !alnums[at(s, i-1)] ||
		at(s, i-2) == '\\' && oneOf(s[i-1], "nrt") ||
		at(s, i-3) == '%' && oneOf(s[i-2], "23") && hexDigits[s[i-1]]
}

func toLower(b byte) byte {
	if uppers[b] {
		return b | 0x20
	}
	return b
}

// hasPrefixFold ignores the case of ASCII letters in s; prefix is lower case.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if toLower(s[i]) != prefix[i] {
			return false
		}
	}
	return true
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && hasPrefixFold(s[len(s)-len(suffix):], suffix)
}

func containsFold(s string, parts ...string) bool {
	for _, part := range parts {
		for i := 0; i+len(part) <= len(s); i++ {
			if toLower(s[i]) == part[0] && hasPrefixFold(s[i:], part) {
				return true
			}
		}
	}
	return false
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// A wordSet holds lower-case words and looks them up in any ASCII case.
type wordSet map[string]struct{}

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = struct{}{}
	}
	return set
}

func (w wordSet) has(word string) bool {
	var lower [24]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = toLower(word[i])
	}
	_, ok := w[string(lower[:len(word)])]
	return ok
}

// inText reports whether any word of s is in the set.
func (w wordSet) inText(s string) bool {
	for word, rest := lastWord(s); word != ""; word, rest = lastWord(rest) {
		if w.has(word) {
			return true
		}
	}
	return false
}

// lastWord splits the last run of letters off s, minding camelCase.
func lastWord(s string) (word, rest string) {
	end := len(s)
	for end > 0 && !letters[s[end-1]] {
		end--
	}
	start := lowers.skipBack(s, end, end)
	if start == end {
		start = uppers.skipBack(s, end, end)
	} else if uppers[at(s, start-1)] {
		start--
	}
	return s[start:end], s[:start]
}

// lineAfter returns the rest of the line from i, at most limit bytes of it.
func lineAfter(s string, i, limit int) string {
	rest := after(s, i, limit)
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}
