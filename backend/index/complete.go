package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	minUnfinished    = 2
	maxCompletions   = 16
	completionWeight = 0.5
)

// LastWord returns the folded word that a query ends in, or "" if it ends in a space or a mark.
func LastWord(query string) string {
	query = normalise(query)
	start := len(query)
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(query[:start])
		if !isWordRune(r) {
			break
		}
		start -= size
	}
	return string(appendLower(nil, query[start:]))
}

// Complete returns terms with the commonest of this index's words that begin with unfinished, of those that a client may see.
func (ix *Index) Complete(terms []Term, unfinished, client string) []Term {
	if utf8.RuneCountInString(unfinished) < minUnfinished {
		return terms
	}
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	holders := map[string]int32{}
	for _, dictionary := range []map[string]uint32{ix.words.spellings, ix.words.stems} {
		for word, id := range dictionary {
			if !strings.HasPrefix(word, unfinished) || commonWords()[word] {
				continue
			}
			if count := ix.words.terms[id].holders(ix.denied[client]); count > 0 {
				holders[stem(word)] = count
			}
		}
	}
	stems := slices.SortedFunc(maps.Keys(holders),
		func(a, b string) int { return cmp.Or(cmp.Compare(holders[b], holders[a]), cmp.Compare(a, b)) })
	completed := slices.Clone(terms)
	for _, found := range stems[:min(len(stems), maxCompletions)] {
		if !slices.ContainsFunc(terms, func(t Term) bool { return t.Stem == found }) {
			completed = append(completed, Term{Word: found, Stem: found, Weight: completionWeight})
		}
	}
	return completed
}
