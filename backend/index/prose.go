package index

import (
	"strings"
	"unicode"
)

// Prose returns what is embedded of a passage: its words and the punctuation of its sentences. Markup, and the signs
// in code and paths, are a quarter of the tokens of an agent's history and say nothing of its meaning.
func Prose(passage string) string {
	runes := []rune(passage)
	inWord := func(i int) bool { return i >= 0 && i < len(runes) && unicode.In(runes[i], unicode.L, unicode.N) }
	kept := make([]rune, len(runes))
	for i, r := range runes {
		kept[i] = r
		switch {
		case r == '.' || r == ':':
			inNumber := inWord(i-1) && inWord(i+1) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
			if !inNumber && (inWord(i+1) || i > 0 && runes[i-1] == r) {
				kept[i] = ' '
			}
		case strings.ContainsRune("*`|_/\\{}[]()<>=\"~^;#-&", r) || r >= '←' && r <= '➿':
			kept[i] = ' '
		}
	}
	if prose := string(kept); strings.TrimSpace(prose) != "" {
		return prose
	}
	return passage
}
