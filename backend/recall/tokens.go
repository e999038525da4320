package recall

import (
	"unicode"
	"unicode/utf8"
)

type runeClass uint8

const (
	blank runeClass = iota
	newline
	letter
	digit
	punctuation
	foreignLetter
	wide
)

// runesPerToken is how many runes of a class the byte-pair tokenisers of chat models put in a token.
var runesPerToken = [...]int{blank: 16, newline: 8, letter: 9, digit: 3, punctuation: 2, foreignLetter: 3, wide: 1}

// Tokens estimates how many tokens a chat model spends on text. The estimate for two texts, of which
// the first ends a line and the second does not start with a line break, is the sum of theirs.
func Tokens(text string) int {
	tokens, run := 0, 0
	previous, afterLower := newline, false
	for i, r := range text {
		class := classOf(r)
		if class != previous || i == 0 || afterLower && r >= 'A' && r <= 'Z' {
			run = 0
			// One space is part of the word or mark that follows it.
			if class == blank && i+1 < len(text) && text[i+1] > ' ' && (text[i+1] < '0' || text[i+1] > '9') {
				previous, afterLower = class, false
				continue
			}
		}
		if run == 0 {
			tokens++
			run = runesPerToken[class]
		}
		run--
		previous, afterLower = class, r >= 'a' && r <= 'z'
	}
	return tokens
}

func classOf(r rune) runeClass {
	switch {
	case r|0x20 >= 'a' && r|0x20 <= 'z':
		return letter
	case r == ' ' || r == '\t':
		return blank
	case r == '\n' || r == '\r':
		return newline
	case r >= '0' && r <= '9':
		return digit
	case r < utf8.RuneSelf:
		return punctuation
	case r < 0x2000 && unicode.In(r, unicode.L, unicode.M):
		return foreignLetter
	default:
		return wide
	}
}
