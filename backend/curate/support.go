package curate

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// A source is the quoted words of one clause.
type source struct {
	turn          Turn
	words, clause []prose.Word
	// holds and fresh mark a user's assertion and a new turn. accepted marks an assistant's words that the user took up.
	holds, fresh, accepted bool
	// supposed words lend nothing to a statement, not even the name that its "there" stands for.
	supposed bool
	// asked marks an assistant's open question. It lends its words to the user's answer.
	asked bool
}

// evidence is all that a candidate may rest on.
type evidence struct {
	project string
	quotes  []Quote
	sources []source
}

// framing words report a statement, and claim nothing of their own.
var framing = prose.NewList(`
	decided|decision|decides|chose|chosen|agreed|use|uses|using|used|prefers|prefer|preference|wants|want|likes|named|called|project
	assistant|plans|needs|week|always|owns|going|go|since|until|confirmed|entscheidung|woche|vom|semaine|semana|决|定|那|周`)

var backReferences = prose.NewList(`it|there|who|he|she|they|that|his|her|him|er|sie|dort|il|elle|ella|son|sa|su|sein|seine|ihr|ihre|他|她|那`)

var firstPerson = prose.NewList(`
	i|me|my|we|our|ich|mein|meine|mich|mir|wir|je|mon|ma|mes|nous|yo|mi|mis|soy|tengo|vivo|trabajo|prefiero|estoy|我|私|я|eu|io|ik`)

// supports returns an error unless the quotations say what the words do. Names and numbers must all be
// there. One other word in five may be the curator's own.
func (e *evidence) supports(words []prose.Word) error {
	telling, missing := 0, 0
	hits := make([]int, len(e.sources))
	for i, w := range words {
		if !prose.Telling(w) || prose.Denial(words, i).Found() {
			continue
		}
		said := false
		for j, s := range e.sources {
			if (s.holds || s.accepted) && mentions(s.words, w) {
				said = true
				hits[j]++
			}
		}
		switch {
		case said:
			telling++
		case framing.Has(w.Key) || e.referred(w) || e.given(w):
		case prose.IsNumber(w) || prose.IsName(words, i) || i == 0 && w.Is(prose.Capital) && !strings.HasSuffix(w.Key, "s"):
			return ErrUnsupported
		default:
			missing++
		}
	}
	if telling == 0 || missing*4 > telling {
		return ErrUnsupported
	}
	return e.agrees(words, hits)
}

// agrees checks polarity against the clauses that the words draw on, whole: a quotation may have left out the "not".
func (e *evidence) agrees(words []prose.Word, hits []int) error {
	stated, denied, anyDenial := false, false, false
	most := slices.Max(hits)
	for j, s := range e.sources {
		stated = stated || hits[j] > 0 && (s.accepted || s.holds && s.fresh)
		anyDenial = anyDenial || prose.Negated(s.clause)
		denied = denied || hits[j] == most && deniesAny(s.clause, words)
	}
	switch negated := prose.Negated(words); {
	case !stated:
		return ErrNotOwnWords
	case negated && !anyDenial, !negated && denied:
		return ErrPolarity
	}
	return nil
}

// deniesAny reports whether a negation in the clause reaches any of the words. "Tabs, not spaces" does not deny tabs.
func deniesAny(clause, words []prose.Word) bool {
	if !prose.Negated(clause) {
		return false
	}
	reached := false
	for i, w := range clause {
		switch {
		case prose.Denial(clause, i).Found():
			// In German and Japanese the negation may come last.
			if reached = true; prose.Denial(clause, i).To == len(clause) {
				return true
			}
		case w.Key == "," || w.Key == "but" || w.Key == "because":
			reached = false
		case reached && prose.Telling(w) && mentions(words, w):
			return true
		}
	}
	return false
}

