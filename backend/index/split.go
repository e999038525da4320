package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordBytes keeps encoded blobs out of the dictionary, and lets a SHA-256 in.
const maxWordBytes = 80

// A wordKind says how a word was found, which decides its weight in a query.
type wordKind uint8

const (
	wholeWord wordKind = iota
	// partWord is a piece of an identifier, such as "user" in getUserName.
	partWord
	// loneCharacter is one character of a longer run in a script without spaces.
	loneCharacter
)

// A splitter cuts text into folded, lower-case words. The bytes that it emits are reused.
type splitter struct {
	emit                   func(word []byte, kind wordKind)
	word, joined, previous []byte
}

func (s *splitter) split(text string) {
	text = normalise(text)
	s.previous = s.previous[:0]
	for at := 0; at < len(text); {
		r, size := runeAt(text, at)
		switch {
		case isWordRune(r):
			at = s.segment(text, at)
			continue
		case isUnspaced(r):
			at = s.unspacedRun(text, at)
		case r >= utf8.RuneSelf && unicode.Is(unicode.So, r) && r != utf8.RuneError:
			s.put(text[at:at+size], wholeWord)
			at += size
		default:
			at += size
		}
		if r != '/' {
			s.previous = s.previous[:0]
		}
	}
}

// segment reads words tied by joiners, as in pre-commit, v2.4.1 or main.go. It emits each word, the
// whole, and the whole paired with the segment before a slash. Hyphens and underscores are left out
// of the whole, so that get_user_name meets getUserName.
func (s *splitter) segment(text string, at int) int {
	s.joined = s.joined[:0]
	words := 0
	for {
		end := wordEnd(text, at)
		suffix := languageSuffix(text[end:])
		if suffix == 0 || end-at > 1 {
			s.identifier(text[at:end])
		}
		if suffix > 0 {
			end += suffix
			s.put(text[at:end], wholeWord)
		}
		s.joined = appendLower(s.joined, text[at:end])
		words++
		at = end
		if next, _ := runeAt(text, at+1); !isWordRune(next) || !strings.ContainsRune("-_.:@", rune(text[at])) {
			break
		}
		if text[at] != '-' && text[at] != '_' {
			s.joined = append(s.joined, text[at])
		}
		at++
	}
	if words > 1 {
		whole := s.joined
		if len(whole) > 1 && whole[0] == 'v' && whole[1] >= '0' && whole[1] <= '9' {
			whole = whole[1:]
		}
		s.putLower(whole, wholeWord)
	}
	if len(s.previous) > 0 {
		s.putLower(append(append(s.previous, '/'), s.joined...), wholeWord)
	}
	s.previous = append(s.previous[:0], s.joined...)
	return at
}

// identifier emits a word and, where its case changes as in parseHTTPReply, its parts.
func (s *splitter) identifier(word string) {
	s.put(word, wholeWord)
	if len(word) > maxWordBytes {
		return
	}
	start := 0
	for i := 1; i < len(word); i++ {
		if isUpper(word[i]) && (isLower(word[i-1]) || isUpper(word[i-1]) && i+2 < len(word) && isLower(word[i+1])) {
			s.put(word[start:i], partWord)
			start = i
		}
	}
	if start > 0 {
		s.put(word[start:], partWord)
	}
}

// unspacedRun emits each character and each pair of neighbours, which finds words without a dictionary.
func (s *splitter) unspacedRun(text string, start int) int {
	at, before := start, -1
	for {
		r, size := runeAt(text, at)
		if !isUnspaced(r) {
			return at
		}
		kind := loneCharacter
		if next, _ := runeAt(text, at+size); before < 0 && !isUnspaced(next) {
			kind = wholeWord
		}
		s.put(text[at:at+size], kind)
		if before >= 0 {
			s.put(text[before:at+size], wholeWord)
		}
		before, at = at, at+size
	}
}

func (s *splitter) put(word string, kind wordKind) {
	if len(word) <= maxWordBytes {
		s.word = appendLower(s.word[:0], word)
		s.putLower(s.word, kind)
	}
}

// putLower drops a word of nothing but accents.
func (s *splitter) putLower(word []byte, kind wordKind) {
	if len(word) > 0 && len(word) <= maxWordBytes {
		s.emit(word, kind)
	}
}

func wordEnd(text string, at int) int {
	for {
		for at < len(text) && isLower(text[at]|0x20) {
			at++
		}
		r, size := runeAt(text, at)
		if !isWordRune(r) {
			return at
		}
		at += size
	}
}

// languageSuffix returns the length of the "++" or "#" that rest starts with, as in C++ and F#.
func languageSuffix(rest string) int {
	if strings.HasPrefix(rest, "++") {
		return 2
	}
	if next, _ := runeAt(rest, 1); strings.HasPrefix(rest, "#") && !isWordRune(next) {
		return 1
	}
	return 0
}

// runeAt returns 0 past the end.
func runeAt(text string, at int) (rune, int) {
	if at >= len(text) {
		return 0, 0
	}
	if text[at] < utf8.RuneSelf {
		return rune(text[at]), 1
	}
	return utf8.DecodeRuneInString(text[at:])
}

func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isLower(byte(r)|0x20) || r >= '0' && r <= '9'
	}
	isVariationSelector := r >= 0xFE00 && r <= 0xFE0F
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !isUnspaced(r) && !isVariationSelector
}

// isUnspaced reports whether r is of a script that puts no space between words, or glues particles to them.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// normalise joins letters to their marks and turns full-width and ligature forms into plain ones.
func normalise(text string) string {
	if norm.NFKC.QuickSpanString(text) == len(text) {
		return text
	}
	return norm.NFKC.String(text)
}

// plainLetters are those whose stroke or ligature Unicode does not take apart.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'đ': "d", 'ð': "d", 'þ': "th", 'ł': "l", 'ı': "i", 'ħ': "h", 'ς': "σ",
}

// appendLower appends word in lower case and without accents.
func appendLower(out []byte, word string) []byte {
	for i, r := range word {
		if r < utf8.RuneSelf {
			if isUpper(word[i]) {
				r |= 0x20
			}
			out = append(out, byte(r))
			continue
		}
		if unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic) {
			if parts := norm.NFD.PropertiesString(word[i:]).Decomposition(); parts != nil {
				r, _ = utf8.DecodeRune(parts)
			}
		}
		r = unicode.ToLower(r)
		if plain, ok := plainLetters[r]; ok {
			out = append(out, plain...)
		} else if !isAccent(r) {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// isAccent reports whether r is a mark that people leave out when they search. Indic vowel signs are not.
func isAccent(r rune) bool { return r < 0x0700 && unicode.Is(unicode.Mn, r) }
