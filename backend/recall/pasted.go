package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// A query of more than ownBytes is taken to hold pasted text, with the asker's own words in the edgeLines at either end.
	ownBytes  = 600
	edgeLines = 3
	// pastedShare is the weight of all the pasted words together, against one of the asker's.
	pastedShare = 2
)

// Ends returns the start and the end of a text, in at most about n bytes.
func Ends(text string, n int) string {
	if len(text) <= n {
		return text
	}
	from := len(text) - n/2
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return memory.Head(text, n/2) + "\n" + text[from:]
}

// ownLines returns the prose at the ends of a long query: people ask before or after what they paste.
func ownLines(text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(lines) > 2*edgeLines {
		lines = slices.Delete(lines, edgeLines, len(lines)-edgeLines)
	}
	if lines = slices.DeleteFunc(lines, func(line string) bool { return !isProse(line) }); len(lines) > 0 {
		text = strings.Join(lines, "\n")
	}
	return Ends(text, ownBytes)
}

func isProse(line string) bool {
	const leastLetters, leastShare = 10, 0.8
	letters, marks := 0, 0
	for _, r := range line {
		if unicode.IsLetter(r) {
			letters++
		} else if r != ' ' {
			marks++
		}
	}
	line = strings.TrimRight(line, " \r")
	isCode := line[0] == '\t' || strings.HasPrefix(line, "  ") || strings.ContainsAny(line[len(line)-1:], "{};(")
	return !isCode && letters >= leastLetters && float64(letters) >= leastShare*float64(letters+marks)
}

// withPasted adds the words of pasted text, each at a small weight.
func withPasted(terms []index.Term, pasted string) []index.Term {
	others := slices.DeleteFunc(index.Terms(pasted), func(term index.Term) bool { return hasTerm(terms, term) })
	for _, term := range others {
		term.Weight *= min(pastedShare/float32(len(others)), asideWeight)
		terms = append(terms, term)
	}
	return terms
}
