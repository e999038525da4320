package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a set of kinds of character.
type class uint8

const (
	upper class = 1 << iota
	lower
	digit
	blank
	newline
	symbol

	// letter is also the class of a script that has no case.
	letter    = upper | lower
	maxDigits = 3
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for i := range classes {
		classes[i] = classOf(rune(i))
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case r >= '一' && r <= '鿿':
		return letter
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	case r == '\n' || r == '\r':
		return newline
	case unicode.IsSpace(r):
		return blank
	default:
		return symbol
	}
}

// classAt returns the class and size of the character at an offset, or zeros at the end.
func classAt(text string, at int) (class, int) {
	if at == len(text) {
		return 0, 0
	}
	if text[at] < utf8.RuneSelf {
		return asciiClasses[text[at]], 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return classOf(r), size
}

// skip returns the offset of the next character that is not of a class.
func skip(text string, at int, over class) int {
	for {
		c, size := classAt(text, at)
		if c&over == 0 {
			return at
		}
		at += size
	}
}

// pieceLength returns the length of the word, number, punctuation or space that text starts with. No token spans two pieces.
// Unlike the encoding's, a piece ends with its line breaks, so that lines can be counted one by one.
func pieceLength(text string) int {
	first, size := classAt(text, 0)
	second, _ := classAt(text, size)
	switch {
	case first&letter != 0:
		return wordEnd(text, 0)
	case first&(blank|symbol) != 0 && second&letter != 0:
		return wordEnd(text, size)
	case first == digit:
		end := size
		for range maxDigits - 1 {
			if next, size := classAt(text, end); next == digit {
				end += size
			}
		}
		return end
	case first == symbol || text[0] == ' ' && second == symbol:
		return skip(text, skip(text, size, symbol), newline)
	}
	end := skip(text, 0, blank)
	if next, _ := classAt(text, end); next == newline || next == 0 || end == size {
		return skip(text, end, newline)
	}
	// The last space goes with what follows it.
	_, last := utf8.DecodeLastRuneInString(text[:end])
	return end - last
}

func wordEnd(text string, start int) int {
	end := skip(text, skip(text, start, upper), lower)
	if rest := text[end:]; strings.HasPrefix(rest, "'") {
		for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if len(rest) >= len(ending) && strings.EqualFold(rest[:len(ending)], ending) {
				return end + len(ending)
			}
		}
	}
	return end
}