// referred reports whether a word is in a quoted question or command that a statement or an assent points back to.
func (e *evidence) referred(w prose.Word) bool {
	if slices.ContainsFunc(e.sources, func(s source) bool { return s.asked && mentions(s.words, w) }) {
		return true
	}
	return slices.ContainsFunc(e.sources, func(s source) bool { return !s.supposed && mentions(s.words, w) }) &&
		slices.ContainsFunc(e.sources, func(s source) bool { return s.accepted || s.holds && backReferences.In(s.words) })
}

// mentions reports whether some form of a word is among the words.
func mentions(words []prose.Word, w prose.Word) bool {
	if slices.ContainsFunc(words, func(said prose.Word) bool { return said.Key == w.Key }) {
		return true
	}
	stem := prose.Stem(w.Key)
	return slices.ContainsFunc(words, func(said prose.Word) bool {
		if said.Is(prose.Mark | prose.Unspaced) {
			return false
		}
		return prose.Stem(said.Key) == stem || !w.Is(prose.Numeric|prose.Technical|prose.Capital) && inflects(said.Key, w.Key)
	})
}

// inflects reports whether two words differ only in their endings, as "wohne" and "wohnt" do, in any language.
func inflects(a, b string) bool {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared >= 3 && shared*10 >= 7*max(len(a), len(b))
}

// given reports whether a word follows from the setting: the project, the speaker or the date.
func (e *evidence) given(w prose.Word) bool {
	if mentions(prose.Words(e.project), w) {
		return true
	}
	for _, s := range e.sources {
		if mentions(prose.Words(s.turn.Speaker), w) {
			return true
		}
	}
	if !w.Is(prose.Numeric) && prose.Month(w) == 0 {
		return false
	}
	for _, date := range e.dates() {
		for day := date.Start; day.Before(date.End); day = day.AddDate(0, 0, 1) {
			if spells(w, day, date.Unit) {
				return true
			}
			if date.Unit != "week" {
				break
			}
		}
	}
	return slices.ContainsFunc(e.sources, func(s source) bool {
		return !s.turn.Time.IsZero() && (w.Key == s.turn.Time.Format(time.DateOnly) || w.Key == s.turn.Time.Format("2006"))
	})
}

// spells reports whether a word is a date, or a part of it.
func spells(w prose.Word, day time.Time, unit string) bool {
	switch key := prose.Stem(w.Key); {
	case key == strconv.Itoa(day.Year()):
		return true
	case unit == "year":
		return false
	case prose.Month(w) == day.Month() || key == day.Format("2006-01") || key == strconv.Itoa(int(day.Month())):
		return true
	default:
		return unit != "month" && (key == day.Format(time.DateOnly) || key == strconv.Itoa(day.Day()))
	}
}

// dates returns what the quotations' dates may mean, looking back and looking ahead.
func (e *evidence) dates() []prose.Date {
	var dates []prose.Date
	for _, s := range e.sources {
		dates = append(append(dates, prose.Dates(s.clause, s.turn.Time, true)...), prose.Dates(s.clause, s.turn.Time, false)...)
	}
	return dates
}

// dated returns t if the quotations give that time, else zero: an invented one would reorder or expire true memories.
func (e *evidence) dated(t time.Time) time.Time {
	const zones = 14 * time.Hour
	if !t.IsZero() && slices.ContainsFunc(e.dates(), func(d prose.Date) bool { return !t.Before(d.Start.Add(-zones)) && !t.After(d.End.Add(zones)) }) {
		return t
	}
	return time.Time{}
}

// firstHand reports whether the user said it of themselves, or laid it down as a rule.
func (e *evidence) firstHand(kind memory.Type) bool {
	if kind == memory.Event || kind == memory.Task || kind == memory.Decision {
		return false
	}
	return !slices.ContainsFunc(e.sources, func(s source) bool { return s.accepted }) &&
		slices.ContainsFunc(e.sources, func(s source) bool {
			return s.holds && (kind == memory.Procedure || kind == memory.Preference || firstPerson.In(s.clause))
		})
}
