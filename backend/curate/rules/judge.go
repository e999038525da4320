package rules

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// A pair is two statements side by side.
type pair struct {
	earlier, later *frame
	// lost is what only the earlier says, and gained what only the later says.
	lost, gained, shared terms
}

func (curator) Judge(ctx context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
	if err := ctx.Err(); err != nil {
		return curate.Verdict{}, err
	}
	return curate.Guard(earlier, later, compare(newFrame(earlier), newFrame(later))), nil
}

func verdict(finding curate.Finding, reason string) curate.Verdict {
	return curate.Verdict{Reason: reason, Finding: finding}
}

// undecided passes a pair on to the next rule.
var undecided curate.Verdict

func compare(earlier, later *frame) curate.Verdict {
	both := verdict(curate.Compatible, "Both can be true.")
	if memory.Statement(earlier.Text) == memory.Statement(later.Text) {
		return verdict(curate.Same, "They say the same thing.")
	}
	// A long note says many things, and one of them changing does not retire it.
	if earlier.speaker != later.speaker || len(earlier.words) > maxFrameWords || len(later.words) > maxFrameWords || len(earlier.all) == 0 {
		return both
	}
	a, b := earlier.undated(), later.undated()
	p := pair{earlier, later, a.without(b), b.without(a), a.among(b)}
	for _, rule := range [...]func(pair) curate.Verdict{
		pair.taskDone, pair.restated, pair.occasions, pair.ended, pair.denied, pair.attributeChanged, pair.holderChanged, pair.valueChanged, pair.lifeChanged, pair.topicChanged,
	} {
		if v := rule(p); v != undecided {
			return p.temper(v)
		}
	}
	return both
}

// temper asks the user where retiring the earlier statement would lose more than the later replaces.
func (p pair) temper(v curate.Verdict) curate.Verdict {
	if v.Finding != curate.Updates && v.Finding != curate.Ends {
		return v
	}
	switch {
	case p.earlier.Type == memory.Event && looksBack(p.earlier.words) && !p.earlier.attribute.Found() || p.earlier.past && !p.earlier.change:
		return verdict(curate.Compatible, "The earlier tells of the past, which stays true.")
	case p.later.predates(p.earlier), p.later.tellsHowItWas() && p.earlier.Type != memory.Task:
		return verdict(curate.Compatible, "The later tells of an earlier time.")
	case p.earlier.Type == memory.Task && p.later.negated && len(p.later.retired) == 0 && !obligations.In(p.later.words):
		return verdict(curate.Compatible, "The task is not done yet.")
	case confinements.In(p.later.words) && !confinements.In(p.earlier.words) && len(p.later.retired) > 0:
		return verdict(curate.Compatible, "What the later gives up is for certain times only.")
	case rates.In(p.later.words) && v.Finding == curate.Updates && !p.later.change && ratePeriod(p.earlier) != ratePeriod(p.later):
		return verdict(curate.Doubtful, mayDiffer)
	case plans.In(p.later.words) && p.earlier.Type != memory.Task && !plans.In(p.earlier.words):
		return verdict(curate.Doubtful, "The later tells of a change that may not have happened yet.")
	case !p.later.change && acquaintances.In(p.earlier.words[:prose.SubjectOf(p.earlier.words).Rest]) && len(p.earlier.subject.values()) == 0:
		return verdict(curate.Doubtful, "They may be about two different people.")
	case !p.later.change && prose.Kin.Find(p.earlier.words[:min(2, len(p.earlier.words))]).Label == "many" && len(p.earlier.subject.values()) == 0:
		return verdict(curate.Doubtful, "They may be about two different people.")
	case spares.In(p.later.words) && !spares.In(p.earlier.words) && len(p.later.retired) > 0:
		return verdict(curate.Doubtful, "The later may be about another one.")
	case !p.later.change && p.describesInstead():
		return verdict(curate.Doubtful, mayDiffer)
	case conjunctions.In(p.earlier.words) && len(p.lost.without(p.later.retired)) > 1:
		return verdict(curate.Doubtful, "The later seems to change only a part of the earlier.")
	}
	return v
}

// ratePeriod returns the "year" of "200 a year", or "".
func ratePeriod(f *frame) string { return prose.KeyAt(f.words, rates.Find(f.words).To-1) }

// describesInstead reports whether one value may describe what the other names: "My wife is Ruth", "My wife is Irish".
func (p pair) describesInstead() bool {
	describes := func(f *frame) func(term) bool {
		return func(t term) bool {
			before := prose.KeyAt(f.words, t.at-1)
			national := slices.ContainsFunc(nationalityEndings, func(ending string) bool { return strings.HasSuffix(f.words[t.at].Key, ending) })
			return t.sort == "name" && presentCopulas.Has(f.verb) && (before == "a" || before == "an") || national && presentCopulas.Has(before) && f.words[t.at].Is(prose.Capital)
		}
	}
	return slices.ContainsFunc(p.lost, describes(p.earlier)) || slices.ContainsFunc(p.gained, describes(p.later))
}

// sameSubject reports whether both are about the speaker, or about the same thing.
func (p pair) sameSubject() bool {
	if p.earlier.self || p.later.self {
		return p.earlier.self == p.later.self
	}
	return len(p.earlier.subject) > 0 && p.earlier.subject.sameAs(p.later.subject)
}

