package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

const mayDiffer = "They give different values for what may be the same thing."

// valueChanged finds the same thing said with another value: "Rent is 900", "Rent is 950".
func (p pair) valueChanged() curate.Verdict {
	a, b := p.earlier, p.later
	if !p.sameTopic() || b.additive || a.negated != b.negated || len(p.shared) == 0 || len(p.lost) == 0 || len(p.gained) == 0 {
		return undecided
	}
	if p.verbsDiffer() {
		return undecided
	}
	lost, gained := p.beyondPhrasing()
	before, now := rivals(lost, gained), rivals(gained, lost)
	if p.isSeries(before) {
		return verdict(curate.Compatible, "They are two of a series.")
	}
	if len(before) == 0 {
		return p.wordChanged(lost, gained)
	}
	restLost, restGained := lost.without(before), gained.without(now)
	switch {
	case p.fitTogether(before, now, restLost, restGained):
		return undecided
	case len(restLost) == 0 && len(restGained) == 0 && (p.singleValued(before) || shifts.In(b.words) || b.change && p.leavesNoRoom(before[0], now[0])):
		return verdict(curate.Updates, "The later gives another value for the same thing.")
	case len(restLost.ordinary()) == 0 && len(restGained.ordinary()) == 0 && (b.change || p.singleValued(before) || before[0].sort != "name" && (before[0].sort != "day" || !a.self) || placements.In(a.words) ||
		presentCopulas.Has(a.verb) && !a.self && !prose.Kin.In(a.words) && len(restLost)+len(restGained) == 0):
		return verdict(curate.Doubtful, mayDiffer)
	case b.change && (len(restLost.ordinary()) == 0 || len(restGained.ordinary()) == 0 || len(p.shared.without(a.subject).ordinary()) > 0 && len(restGained) == 1):
		return verdict(curate.Doubtful, "The later tells of a change that may replace the earlier.")
	case !a.self && p.sameSubject() && a.verb == b.verb && before[0].lead == now[0].lead && min(len(restLost), len(restGained)) == 0 && p.singleValued(before):
		return verdict(curate.Doubtful, mayDiffer)
	}
	return undecided
}

// fitTogether reports whether two values of one sort answer different questions, or hold on different conditions.
func (p pair) fitTogether(before, now, restLost, restGained terms) bool {
	a, b := p.earlier, p.later
	shifted, counted := shifts.In(b.words), before[0].sort == "number"
	otherUnit, otherLead := counted && a.unitAfter(before[0]) != b.unitAfter(now[0]), before[0].lead != now[0].lead
	switch {
	case p.collects(before) && !shifted && !anymore.In(b.words):
		return true
	case b.change:
		return otherUnit && a.verb != b.verb && !shifted && (otherLead || len(restGained) > 0)
	case otherUnit, p.twoValuesDiffer(before), otherLead && (before[0].sort == "name" || counted && len(p.gained) > len(now)):
		return true
	case len(restLost) == 0:
		return len(restGained.values()) > 0 && restGained.values()[0].sort == "day"
	}
	conditional := slices.ContainsFunc(restLost, func(t term) bool { return t.lead == "in" || t.lead == "for" })
	return conditional && len(restGained) > 0 || counted && len(restLost.values()) > 0 && len(restGained.values()) > 0
}

// leavesNoRoom reports whether "now" means "instead". Before a name or a place it may as well mean "too".
func (p pair) leavesNoRoom(before, now term) bool {
	return before.sort == now.sort && before.sort != "name" && before.sort != "place" && before.sort != "tongue"
}

// verbsDiffer tells "lives in" and "works in" apart from "uses" and "runs on", which are two ways to give one value.
func (p pair) verbsDiffer() bool {
	a, b := p.earlier.verb, p.later.verb
	return a != b && (activities.Has(a) && !shifts.In(p.later.words) || activities.Has(b))
}

// beyondPhrasing returns what was lost and gained, but for verbs such as "use" and "run" that only carry a value.
func (p pair) beyondPhrasing() (lost, gained terms) {
	telling := func(f *frame) func(term) bool {
		return func(t term) bool {
			key := f.words[t.at].Key
			return !lightVerbs.Has(key) && !ownThings.Has(key) && (t.sort != "" || !timeWords.Has(key) && !durations.Has(key))
		}
	}
	return p.lost.where(telling(p.earlier)), p.gained.where(telling(p.later))
}

// isSeries reports whether a number that differs is a label, as in "standup note 1" and "Ticket 41 is about billing".
func (p pair) isSeries(changed terms) bool {
	a := p.earlier
	if len(changed) > 0 && !p.later.change && prose.SubjectOf(a.words).Rest >= len(a.words) {
		return true
	}
	return slices.ContainsFunc(changed, func(t term) bool {
		if a.subject.has(t.stem) || t.sort != "number" || p.later.change || t.at == 0 {
			return a.subject.has(t.stem)
		}
		label := a.words[t.at-1]
		labelled := label.Key == "#" || prose.Telling(label) && !prose.IsNumber(label) && !prose.IsVerb(a.words, t.at-1) && !measures.Has(label.Key) && !kinds.Has(label.Key) && !label.Is(prose.Capital)
		counted := slices.ContainsFunc(a.subject, func(s term) bool { return s.sort == "number" }) && t.lead == ""
		// A number after the very first word labels it, even where that could be a verb or a name: "Run 4".
		opens := t.at == 1
		return (labelled || counted || opens || serials.Has(label.Key)) && a.unitAfter(t) == ""
	})
}

