package curate

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// blanks show that what a clause had to tell is the part that was taken out.
var blanks = prose.NewList(`is|are|was|:|=|to [forgotten|[redacted`)

// A place is where a quotation stands.
type place struct{ turn, start, end int }

// gather finds the quotations, and returns what they are evidence of.
func (k *Checker) gather(quotes []Quote) (*evidence, error) {
	found := &evidence{project: k.passage.Project}
	places := make([]place, len(quotes))
	for i, quote := range quotes {
		var ok bool
		if places[i], ok = k.locate(quote); !ok {
			return nil, ErrMisquoted
		}
	}
	var offered []int
	for _, at := range places {
		turn := k.passage.Turns[at.turn]
		exact := Quote{at.turn, turn.Text[at.start:at.end]}
		if slices.Contains(found.quotes, exact) {
			continue
		}
		found.quotes = append(found.quotes, exact)
		if turn.Role != memory.User {
			words, asked := prose.Words(exact.Text), k.isAnswered(at, places)
			if !asked {
				offered = append(offered, at.turn)
			}
			found.sources = append(found.sources, source{turn: turn, words: words, clause: words, accepted: !asked, asked: asked})
			continue
		}
		for _, clause := range k.overlapping(at) {
			if blanks.In(clause.Words) && len(quotes) == 1 && len(k.overlapping(at)) == 1 {
				return nil, ErrWithheld
			}
			words := slices.DeleteFunc(slices.Clone(clause.Words), func(w prose.Word) bool { return w.End <= at.start || w.Start > at.end })
			found.sources = append(found.sources, source{
				turn: turn, words: words, clause: clause.Words, holds: clause.Holds(), fresh: at.turn >= k.passage.New,
				supposed: clause.Mood == prose.Supposing,
			})
		}
	}
	for _, turn := range offered {
		if turn+1 < k.passage.New || !accepts(k.passage, turn+1) || !slices.ContainsFunc(found.quotes, func(q Quote) bool { return q.Turn == turn+1 }) {
			return nil, ErrNoAssent
		}
	}
	if len(offered) == 0 && !slices.ContainsFunc(found.sources, func(s source) bool { return s.holds && s.fresh }) {
		return nil, ErrNotOwnWords
	}
	return found, nil
}

// isAnswered reports whether a place is the open question that ends an assistant's turn, and the bare answer is quoted too.
func (k *Checker) isAnswered(at place, quoted []place) bool {
	turn := k.passage.Turns[at.turn]
	question := prose.ClosingQuestion(turn.Text)
	// A question with a name or a number in it may be the assistant's guess.
	for i, w := range question {
		if prose.IsNumber(w) || prose.IsName(question, i) && prose.KeyAt(question, i-1) != "?" {
			return false
		}
	}
	return turn.Role == memory.Assistant && prose.IsOpenQuestion(question) && at.start == question[0].Start && at.end == len(turn.Text) &&
		slices.ContainsFunc(quoted, func(p place) bool { return p.turn == at.turn+1 }) && !accepts(k.passage, at.turn+1)
}

func (k *Checker) overlapping(at place) []prose.Clause {
	clauses := k.Clauses(at.turn)
	from := sort.Search(len(clauses), func(i int) bool { return clauses[i].Words[len(clauses[i].Words)-1].End > at.start })
	to := sort.Search(len(clauses), func(i int) bool { return clauses[i].Words[0].Start >= at.end })
	return clauses[from:max(from, to)]
}

// locate looks in the turn that the quotation names, then in the user's and then the other turns, newest first.
func (k *Checker) locate(quote Quote) (place, bool) {
	text := strings.TrimSpace(quote.Text)
	if text == "" || len(text) > maxQuoteBytes {
		return place{}, false
	}
	if quote.Turn >= 0 && quote.Turn < len(k.passage.Turns) {
		if at, ok := k.find(quote.Turn, text); ok {
			return at, true
		}
	}
	for _, users := range [...]bool{true, false} {
		for i, turn := range slices.Backward(k.passage.Turns) {
			if (turn.Role == memory.User) == users && i != quote.Turn {
				if at, ok := k.find(i, text); ok {
					return at, true
				}
			}
		}
	}
	return place{}, false
}

func (k *Checker) find(turn int, quote string) (place, bool) {
	text := k.passage.Turns[turn].Text
	if i := strings.Index(text, quote); i >= 0 {
		return place{turn, i, i + len(quote)}, true
	}
	// Models close a quotation with a full stop that was not there.
	wanted, _ := loosen(strings.TrimRight(quote, ".。"))
	loose, offsets := loosen(text)
	i := strings.Index(loose, wanted)
	if i < 0 || wanted == "" {
		return place{}, false
	}
	last := offsets[i+len(wanted)-1]
	_, size := utf8.DecodeRuneInString(text[last:])
	return place{turn, offsets[i], last + size}, true
}

// loosen drops case, spacing and the curl of quotation marks. offsets gives each byte's place in text.
func loosen(text string) (loose string, offsets []int) {
	kept := make([]byte, 0, len(text))
	for i, r := range text {
		switch r {
		case '’', '‘':
			r = '\''
		case '“', '”':
			r = '"'
		}
		if !unicode.IsSpace(r) {
			kept = utf8.AppendRune(kept, unicode.ToLower(r))
			for len(offsets) < len(kept) {
				offsets = append(offsets, i)
			}
		}
	}
	return string(kept), offsets
}
