package scan

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescape decodes the inside of a JSON string. gjson's copies byte by byte, and after half a
// surrogate pair, which clients leave when they cut text, it swallows the next escape.
func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	var text strings.Builder
	text.Grow(len(s))
	for {
		at := strings.IndexByte(s, '\\')
		if at < 0 || at == len(s)-1 {
			text.WriteString(s)
			return text.String()
		}
		text.WriteString(s[:at])
		s = s[at:]
		if i := strings.IndexByte(`n"\t/rbf`, s[1]); i >= 0 {
			text.WriteByte("\n\"\\\t/\r\b\f"[i])
			s = s[2:]
			continue
		}
		var r rune
		if r, s = cutCodeUnit(s); utf16.IsSurrogate(r) {
			low, rest := cutCodeUnit(s)
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				s = rest
			}
		}
		text.WriteRune(r)
	}
}

func cutCodeUnit(s string) (unit rune, rest string) {
	const length = len(`\u0000`)
	if len(s) >= length && strings.HasPrefix(s, `\u`) {
		if n, err := strconv.ParseUint(s[2:length], 16, 16); err == nil {
			return rune(n), s[length:]
		}
	}
	return utf8.RuneError, s[min(len(s), 2):]
}