// unitAfter returns what a number counts. All lengths of time count the same thing.
func (f *frame) unitAfter(number term) string {
	switch next := number.at + 1; {
	case next >= len(f.words) || !prose.Telling(f.words[next]) || prose.IsVerb(f.words, next) || prose.Month(f.words[next]) > 0 || timeWords.Has(f.words[next].Key) && !durations.Has(f.words[next].Key):
		return ""
	case durations.Has(f.words[next].Key):
		return "time"
	default:
		return prose.Stem(f.words[next].Key)
	}
}

// collects reports whether the verb takes many objects at once, as "speaks" and "is allergic to" do.
func (p pair) collects(changed terms) bool {
	if p.earlier.negated {
		return true
	}
	return collectors.In(p.earlier.words) && changed[0].sort != "number" && !exclusiveSorts.Has(changed[0].sort) && !singulars.In(p.earlier.words)
}

// twoValuesDiffer reports whether one value may be the condition of the other: "opens at 9 on Monday", "at 10 on Sunday".
func (p pair) twoValuesDiffer(changed terms) bool {
	return slices.ContainsFunc(changed, func(t term) bool { return t.sort != changed[0].sort && t.sort != "month" && changed[0].sort != "month" })
}

func (p pair) singleValued(changed terms) bool {
	a := p.earlier
	switch sort := changed[0].sort; {
	case a.Type == memory.Event || a.Type == memory.Task || p.later.Type == memory.Event:
		return false
	case exclusiveSorts.Has(sort), singulars.In(a.words):
		return true
	case sort == "number" && clockTime(a.words, changed[0].at):
		// The cat may eat at seven and at six.
		return timetabled.In(a.words)
	case sort == "number":
		return !a.self || changed[0].lead == "" && len(a.dates) == 0
	case a.self:
		// "I use Postgres" leaves room for MySQL. "I use Postgres for billing" does not.
		return sort != "name" && sort != "day" && slices.ContainsFunc(p.shared, func(t term) bool { return t.lead == "for" || t.lead == "as" })
	case sort == "name":
		kin := prose.Kin.Find(a.words)
		return (kin.Label == "one" || kin.Label == "" && a.words[0].Key == "my" && len(changed) == 1) && presentCopulas.Has(a.verb) && changed[0].lead == "" || keepings.In(a.words)
	case sort == "job" || sort == "tongue" || sort == "place" || sort == "tech phone" || sort == "tech system" || sort == "tech browser":
		return false
	}
	// "The API uses Redis" and "The tests use Jest" leave room for more.
	return presentCopulas.Has(a.verb) || changed[0].sort != "day" && (a.verb != "use" || slices.ContainsFunc(p.shared, func(t term) bool { return t.lead == "for" || t.lead == "as" }))
}

func clockTime(words []prose.Word, i int) bool {
	key := words[i].Key + prose.KeyAt(words, i+1)
	return prose.KeyAt(words, i-1) == "at" || strings.HasSuffix(key, "am") || strings.HasSuffix(key, "pm")
}

// wordChanged handles values that no lexicon knows: "My favourite fruit is mango", "My favourite fruit is plum".
func (p pair) wordChanged(lost, gained terms) curate.Verdict {
	a, b := p.earlier, p.later
	if len(lost) == 0 || len(gained) == 0 || len(lost) > 3 || len(gained) > 3 || len(lost.among(a.subject)) > 0 || a.negated {
		return undecided
	}
	alike := lost[0].lead == gained[0].lead && a.verb == b.verb
	switch {
	case alike && !a.self && p.sameSubject() && singulars.In(a.words[:prose.SubjectOf(a.words).Rest]) && len(lost.values()) == len(gained.values()):
		return verdict(curate.Updates, "The later gives another value for the same thing.")
	case !a.self && p.sameSubject() && !prose.Kin.In(a.words[:min(3, len(a.words))]) && !a.words[a.subject[0].at].Is(prose.Capital) && presentCopulas.Has(a.verb) && a.verb == b.verb && whereabouts.Starts(a.words, verbAt(a.words, prose.SubjectOf(a.words).Rest)+1) &&
		whereabouts.Starts(b.words, verbAt(b.words, prose.SubjectOf(b.words).Rest)+1):
		return verdict(curate.Doubtful, "They put the same thing in two places.")
	case !alike || collectors.In(a.words) || lost[0].lead == "for" || lost[0].lead == "about":
	case b.change, !a.self && !prose.Kin.In(a.words) && lost[0].lead != "" && len(lost) == len(gained) && (placements.In(a.words) && len(lost.values()) == len(gained.values()) || lost[0].lead == "with"),
		(a.Type == memory.Decision && len(p.shared.ordinary()) > 1 && len(lost) == 1 && lost[0].at < p.shared[len(p.shared)-1].at):
		return verdict(curate.Doubtful, mayDiffer)
	}
	return undecided
}
