package curate

import (
	"math"
	"regexp"
	"slices"
	"time"

	"cairn/backend/index"
)

// An agent tells of one thing in its plan, its reply and its commit, each time in other words.
const (
	// Lessons of one sitting are one from this likeness. Those further apart need more: the same code goes wrong in new ways.
	sitting                   = 8 * time.Hour
	alikeAtOnce, alikeAnyTime = 0.92, 1.25
	// leastShared keeps apart what is only about the same kind of thing.
	leastShared = 0.1
)

var number = regexp.MustCompile(`\b\d+(?:\.\d+)*`)

// Retold reports whether two lessons are one, going by their meaning, their rare words and the time between them.
// The index of their Block says which words are rare.
func Retold(a, b Statement, block *index.Index) bool {
	// A value that has changed leaves the rest of the words as they were.
	if lacksNumber(a.Text, b.Text) && lacksNumber(b.Text, a.Text) {
		return false
	}
	shared := sharedWords(a.Text, b.Text, block)
	likeness := shared
	if a.Model != "" && a.Model == b.Model {
		likeness += float64(index.Cosine(a.Vector, b.Vector))
	}
	if a.Since.Sub(b.Since).Abs() > sitting {
		return likeness >= alikeAnyTime
	}
	return likeness >= alikeAtOnce && shared >= leastShared
}

func lacksNumber(text, from string) bool {
	has := number.FindAllString(text, -1)
	return slices.ContainsFunc(number.FindAllString(from, -1), func(n string) bool { return !slices.Contains(has, n) })
}

// sharedWords is the cosine of two texts' words, each weighed by its rarity.
func sharedWords(a, b string, block *index.Index) float64 {
	inA, inB := index.Terms(a), index.Terms(b)
	inBoth := slices.DeleteFunc(slices.Clone(inA), func(term index.Term) bool {
		return !slices.ContainsFunc(inB, func(other index.Term) bool { return other.Stem == term.Stem })
	})
	if len(inBoth) == 0 {
		return 0
	}
	return weight(inBoth, block) / math.Sqrt(weight(inA, block)*weight(inB, block))
}

func weight(terms []index.Term, block *index.Index) (sum float64) {
	holders, passages := block.Holders(terms)
	for _, count := range holders {
		rarity := math.Log(1 + float64(passages+1)/float64(count+1))
		sum += rarity * rarity
	}
	return sum
}
