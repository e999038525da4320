package sift

import (
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"cairn/backend/index"
)

// Names of code and numbers differ from project to project, so the classifiers see only that one is there.
var (
	code   = regexp.MustCompile("`[^`]*`|\\S*(?:[a-z][A-Z]|\\w[_/]\\w|\\w\\(\\))\\S*")
	number = regexp.MustCompile(`\d+(?:[.,:]\d+)*`)
	name   = regexp.MustCompile(`[a-z,] \p{Lu}\p{Ll}`)
)

// People leave out apostrophes as often as not.
var spelling = strings.NewReplacer("'", "", "’", "", "I am ", "im ", "i am ", "im ")

// FeaturesOf describes a text by its words, their pairs, its opening and its length, and by facts of its context.
func FeaturesOf(text string, context ...string) (f Features) {
	words := index.Words(spelling.Replace(number.ReplaceAllString(code.ReplaceAllString(text, " xcode "), " 0 ")))
	share, before := 1/math.Sqrt(float64(len(words)+1)), "^"
	for _, word := range words {
		f.add(share, word, before+" "+word)
		if len(word) > 5 {
			f.add(share, word[:5]+"-")
		}
		before = word
	}
	f.add(share, before+" $")
	f.add(0.4, "opens "+strings.Join(words[:min(len(words), 1)], ""), "opens "+strings.Join(words[:min(len(words), 2)], " "))
	f.add(0.3, "length "+size(len(words)))
	if name.MatchString(text) {
		f.add(0.3, "has a name")
	}
	f.add(0.5, context...)
	return f
}

func size(n int) string { return strconv.Itoa(bits.Len(uint(max(n, 0)))) }
