package prose

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A List is a lexicon of phrases, compiled when first used.
//
// Its source separates phrases by commas or line breaks. "live|lives in" stands for both phrases, "_" for
// leaving a word out, "comma" for that mark, and "label =" at the start of a line labels the phrases from there on.
type List struct {
	source  string
	once    sync.Once
	byFirst map[string][]phrase
	// sieve turns most words away for less than a look in the map costs.
	sieve [sieveBits / 64]uint64
}

const sieveBits = 4096

func sieveBit(key string) (word int, bit uint64) {
	n := (int(key[0])*961 + int(key[len(key)/2])*131 + int(key[len(key)-1])*17 + len(key)*257) % sieveBits
	return n / 64, 1 << (n % 64)
}

type phrase struct {
	keys  []string
	label string
}

// A Match is the words From up to To, and the label of the phrase that they spell.
type Match struct {
	From, To int
	Label    string
}

// Found reports whether anything matched.
func (m Match) Found() bool { return m.To > m.From }

// NewList returns the List of a source.
func NewList(source string) *List { return &List{source: source} }

func (l *List) compile() {
	l.byFirst = map[string][]phrase{}
	label := ""
	for line := range strings.Lines(l.source) {
		if name, rest, ok := strings.Cut(line, " = "); ok {
			label, line = strings.TrimSpace(name), rest
		}
		for entry := range strings.SplitSeq(line, ",") {
			for _, keys := range expand(strings.Fields(entry)) {
				if len(keys) > 0 {
					l.byFirst[keys[0]] = append(l.byFirst[keys[0]], phrase{keys, label})
				}
			}
		}
	}
	for first, phrases := range l.byFirst {
		word, bit := sieveBit(first)
		l.sieve[word] |= bit
		slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(len(b.keys), len(a.keys)) })
	}
}

func expand(slots []string) [][]string {
	if len(slots) == 0 {
		return [][]string{nil}
	}
	var all [][]string
	rests := expand(slots[1:])
	for choice := range strings.SplitSeq(slots[0], "|") {
		var head []string
		if choice == "comma" {
			choice = ","
		}
		for _, word := range Words(strings.TrimPrefix(choice, "_")) {
			head = append(head, word.Key)
		}
		for _, rest := range rests {
			all = append(all, slices.Concat(head, rest))
		}
	}
	return all
}

// At returns the longest phrase that starts at words[i].
func (l *List) At(words []Word, i int) Match {
	for _, p := range l.opening(KeyAt(words, i)) {
		n := 1
		for n < len(p.keys) && p.keys[n] == KeyAt(words, i+n) {
			n++
		}
		if n == len(p.keys) {
			return Match{i, i + n, p.label}
		}
	}
	return Match{From: i, To: i}
}

// opening returns the phrases that start with a key, longest first.
func (l *List) opening(key string) []phrase {
	if key == "" {
		return nil
	}
	l.once.Do(l.compile)
	if word, bit := sieveBit(key); l.sieve[word]&bit == 0 {
		return nil
	}
	return l.byFirst[key]
}

// Starts reports whether a phrase starts at words[i].
func (l *List) Starts(words []Word, i int) bool { return l.At(words, i).Found() }

// Find returns the first phrase among the words.
func (l *List) Find(words []Word) Match {
	for i := range words {
		if match := l.At(words, i); match.Found() {
			return match
		}
	}
	return Match{}
}

// In reports whether any phrase is among the words.
func (l *List) In(words []Word) bool { return l.Find(words).Found() }

// Skip returns the index after the run of phrases that starts at words[i].
func (l *List) Skip(words []Word, i int) int {
	for match := l.At(words, i); match.Found(); match = l.At(words, i) {
		i = match.To
	}
	return i
}

// Label returns the label of a single word, and whether the List has it.
func (l *List) Label(key string) (label string, found bool) {
	phrases := l.opening(key)
	for i := len(phrases) - 1; i >= 0 && len(phrases[i].keys) == 1; i-- {
		label, found = phrases[i].label, true
	}
	return label, found
}

// Has reports whether a single word is in the List.
func (l *List) Has(key string) bool {
	_, has := l.Label(key)
	return has
}
