package index

import (
	"cmp"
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

// Words returns the folded words of a text, in order.
func Words(text string) (words []string) {
	s := splitter{emit: func(word []byte, _ wordKind) { words = append(words, string(word)) }}
	s.split(text)
	return words
}

// IsCommon reports whether a folded word is one such as "the", which tells nothing.
func IsCommon(word string) bool { return commonWords()[word] }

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
	env := snowballstem.NewEnv(cmp.Or(plainForms()[word], word))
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

// plainForms holds the English forms that no stemmer traces back. Those that are other words too, such as "left", are not here.
var plainForms = sync.OnceValue(func() map[string]string {
	plain := map[string]string{}
	for entry := range strings.FieldsSeq(`
		become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
		choose:chose,chosen come:came draw:drew,drawn drink:drank drive:drove,driven eat:ate,eaten feel:felt find:found
		fly:flew,flown forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone grow:grew,grown
		hear:heard hide:hid,hidden hold:held keep:kept know:knew,known learn:learnt lose:lost make:made man:men meet:met
		pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:saw,seen sell:sold send:sent
		sing:sang,sung sleep:slept speak:spoke,spoken spend:spent steal:stole,stolen swim:swam take:took,taken teach:taught
		tell:told think:thought throw:threw,thrown understand:understood wear:wore,worn woman:women write:wrote,written`) {
		base, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			plain[form] = base
		}
	}
	return plain
})
