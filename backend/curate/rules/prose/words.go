// Package prose reads what people type: words, clauses and their mood, dates, and what is pasted rather than said.
// The rules curator proposes with it, and the guards check every curator with it.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Word is a word, a number, a mark of punctuation, or one character of a script without spaces.
// A contraction is two Words.
type Word struct {
	// Text is as written. Key is lower-case and without accents, with contractions spelt out.
	Text, Key  string
	Start, End int
	Shape      Shape
}

// A Shape is a set of things that a Word's spelling shows.
type Shape uint8

// The shapes.
const (
	Capital Shape = 1 << iota
	// Numeric words start with a digit.
	Numeric
	// Technical words are spelt as identifiers, paths, flags and acronyms are.
	Technical
	Mark
	Unspaced
)

// Is reports whether the word has any of the shapes.
func (w Word) Is(shapes Shape) bool { return w.Shape&shapes != 0 }

// IsOneOf reports whether the word is one of the marks.
func (w Word) IsOneOf(marks string) bool { return w.Is(Mark) && strings.Contains(marks, w.Key) }

// Words splits text. Paths, versions, flags and times stay whole.
func Words(text string) []Word { return appendWords(make([]Word, 0, len(text)/4+2), text, 0) }

func appendWords(words []Word, text string, at int) []Word {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
		case unicode.IsSpace(r):
		case isUnspaced(r):
			words = append(words, Word{text[at:end], text[at:end], at, end, Unspaced})
		case isWordRune(r) || opensWord(text, at):
			end = wordEnd(text, end)
			words = restoreApostrophe(appendWord(words, text, at, end))
		default:
			words = append(words, Word{text[at:end], markKey(text[at:end]), at, end, Mark})
		}
		at = end
	}
	return words
}

func markKey(mark string) string {
	switch mark {
	case "，", "、":
		return ","
	case "？", "¿":
		return "?"
	case "：":
		return ":"
	case "；":
		return ";"
	case "–":
		return "—"
	}
	return mark
}

func isUnspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.Mn, unicode.Mc) && !isUnspaced(r)
}

func wordRuneAt(text string, at int) bool {
	r, _ := utf8.DecodeRuneInString(text[min(at, len(text)):])
	return isWordRune(r)
}

// opensWord reports whether a mark starts a flag or a path, as in --no-warm, .env and ~/notes.
func opensWord(text string, at int) bool {
	if at > 0 && text[at-1] != ' ' && text[at-1] != '`' || !strings.ContainsRune("-./~#@", rune(text[at])) {
		return false
	}
	return wordRuneAt(text, at+1) || at+1 < len(text) && (text[at+1] == '-' || text[at+1] == '/') && wordRuneAt(text, at+2)
}

func wordEnd(text string, at int) int {
	if at < len(text) && (text[at] == '-' || text[at] == '/') && !wordRuneAt(text, at-1) {
		at++
	}
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == ' ':
			return at
		case isWordRune(r), r == '+', r == '#' && text[at-1] < 'a' && text[at-1] >= 'A':
		case r == ':' && strings.HasSuffix(text[:at], "[redacted"):
			return at
		case strings.ContainsRune("-./:@'’=", r) && wordRuneAt(text, at+size):
		case r == ',' && isDigit(text[at-1]) && at+1 < len(text) && isDigit(text[at+1]):
		case strings.HasPrefix(text[at:], "://"):
			size = 3
		default:
			return at
		}
		at += size
	}
	return at
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func appendWord(words []Word, text string, start, end int) []Word {
	word := Word{text[start:end], Fold(text[start:end]), start, end, shapeOf(text[start:end])}
	if pair, ok := contractions()[word.Key]; ok {
		return append(words, Word{word.Text, pair[0], start, end, word.Shape & Capital}, Word{"", pair[1], end, end, 0})
	}
	head, tail, found := strings.Cut(word.Key, "'")
	if !found {
		return append(words, word)
	}
	cut := start + strings.IndexAny(word.Text, "'’")
	if full, ok := clitics()[tail]; ok && cut > start {
		return append(words, Word{text[start:cut], head, start, cut, shapeOf(text[start:cut])}, Word{text[cut:end], full, cut, end, 0})
	}
	if full, ok := elisions()[head]; ok && cut > start {
		_, size := utf8.DecodeRuneInString(text[cut:])
		cut += size
		return append(words, Word{text[start:cut], full, start, cut, 0}, Word{text[cut:end], tail, cut, end, shapeOf(text[cut:end])})
	}
	return append(words, word)
}

func shapeOf(word string) (shape Shape) {
	for i, r := range word {
		switch {
		case i == 0 && unicode.IsUpper(r):
			shape |= Capital
		case i == 0 && unicode.IsDigit(r):
			shape |= Numeric
		case r >= 'a' && r <= 'z', shape&Numeric != 0:
		case r >= 'A' && r <= 'Z', r >= '0' && r <= '9', strings.ContainsRune("_./:@+#=", r), i == 0 && r == '-':
			shape |= Technical
		}
	}
	return shape
}

// Fold returns text in lower case, without accents and with plain apostrophes.
func Fold(text string) string {
	text = strings.ToLower(text)
	if strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) < 0 {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case r >= 0x300 && r <= 0x36F:
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// KeyAt returns the key of words[i], or "" outside them.
func KeyAt(words []Word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].Key
}

// Spelling returns the stretch of text that words were read from.
func Spelling(text string, words []Word) string {
	if len(words) == 0 {
		return ""
	}
	return text[words[0].Start:words[len(words)-1].End]
}

// restoreApostrophe reads "its" as "it's" and "were" as "we're", once the word after shows that they are.
func restoreApostrophe(words []Word) []Word {
	at := len(words) - 2
	if at < 0 {
		return words
	}
	word, next := words[at], words[at+1]
	var subject, verb string
	switch word.Key {
	case "its":
		subject, verb = "it", "is"
	case "were":
		subject, verb = "we", "are"
	case "id":
		subject, verb = "i", "would"
	case "well":
		subject, verb = "we", "will"
	case "ill":
		subject, verb = "i", "will"
	default:
		return words
	}
	opens := at == 0 || words[at-1].IsOneOf(",.!?;") || clauseOpeners.Has(words[at-1].Key)
	if !opens || verb != "is" && verb != "are" && !afterModals.Has(next.Key) || verb == "are" && (subjects.Has(next.Key) || next.Key == "you" || next.Key == "there") {
		return words
	}
	word.Key = subject
	return append(words[:at], word, Word{Key: verb, Start: word.End, End: word.End}, next)
}