// sameTopic also accepts "The docs are on Netlify" with "We moved the docs to Vercel", and a name with or without its role.
func (p pair) sameTopic() bool {
	a, b := p.earlier, p.later
	switch {
	case p.sameSubject():
		return true
	case a.self:
		return len(b.subject) > 0 && len(b.subject.without(a.all)) == 0 || ownThings.In(b.words[:min(len(b.words), 2)])
	case b.self:
		return len(a.subject) > 0 && len(a.subject.without(b.all)) == 0 || ownThings.In(a.words[:min(len(a.words), 2)])
	}
	named := func(ts terms) terms { return ts.where(func(t term) bool { return t.sort == "name" }) }
	if len(named(a.subject)) > 0 && named(a.subject).sameAs(named(b.subject)) && prose.KeyAt(a.words, 1) != "s" && prose.KeyAt(b.words, 1) != "s" && prose.Kin.In(a.words[:min(3, len(a.words))]) != prose.Kin.In(b.words[:min(3, len(b.words))]) {
		return true
	}
	return len(b.subject) > 0 && len(b.subject.without(a.all)) == 0 && (len(a.subject.without(b.all)) == 0 || b.change || ownThings.In(a.words[:min(len(a.words), 2)]))
}

func (p pair) occasions() curate.Verdict {
	switch {
	case p.earlier.Type == memory.Event && p.later.Type == memory.Event:
		if reschedulings.In(p.later.words) && len(p.shared.ordinary()) > 0 && len(p.lost.ordinary()) <= 1 && !looksBack(p.earlier.words) {
			return verdict(curate.Doubtful, "The event may have been moved or called off.")
		}
		return verdict(curate.Compatible, "Both are events, and one does not undo another.")
	case p.later.past && !p.later.change:
		return verdict(curate.Compatible, "The later tells of the past.")
	}
	return undecided
}

// attributeChanged finds another home, employer, car or name for the same subject.
func (p pair) attributeChanged() curate.Verdict {
	a, b := p.earlier, p.later
	if !a.attribute.Found() || a.attribute.Label != b.attribute.Label || a.negated || b.negated && len(b.retired) == 0 || !p.sameOwner() {
		return undecided
	}
	before, now := a.value(), b.value()
	if len(before) == 0 || len(now) == 0 || len(before.without(b.all)) == 0 && len(before.among(b.retired)) == 0 || len(now.without(a.all)) == 0 {
		return undecided
	}
	if a.attribute.Label == "home" && (entityType(now[0].sort) == "technology" || entityType(before[0].sort) == "technology") {
		return undecided
	}
	named := len(before.values()) > 0 && len(now.values()) > 0 || b.words[now[0].at].Is(prose.Unspaced)
	switch {
	case b.additive, !named && len(before.values())+len(now.values()) > 0 && !b.change, !b.change && (partTimes.In(b.words) || partTimes.In(a.words)):
		return verdict(curate.Compatible, "The later adds to the earlier.")
	case (before[0].sort == "place") != (now[0].sort == "place") && (!b.change || a.words[0].Key != b.words[0].Key && b.words[0].Key == "we"):
		// One may be a quarter of the other, and what "we moved to" may be a product.
	case named && !regions.In(a.words) && !regions.In(b.words) && (b.change || len(p.gained.without(now)) == 0 && len(p.lost.without(before)) == 0) &&
		(a.attribute.Label != "employer" || !groups.In(b.words)) && p.displaces(now[0]):
		return verdict(curate.Updates, "The later gives another "+a.attribute.Label+".")
	case groups.In(b.words):
		return verdict(curate.Compatible, "The later adds to the earlier.")
	}
	return verdict(curate.Doubtful, "They give a different "+a.attribute.Label+".")
}

// displaces reports whether a new value leaves no room for the old. People have two jobs, cars and banks, and
// "work for" may name a boss as well as a firm.
func (p pair) displaces(now term) bool {
	b := p.later
	switch b.attribute.Label {
	case "home":
		return b.change || now.sort == "place"
	case "manager", "spouse":
		return true
	case "employer":
		return b.change && !hasNumber(b.words[now.at:min(len(b.words), now.at+2)]) && (now.lead != "for" || companySuffixes.In(b.words))
	}
	return b.change
}

// sameOwner reports whether both attributes are one subject's. "My manager is" gives one of the speaker's.
func (p pair) sameOwner() bool {
	mine := func(f *frame) bool { return f.self || f.attribute.From == 0 }
	return mine(p.earlier) == mine(p.later) && (mine(p.earlier) || p.sameTopic())
}

// holderChanged finds another person in a role that only one can hold.
func (p pair) holderChanged() curate.Verdict {
	a, b := p.earlier, p.later
	if a.self || b.self || p.sameSubject() || b.additive || len(p.shared) == 0 || !allOfSort(p.lost, "name") || !allOfSort(p.gained, "name") ||
		len(p.lost.without(a.subject)) > 0 && len(p.gained.without(b.subject)) > 0 || len(a.subject.among(b.subject).ordinary()) > 0 {
		return undecided
	}
	sole := soleRoles.In(a.words) || prose.Kin.Find(a.words).Label == "one"
	switch {
	case sole && b.change:
		return verdict(curate.Updates, "The later names someone else in this role.")
	case sole:
		return verdict(curate.Doubtful, "They name different people in one role.")
	}
	return undecided
}

func allOfSort(ts terms, sort string) bool {
	return len(ts) > 0 && !slices.ContainsFunc(ts, func(t term) bool { return t.sort != sort })
}

// rivals returns the values of a that b gives another of the same sort for.
func rivals(a, b terms) terms {
	family := func(sort string) string {
		if strings.HasPrefix(sort, "tech ") || sort == "place" {
			return "name"
		}
		return sort
	}
	return a.values().where(func(t term) bool {
		return slices.ContainsFunc(b, func(o term) bool {
			return o.sort == t.sort || family(o.sort) == family(t.sort) && (o.sort == "name" || t.sort == "name")
		})
	})
}
