package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxValue = 4096

var quotePairs = [][2]string{
	{`"""`, `"""`},
	{"'''", "'''"},
	{`\"`, `\"`},
	{`"`, `"`},
	{`'`, `'`},
	{"`", "`"},
	{"**", "**"},
	{"“", "”"},
	{"‘", "’"},
	{"「", "」"},
	{"«", "»"},
}

// readValue reads the quoted string or unbroken word at i.
func readValue(text string, i int) literal {
	if oneOf(at(text, i), "bru@") && oneOf(at(text, i+1), `"'`) {
		i++
	}
	for _, pair := range quotePairs {
		if at(text, i) != pair[0][0] || !strings.HasPrefix(text[i:], pair[0]) {
			continue
		}
		i += len(pair[0])
		if end := closingQuote(text, i, pair); end >= 0 {
			v := literal{text[i:end], i, end, quoted}
			if pair[0] == "**" { // emphasis says less than quotation
				v.form = bare
			}
			return v
		}
		break
	}
	end := wordLimit(text, i)
	return literal{text[i:end], i, end, bare}
}

// readQuoted is readValue where only a quoted string will do, and spares the
// cost of reading anything else.
func readQuoted(text string, i int) (literal, bool) {
	if !oneOf(at(text, i), "\"'`\\") {
		return literal{}, false
	}
	v := readValue(text, i)
	return v, v.form == quoted
}

func closingQuote(text string, i int, pair [2]string) int {
	opening, closing := pair[0], pair[1]
	for end := min(len(text), i+maxValue); i < end && text[i] != '\n'; i++ {
		switch {
		case text[i] == closing[0] && strings.HasPrefix(text[i:], closing):
			return i
		case text[i] == opening[0] && strings.HasPrefix(text[i:], opening):
			return -1
		case text[i] == '\\':
			i++
		}
	}
	return -1
}

// wordLimit ends an unquoted value. Sentence punctuation after it is left out,
// except "!", which ends passwords more often than it ends sentences on them.
func wordLimit(text string, start int) int {
	i := start
	for limit := min(len(text), start+maxValue); i < limit; {
		size := valueRuneSize(text, i)
		if size == 0 {
			break
		}
		i += size
	}
	word := strings.TrimRight(text[start:i], ".,;:?)]}")
	if strings.HasSuffix(text[start:i], "...") || len(word) > 0 && oneOf(word[0], "[{") || strings.Contains(word, markerPrefix) {
		return i
	}
	end := start + len(word)
	if at(text, end) == ']' && strings.Count(word, "[") > strings.Count(word, "]") {
		end++
	}
	return end
}

// valueRuneSize is the size of the character at i, or 0 if a value ends there.
func valueRuneSize(text string, i int) int {
	switch b := text[i]; {
	case alnums[b]:
	case b >= utf8.RuneSelf:
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == '…' || r == '•' || unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Sc) {
			return size
		}
		return 0
	case b <= ' ', oneOf(b, "\"'`"),
		b == '\\' && oneOf(at(text, i+1), `nr"`),
		b == '<' && at(text, i+1) == '/',
		oneOf(b, "&;,") && startsSetting(text, i+1):
		return 0
	}
	return 1
}

// startsSetting recognises the next pair of a query or connection string.
func startsSetting(text string, i int) bool {
	const maxSetting = 32
	end := identChars.skip(text, i, maxSetting)
	if at(text, end) == ' ' { // "User Id=", "Initial Catalog="
		end = letters.skip(text, end+1, maxSetting)
	}
	return end > i && letters[text[i]] && at(text, end) == '='
}
