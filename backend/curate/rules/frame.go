package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// A term is one telling word of a statement.
type term struct {
	stem string
	// sort is what manner of value it is: "number", "day", "month", a kind of thing, "name", or "" for any other word.
	sort string
	// lead is the preposition or the like before it.
	lead string
	at   int
}

type terms []term

func (ts terms) has(stem string) bool {
	return slices.ContainsFunc(ts, func(t term) bool { return t.stem == stem })
}

func (ts terms) where(keep func(term) bool) terms {
	return slices.DeleteFunc(slices.Clone(ts), func(t term) bool { return !keep(t) })
}

func (ts terms) without(others terms) terms {
	return ts.where(func(t term) bool { return !others.has(t.stem) })
}

func (ts terms) among(others terms) terms {
	return ts.where(func(t term) bool { return others.has(t.stem) })
}

func (ts terms) values() terms   { return ts.where(func(t term) bool { return t.sort != "" }) }
func (ts terms) ordinary() terms { return ts.where(func(t term) bool { return t.sort == "" }) }

func (ts terms) sameAs(others terms) bool {
	return len(ts.without(others)) == 0 && len(others.without(ts)) == 0
}

// A frame is a statement taken apart for comparison.
type frame struct {
	curate.Statement
	speaker string
	words   []prose.Word
	self    bool
	// all leaves out the words of change and denial. subject and predicate divide it.
	all, subject, predicate terms
	// retired is what the statement says is over, and denied what it says is not so.
	retired, denied terms
	verb            string
	attribute       prose.Match
	negated, change bool
	// additive statements say "also", and past ones tell of a time before the present.
	additive, past bool
	dates          []prose.Date
}

const maxFrameWords = 80

func newFrame(s curate.Statement) *frame {
	f := &frame{Statement: s}
	f.Type = cmp.Or(s.Type, TypeOf(s.Text))
	f.speaker, f.words = cutSpeaker(prose.Words(memory.Head(s.Text, maxStatementBytes)))
	words := f.words[:min(len(f.words), maxFrameWords)]
	subject := prose.SubjectOf(words)
	f.self, f.negated, f.change = subject.Self, prose.Negated(words), prose.Changes(words)
	f.additive, f.past = additions.In(words), bygones.In(words)
	f.attribute = prose.Attributes.Find(words)
	f.verb = prose.Canonical(prose.KeyAt(words, verbAt(words, subject.Rest)))
	f.dates = prose.Dates(words, time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC), true)
	for i := 0; i < len(words); i++ {
		if skip := max(scaffolding.At(words, i).To, prose.Denial(words, i).To); skip > i {
			if feelings.Starts(words, i) && prose.Denial(words, i).Found() || words[i].Key == "stand" {
				f.all = append(f.all, term{stem: "like", at: i})
			}
			i = skip - 1
		} else if key := words[i].Key; (key == "on" || key == "off") && i == len(words)-1 {
			f.all = append(f.all, term{stem: key, sort: "switch", at: i})
		} else if prose.Telling(words[i]) && !prose.Adverbs.Has(words[i].Key) || words[i].Text == "A" && i > 0 {
			f.all = append(f.all, termAt(words, i))
		}
	}
	f.subject = f.all.where(func(t term) bool { return !f.self && t.at < subject.Rest })
	f.predicate = f.all.where(func(t term) bool { return t.at >= subject.Rest })
	f.retired, f.denied = f.reach(words, endingAt), f.reach(words, prose.Denial)
	return f
}

