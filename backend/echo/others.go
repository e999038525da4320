package echo

import (
	"slices"

	"cairn/backend/memory"
)

// A memory goes when the words that it was drawn from do, so the words of other memories are weighed by themselves.

// besideOthers returns what bears on the fact in the sentences of which another memory took only a clause.
func (g *Gauge) besideOthers(w *weighed, passage likeness, said []memory.Span) (spans []memory.Span) {
	for _, s := range w.text.each() {
		if !s.Overlaps(passage.Span) || !slices.ContainsFunc(w.Others, s.Overlaps) || slices.ContainsFunc(said, s.Overlaps) {
			continue
		}
		for _, rest := range outside(s.Span, w.Others) {
			if !onlyAcknowledges(w.Text[rest.Start:rest.End]) && g.compare(w.Text, rest).bears() {
				spans = append(spans, rest)
			}
		}
	}
	return spans
}

// outside returns the parts of a span that none of some others cover.
func outside(span memory.Span, others []memory.Span) (parts []memory.Span) {
	for _, other := range slices.SortedFunc(slices.Values(others), func(a, b memory.Span) int { return a.Start - b.Start }) {
		if other.Overlaps(span) {
			parts, span.Start = append(parts, memory.Span{Start: span.Start, End: other.Start}), other.End
		}
	}
	return slices.DeleteFunc(append(parts, span), func(part memory.Span) bool { return part.Start >= part.End })
}

// restatingOthers returns the words of other memories that give the fact away by themselves. Being near it counts for less.
func (g *Gauge) restatingOthers(w *weighed, passage likeness, said []memory.Span) (spans []memory.Span) {
	const margin = 0.07
	partner, gain := w.partner(), w.gain/2
	if w.tells {
		partner, gain = 0, 0
	}
	for _, other := range w.Others {
		if other = other.Within(w.Text); !other.Overlaps(passage.Span) || slices.ContainsFunc(said, other.Overlaps) {
			continue
		}
		if g.score(g.compare(w.Text, other), partner)+gain >= likelyFrom+margin && !g.rivalled(w.text, other) {
			spans = append(spans, other)
		}
	}
	return spans
}
