package echo

import (
	"slices"

	"cairn/backend/memory"
)

// A Level says how sure it is that a text gives a fact away.
type Level int

// What is Possible is for a person to judge. What is Likely is withheld, and only what is Certain may be destroyed.
const (
	Unrelated Level = iota
	Possible
	Likely
	Certain
)

// A Verdict says which parts of a text give a fact away.
type Verdict struct {
	// Sure are the Certain parts. Doubtful are the Likely ones or, if Level is no more, the Possible ones.
	Sure, Doubtful []memory.Span
	Level          Level
	// Score puts verdicts in order.
	Score float32
}

// Add takes in parts of one level.
func (v *Verdict) Add(level Level, spans ...memory.Span) {
	if len(spans) == 0 || level == Unrelated || level == Possible && v.Level > Possible {
		return
	}
	if level > Possible && v.Level == Possible {
		v.Doubtful = nil
	}
	if v.Level = max(v.Level, level); level == Certain {
		v.Sure = append(v.Sure, spans...)
	} else {
		v.Doubtful = append(v.Doubtful, spans...)
	}
	v.Sure = uncovered(v.Sure, nil)
	v.Doubtful = uncovered(v.Doubtful, v.Sure)
}

// uncovered leaves out the spans that lie within another of them, or within one of others.
func uncovered(spans, others []memory.Span) (kept []memory.Span) {
	for _, span := range spans {
		covers := func(known memory.Span) bool { return known.Covers(span) }
		if !slices.ContainsFunc(others, covers) && !slices.ContainsFunc(kept, covers) {
			kept = append(slices.DeleteFunc(kept, span.Covers), span)
		}
	}
	return kept
}

// Join takes in another verdict on the same text.
func (v *Verdict) Join(other Verdict) {
	v.Add(Certain, other.Sure...)
	v.Add(min(other.Level, Likely), other.Doubtful...)
	v.Score = max(v.Score, other.Score)
}

// Spans returns all the parts.
func (v *Verdict) Spans() []memory.Span { return slices.Concat(v.Sure, v.Doubtful) }
