package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A seam says what lies before one byte of a folded text.
type seam uint8

const (
	// inCharacter is where no match can start or end.
	inCharacter seam = iota
	inWord
	// softEdge is where the case changes, or letters turn to digits, as in "getUser2".
	softEdge
	wordEdge
	// spaceEdge is a wordEdge between two letters of a script that has spaces.
	spaceEdge
)

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	separator
	accent
	// joined continues the character before it, as a vowel sign does.
	joined
)

// A folding is what one character becomes.
type folding struct {
	text  string
	class class
}

// folded is a text without its case, accents, spacing and punctuation. Its buffers are reused.
type folded struct {
	bytes []byte
	// seams has one more entry than bytes. starts and ends lead back to the text.
	seams        []seam
	starts, ends []int32
	known        map[rune]folding
}

var (
	unspacedScripts = []*unicode.RangeTable{
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
	}
	// These are typed as plain letters, but Unicode does not take them apart.
	plainLetters = strings.NewReplacer("đ", "d", "ø", "o", "ł", "l", "ı", "i", "æ", "ae", "œ", "oe", "ħ", "h")
	ascii        = func() (table [utf8.RuneSelf]folding) {
		for r := range table {
			table[r] = foldRune(rune(r))
		}
		return table
	}()
)

func isAccent(r rune) bool {
	return r < 0x0700 && unicode.Is(unicode.Mn, r) || unicode.Is(unicode.Variation_Selector, r)
}

// isSeparator spares the marks that tell "C#" from "C".
func isSeparator(r rune) bool {
	return r == '`' || unicode.In(r, unicode.Z, unicode.Cc, unicode.Cf, unicode.P) && !strings.ContainsRune("#@&%", r)
}

func foldRune(r rune) folding {
	text := strings.Map(func(r rune) rune {
		if isAccent(r) || isSeparator(r) {
			return -1
		}
		return r
	}, plainLetters.Replace(norm.NFKD.String(cases.Fold().String(norm.NFKD.String(string(r))))))
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case isAccent(r) || r == '\u00ad':
		return folding{class: accent}
	case text == "":
		return folding{class: separator}
	case unicode.IsMark(first) || first >= 0x1160 && first <= 0x11FF: // Korean vowels and finals
		return folding{text, joined}
	case unicode.IsDigit(first):
		return folding{text, digit}
	case !unicode.IsLetter(first) || unicode.In(first, unspacedScripts...):
		return folding{text, other}
	case unicode.IsUpper(r):
		return folding{text, upper}
	default:
		return folding{text, lower}
	}
}

func (f *folded) folding(r rune) folding {
	if r < utf8.RuneSelf {
		return ascii[r]
	}
	found, ok := f.known[r]
	if !ok {
		if found = foldRune(r); f.known == nil {
			f.known = map[rune]folding{}
		}
		f.known[r] = found
	}
	return found
}

func (f *folded) fold(text string) {
	f.bytes, f.seams, f.starts, f.ends = f.bytes[:0], f.seams[:0], f.starts[:0], f.ends[:0]
	last, apart := other, true
	for at, end := 0, 0; at < len(text); at = end {
		r, size := utf8.DecodeRuneInString(text[at:])
		end = at + size
		next := f.folding(r)
		if (r == '.' || r == ',') && last == digit && !apart && end < len(text) && text[end] >= '0' && text[end] <= '9' {
			// 1.5 is not 15.
			next = folding{text[at:end], digit}
		}
		if next.class == accent && !apart {
			f.ends[len(f.ends)-1] = int32(end)
		}
		if next.text == "" {
			apart = apart || next.class == separator
			continue
		}
		before := seamBetween(last, next.class, apart)
		for i := range len(next.text) {
			f.bytes, f.seams = append(f.bytes, next.text[i]), append(f.seams, before)
			f.starts, f.ends = append(f.starts, int32(at)), append(f.ends, int32(end))
			before = inCharacter
		}
		if apart = false; next.class != joined {
			last = next.class
		}
	}
	f.seams = append(f.seams, wordEdge)
}

func seamBetween(last, next class, apart bool) seam {
	isLetter := func(c class) bool { return c == lower || c == upper }
	switch {
	case apart && isLetter(last) && isLetter(next):
		return spaceEdge
	case apart:
		return wordEdge
	case next == joined:
		return inCharacter
	case last == other || next == other:
		return wordEdge
	case last == lower && next == upper || isLetter(last) != isLetter(next):
		return softEdge
	default:
		return inWord
	}
}

// spelling returns a stretch as it is digested. A short one keeps its spaces, or "nor a" would be "Nora".
func (f *folded) spelling(start, end int) string {
	if end-start >= anySpacingBytes {
		return string(f.bytes[start:end])
	}
	var spelt []byte
	for i := start; i < end; i++ {
		if i > start && f.seams[i] == spaceEdge {
			spelt = append(spelt, ' ')
		}
		spelt = append(spelt, f.bytes[i])
	}
	return string(spelt)
}

// Fold returns the form in which two texts count as the same phrase.
func Fold(text string) string {
	var f folded
	f.fold(text)
	return string(f.bytes)
}
