package curate

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

const maxReasonBytes = 300

// manyValued are said of several things at once, so that a second does not displace the first.
var manyValued = prose.NewList(`allergic|intolerant to, depends|depend|relies on, speak|speaks`)

// Guard is the guard on every verdict. It never makes one bolder: what would retire or merge a statement
// without grounds in the words becomes Doubtful or Compatible.
func Guard(earlier, later Statement, v Verdict) Verdict {
	v.Reason = memory.Head(strings.TrimSpace(memory.CleanText(v.Reason)), maxReasonBytes)
	if v.Finding == Compatible {
		return v
	}
	a, b := wordsOf(earlier), wordsOf(later)
	events := earlier.Type == memory.Event && later.Type == memory.Event
	switch v.Finding {
	case Same, Extends:
		return guardMerge(a, b, events, v)
	case Updates, Ends:
		if events {
			return Verdict{Reason: "Both are events, and one does not undo another.", Finding: Compatible}
		}
		return guardRetirement(a, b, v)
	case Doubtful:
		return v
	}
	return Verdict{Reason: "The curator gave no usable verdict, so both are kept.", Finding: Compatible}
}

func wordsOf(s Statement) []prose.Word { return prose.Words(memory.Head(s.Text, 8<<10)) }

func guardMerge(a, b []prose.Word, events bool, v Verdict) Verdict {
	lost, gained := addsSpecifics(a, b), addsSpecifics(b, a)
	switch {
	case prose.Negated(a) != prose.Negated(b):
		return Verdict{Reason: "One denies what the other says.", Finding: Doubtful}
	case lost && gained && (events || prose.Apart(a, b)):
		return Verdict{Reason: "They are about different things.", Finding: Compatible}
	case lost && gained:
		return Verdict{Reason: "They give different names or numbers.", Finding: Doubtful}
	case swapsAWord(a, b):
		return Verdict{Reason: "They differ in a word that may be the point.", Finding: Doubtful}
	case lost && v.Finding == Extends, gained && v.Finding == Same:
		return Verdict{Reason: "One has a name or number that the other lacks.", Finding: Compatible}
	}
	return v
}

// swapsAWord reports whether two statements are word for word the same, but for one telling word.
func swapsAWord(a, b []prose.Word) bool {
	if len(a) != len(b) {
		return false
	}
	swapped := 0
	for i := range a {
		if prose.Canonical(a[i].Key) != prose.Canonical(b[i].Key) {
			if !prose.Telling(a[i]) || !prose.Telling(b[i]) || mentions(b, a[i]) {
				return false
			}
			swapped++
		}
	}
	return swapped == 1
}

// addsSpecifics reports whether words have a name or number that others lack.
func addsSpecifics(words, others []prose.Word) bool {
	known := map[string]bool{}
	for _, w := range others {
		known[prose.Canonical(w.Key)] = true
	}
	subject := prose.SubjectOf(words)
	for i, w := range words {
		named := prose.IsName(words, i) || i == 0 && w.Is(prose.Capital) && len(subject.Words) > 0 && prose.Telling(w)
		if (named || prose.IsNumber(w)) && !known[prose.Canonical(w.Key)] {
			return true
		}
	}
	return false
}

func guardRetirement(a, b []prose.Word, v Verdict) Verdict {
	first, second := prose.SubjectOf(a), prose.SubjectOf(b)
	shared := slices.ContainsFunc(a, func(w prose.Word) bool { return prose.Telling(w) && mentions(b, w) })
	switch {
	case prose.Unrealised(b) && prose.Changes(a):
		return Verdict{Reason: "The later may take back the change that the earlier tells of.", Finding: Doubtful}
	case prose.Unrealised(b):
		return Verdict{Reason: "The later tells of a change that did not come about.", Finding: Compatible}
	case prose.OtherPeople(a, b), prose.Apart(a, b) && !prose.Changes(b) && !prose.SameRole(a, b):
		return Verdict{Reason: "They are about different things.", Finding: Compatible}
	case !shared && (!first.Self || !second.Self) && !prose.SameAttribute(a, b):
		return Verdict{Reason: "They share no subject.", Finding: Compatible}
	case manyValued.In(a) && manyValued.In(b) && !prose.Changes(b) && prose.Negated(a) == prose.Negated(b):
		return Verdict{Reason: "The later may add to the earlier.", Finding: Doubtful}
	case !prose.Rivals(a, b), !shared && !prose.SameAttribute(a, b):
		return Verdict{Reason: "Nothing in the words shows that the earlier no longer holds.", Finding: Doubtful}
	}
	return v
}
