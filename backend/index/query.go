package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// maxQueryTerms bounds the work for a pasted page.
const maxQueryTerms = 128

// A Term is one word of a query.
type Term struct {
	// Word is the folded spelling, and Stem the form that the index holds.
	Word, Stem string
	Weight     float32
}

var kindWeights = [...]float32{wholeWord: 1, partWord: 0.6, loneCharacter: 0.2}

// Terms returns the distinct words of a query. There is no query syntax: quotes and operators are
// text. Words such as "the" count only when the query has no others.
func Terms(query string) []Term {
	var telling, common []Term
	s := splitter{emit: func(word []byte, kind wordKind) {
		term := Term{Word: string(word), Weight: kindWeights[kind]}
		list := &telling
		if commonWords()[term.Word] {
			list = &common
		}
		if len(*list) == maxQueryTerms {
			return
		}
		term.Stem = stem(term.Word)
		if known := slices.IndexFunc(*list, func(t Term) bool { return t.Stem == term.Stem }); known >= 0 {
			(*list)[known].Weight = max((*list)[known].Weight, term.Weight)
		} else {
			*list = append(*list, term)
		}
	}}
	s.split(query)
	if len(telling) == 0 {
		return common
	}
	return telling
}

// hasStem reports whether the English stemmer applies to a folded word.
func hasStem[T string | []byte](word T) bool {
	for i := range len(word) {
		if !isLower(word[i]) {
			return false
		}
	}
	return len(word) > 2
}

func stem(word string) string {
	if !hasStem(word) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

var commonWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a about after again all also am an and any are as at be because been before being both but by can could
		d did didn do does doesn doing don each for from had has have having he her here hers him his how i if in
		into is isn it its just ll m me more most my no nor not of on once only or other our ours please re s she
		should so some such t than that the their theirs them then there these they this those through to too
		until us ve very was wasn we were what when where which while who whom whose why will with would you your yours`) {
		words[word] = true
	}
	return words
})
