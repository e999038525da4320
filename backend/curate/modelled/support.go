package modelled

import (
	"regexp"
	"strings"

	"cairn/backend/curate/rules/sift"
)

// The share of a sentence's telling words that its source must have. A summary needs more words of its own.
const (
	noteSupport    = 0.7
	summarySupport = 0.6
)

// exact finds what may not be reworded at all: code, numbers, and names past the first word.
var exact = regexp.MustCompile("`[^`]+`|[\\w./-]*(?:\\d|[a-z][A-Z]|\\w_\\w)[\\w./-]*\\w?| \\p{Lu}\\p{L}+")

// drawsOn reports whether a sentence is made of its source's words, and has no name or number that the source lacks.
func drawsOn(sentence, source string, least float64) bool {
	lower := strings.ToLower(source)
	for _, literal := range exact.FindAllString(sentence, -1) {
		if !strings.Contains(lower, strings.ToLower(strings.Trim(literal, "` .()"))) {
			return false
		}
	}
	return sift.ShareIn(sift.Stems(sentence), sift.Stems(source)) >= least
}

func finished(sentence string) bool {
	return strings.TrimRight(sentence, ".!。") != sentence
}
