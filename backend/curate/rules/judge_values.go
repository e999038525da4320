package rules

import (
	"slices"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// valueChanged finds the same thing said with another value: "Rent is 900", "Rent is 950".
func (p pair) valueChanged() curate.Verdict {
	a, b := p.earlier, p.later
	if !p.sameTopic() || b.additive || a.negated != b.negated || len(p.shared) == 0 || len(p.lost) == 0 || len(p.gained) == 0 {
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
	case p.collects(before) && !b.change:
		return undecided
	case len(restLost) == 0 && len(restGained) == 0 && p.twoValuesDiffer(before) && !b.change:
		return undecided
	case len(restLost) == 0 && len(restGained) == 0 && (b.change || p.singleValued(before)):
		return verdict(curate.Updates, "The later gives another value for the same thing.")
	case len(restLost.ordinary()) == 0 && len(restGained.ordinary()) == 0 && (b.change || p.singleValued(before) || before[0].sort != "name"):
		return verdict(curate.Doubtful, "They give different values for what may be the same thing.")
	case b.change && (len(restLost.ordinary()) == 0 || len(restGained.ordinary()) == 0 || len(p.shared.without(a.subject).ordinary()) > 0 && len(restGained) == 1):
		return verdict(curate.Doubtful, "The later tells of a change that may replace the earlier.")
	case !a.self && p.sameSubject() && a.verb == b.verb && before[0].lead == now[0].lead && min(len(restLost), len(restGained)) == 0 && p.singleValued(before):
		return verdict(curate.Doubtful, "They give different values for what may be the same thing.")
	}
	return undecided
}

// beyondPhrasing returns what was lost and gained, but for verbs such as "use" and "run" that only carry a value.
func (p pair) beyondPhrasing() (lost, gained terms) {
	telling := func(f *frame) func(term) bool {
		return func(t term) bool {
			key := f.words[t.at].Key
			return !lightVerbs.Has(key) && !ownThings.Has(key) && (t.sort != "" || !timeWords.Has(key))
		}
	}
	return p.lost.where(telling(p.earlier)), p.gained.where(telling(p.later))
}

// isSeries reports whether a number that differs is a label, as in "standup note 1" and "Ticket 41 is about billing".
func (p pair) isSeries(changed terms) bool {
	a := p.earlier
	if len(changed) > 0 && prose.SubjectOf(a.words).Rest >= len(a.words) {
		return true
	}
	return slices.ContainsFunc(changed, func(t term) bool {
		numbered := t.sort == "number" || a.words[t.at].Is(prose.Technical)
		return numbered && (serials.Starts(a.words, t.at-1) && !p.later.change || a.subject.has(t.stem)) || t.sort != "number" && a.subject.has(t.stem)
	})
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
	case sort == "number":
		return !a.self || changed[0].lead == "" && len(a.dates) == 0
	case a.self:
		// "I use Postgres" leaves room for MySQL. "I use Postgres for billing" does not.
		return sort != "name" && sort != "day" && slices.ContainsFunc(p.shared, func(t term) bool { return t.lead == "for" || t.lead == "as" })
	case sort == "name":
		kin := prose.Kin.Find(a.words)
		return kin.Label != "many" && (presentCopulas.Has(a.verb) && changed[0].lead == "" || placements.In(a.words))
	}
	return presentCopulas.Has(a.verb) || changed[0].sort != "day" && changed[0].sort != "tongue" && changed[0].sort != "place"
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
	case alike && (b.change || placements.In(a.words) && !a.self && lost[0].lead != "" || a.Type == memory.Decision && len(p.shared.ordinary()) > 1 && len(lost) == 1 && lost[0].at < p.shared[len(p.shared)-1].at):
		return verdict(curate.Doubtful, "They give different values for what may be the same thing.")
	}
	return undecided
}

// mayClash flags a change to something that the earlier statement is about, and well-known opposites.
func (p pair) mayClash() curate.Verdict {
	a, b := p.earlier, p.later
	if b.additive || prose.Apart(a.words, b.words) {
		return undecided
	}
	if p.sameTopic() && a.negated == b.negated {
		if state := states.Find(a.words); state.Found() && upsets.Find(b.words).Label == state.Label && !states.In(b.words) {
			return verdict(curate.Doubtful, "The later does not seem to fit with the earlier.")
		}
		if was := rivals(p.lost, p.gained); len(was) > 0 && len(p.shared) == 0 && a.self &&
			(was[0].sort == "diet" || was[0].sort == "status" || (was[0].sort == "job" || entityType(was[0].sort) == "technology") && b.change || presentCopulas.Has(a.verb) && a.verb == b.verb && was[0].sort == "number") {
			return verdict(curate.Doubtful, "They give different values for what may be the same thing.")
		}
	}
	topic := p.shared.where(func(t term) bool { return t.stem != a.verb && !lightVerbs.Has(a.words[t.at].Key) })
	whole := !a.self && len(a.subject) > 0 && len(a.subject.without(b.all)) == 0
	if upheavals.In(b.words) && len(topic) > 0 && (whole && len(p.gained.without(b.subject).ordinary()) <= 2 && !prose.Kin.In(a.words) || len(p.lost) <= len(topic)) && !p.isSeries(rivals(p.lost, p.gained)) {
		return verdict(curate.Doubtful, "The later tells of a change that may replace the earlier.")
	}
	return undecided
}