func termAt(words []prose.Word, i int) term {
	w := words[i]
	t := term{stem: prose.Canonical(w.Key), at: i}
	for j := i - 1; j >= max(0, i-3) && t.lead == ""; j-- {
		t.lead, _ = prepositions.Label(words[j].Key)
	}
	kind := cmp.Or(kinds.At(words, i).Label, kinds.At(words, i-1).Label)
	switch {
	case prose.IsNumber(w) || len(w.Key) > 1 && w.Key[0] == 'v' && w.Key[1] >= '0' && w.Key[1] <= '9':
		if t.sort = "number"; w.Is(prose.Numeric) && t.stem != w.Key && !strings.Contains(w.Key, ",") {
			t.lead = "ordinal"
		}
	case prose.IsWeekday(w.Key):
		t.sort = "day"
	case prose.Month(w) > 0 && w.Is(prose.Capital):
		t.sort = "month"
	case kinds.Starts(words, i) || kinds.At(words, i-1).To > i:
		t.sort = kind
	case opposites.Has(w.Key):
		t.sort, _ = opposites.Label(w.Key)
	case genericNames.Has(w.Key):
	case prose.IsName(words, i) || isProperName(words, i):
		t.sort = "name"
	}
	// A flag's case is its meaning.
	if strings.HasPrefix(w.Key, "-") {
		t.stem = w.Text
	}
	return t
}

// reach returns the terms that follow a marker, up to the end of its phrase.
func (f *frame) reach(words []prose.Word, marker func([]prose.Word, int) prose.Match) (reached terms) {
	for i := range words {
		match := marker(words, i)
		if !match.Found() {
			continue
		}
		end := match.To
		for end < len(words) && !phraseEnds.Starts(words, end) && (match.Label != "swap" || !swapEnds.Starts(words, end)) {
			end++
		}
		reached = append(reached, f.all.where(func(t term) bool { return t.at >= i && t.at < end }).without(reached)...)
	}
	return reached
}

// endingAt returns the words at i that say that what follows them is over.
func endingAt(words []prose.Word, i int) prose.Match {
	match := endingVerbs.At(words, i)
	switch {
	case prose.KeyAt(words, i-1) == "not" || prose.KeyAt(words, i-1) == "never", mishaps.Starts(words, i):
	case words[i].Key == "from" && shifts.In(words[:i]):
		return prose.Match{From: i, To: i + 1, Label: "swap"}
	case prose.Denial(words, i).Found() && anymore.In(words[i:]):
		return prose.Denial(words, i)
	case match.Found():
		return match
	}
	return prose.Match{}
}

// value returns the terms of the statement's single-valued attribute: the place in "lives in Porto since May".
func (f *frame) value() terms {
	end := f.attribute.To
	for end < len(f.words) && !phraseEnds.Starts(f.words, end) && (end == f.attribute.To || !prepositions.Has(f.words[end].Key)) {
		end++
	}
	return f.all.where(func(t term) bool {
		return t.at >= f.attribute.To && t.at < end && t.sort != "number" && t.sort != "month" && !timeWords.Has(f.words[t.at].Key)
	})
}

// undated returns the terms without those that say when a change took place.
func (f *frame) undated() terms {
	return f.all.where(func(t term) bool {
		return !slices.ContainsFunc(f.dates, func(d prose.Date) bool {
			return t.at >= d.From && t.at < d.To && t.lead != "to" && (f.change && looksBack(f.words) || t.lead == "since")
		})
	})
}

// tellsHowItWas finds "my rent was 700 in 2019", but not "the rent was raised".
func (f *frame) tellsHowItWas() bool {
	rest := prose.SubjectOf(f.words).Rest
	if formerly.Starts(f.words, rest) {
		return !presentChanges.In(f.words) && !conjunctions.In(f.words) && !exceptions.In(f.words)
	}
	key := prose.KeyAt(f.words, rest)
	return (key == "was" || key == "were") && !f.change && len(f.dates) > 0 && !slices.ContainsFunc(f.words, func(w prose.Word) bool { return prose.IsPast(w.Key) })
}

// predates reports whether both statements date a past change, and this one's came first.
func (f *frame) predates(other *frame) bool {
	dated := func(f *frame) bool { return len(f.dates) > 0 && !f.dates[0].Relative && looksBack(f.words) }
	return dated(f) && dated(other) && !f.dates[0].End.After(other.dates[0].Start)
}
