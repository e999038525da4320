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
	case p.earlier.Type == memory.Event && p.earlier.attribute.Label == "" || p.earlier.past && !p.earlier.change:
		return verdict(curate.Compatible, "The earlier tells of the past, which stays true.")
	case plans.In(p.later.words) && p.earlier.Type != memory.Task && !plans.In(p.earlier.words):
		return verdict(curate.Doubtful, "The later tells of a change that may not have happened yet.")
	case !p.later.change && acquaintances.In(p.earlier.words[:prose.SubjectOf(p.earlier.words).Rest]) && len(p.earlier.subject.values()) == 0:
		return verdict(curate.Doubtful, "They may be about two different people.")
	case conjunctions.In(p.earlier.words) && len(p.lost.without(p.later.retired)) > 1:
		return verdict(curate.Doubtful, "The later seems to change only a part of the earlier.")
	}
	return v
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
	if len(named(a.subject)) > 0 && named(a.subject).sameAs(named(b.subject)) && prose.Kin.In(a.words[:min(3, len(a.words))]) != prose.Kin.In(b.words[:min(3, len(b.words))]) {
		return true
	}
	return len(b.subject) > 0 && len(b.subject.without(a.all)) == 0 && (len(a.subject.without(b.all)) == 0 || b.change || ownThings.In(a.words[:min(len(a.words), 2)]))
}

func (p pair) taskDone() curate.Verdict {
	if p.earlier.Type != memory.Task || p.later.Type == memory.Task {
		return undecided
	}
	reported := (looksBack(p.later.words) || completions.In(p.later.words) || slices.ContainsFunc(p.later.words, func(w prose.Word) bool { return prose.IsPast(w.Key) })) &&
		!unfinished.In(p.later.words) && (!p.later.negated || len(p.later.retired) > 0)
	due := slices.IndexFunc(p.earlier.words, func(w prose.Word) bool { return deadlines.Has(w.Key) })
	lost := p.lost.where(func(t term) bool { return (due < 0 || t.at < due) && t.sort != "day" && t.sort != "month" })
	switch {
	case !reported || len(p.shared) == 0 || len(lost.values()) > 0 && len(p.gained.values()) > 0:
		return undecided
	case len(lost) == 0, len(lost) == 1 && lost[0] == p.earlier.all[0] && completions.In(p.later.words) && len(p.gained.ordinary()) <= 1:
		return verdict(curate.Ends, "The task is reported done.")
	case len(p.shared) >= 2 && len(lost) <= len(p.shared) && (len(lost) == 1 && lost[0] == p.earlier.all[0] || len(p.gained.ordinary()) == 0), len(lost) == 1 && completions.In(p.later.words):
		return verdict(curate.Doubtful, "The task may have been done.")
	}
	return undecided
}

func (p pair) restated() curate.Verdict {
	a, b := p.earlier, p.later
	if len(a.all.without(b.all)) > 0 || a.negated != b.negated || len(b.retired) != len(a.retired) || a.past != b.past || !a.denied.sameAs(b.denied.among(a.all)) ||
		(a.Type == memory.Task) != (b.Type == memory.Task) || plans.In(a.words) != plans.In(b.words) {
		return undecided
	}
	if !p.keepsNumbers() {
		return verdict(curate.Compatible, "They give different numbers.")
	}
	if p.swapped() {
		if comparisons.In(a.words) {
			return verdict(curate.Updates, "The later turns the preference round.")
		}
		return verdict(curate.Compatible, "They give the same things different parts.")
	}
	gained := b.all.without(a.all)
	switch {
	case !p.sameSubject() && (len(gained.among(b.subject)) > 0 || len(gained) > 0 && a.self), b.change && !a.change && len(gained) > 0:
		return undecided
	case frequencies.Find(a.words).Label != frequencies.Find(b.words).Label && frequencies.In(a.words) && frequencies.In(b.words):
		return verdict(curate.Doubtful, "They disagree on how often.")
	case len(gained) == 0 && a.Type == memory.Event && len(a.dates) == 0 && !a.Since.Equal(b.Since):
		return verdict(curate.Compatible, "They may be two occasions.")
	case len(gained) == 0:
		return verdict(curate.Same, "They say the same thing in other words.")
	case len(a.all) >= 2 && !p.narrows(gained):
		return verdict(curate.Extends, "The later says the same, and more.")
	}
	return undecided
}

// keepsNumbers reports whether the later has all the earlier's numbers, as often and in the same order.
func (p pair) keepsNumbers() bool {
	rest := p.later.all
	for _, t := range p.earlier.all {
		if t.sort == "number" {
			i := slices.IndexFunc(rest, func(o term) bool { return o.stem == t.stem })
			if i < 0 {
				return false
			}
			rest = rest[i+1:]
		}
	}
	return true
}

// swapped reports whether the same words play other parts, as in "A calls B" and "B calls A", or "before" for "after".
func (p pair) swapped() bool {
	for _, t := range p.earlier.all {
		other := p.later.all.among(terms{t})
		if len(other) == 1 && t.lead != other[0].lead && (directed.Has(t.lead) && directed.Has(other[0].lead) || t.lead == "over" || other[0].lead == "over") {
			return true
		}
	}
	order := func(f *frame) (stems []string) {
		for _, t := range f.all.among(p.earlier.all.values()).among(p.later.all.values()) {
			stems = append(stems, t.stem)
		}
		return stems
	}
	return p.earlier.verb == p.later.verb && !prose.Auxiliaries.Has(p.earlier.verb) && !slices.Equal(order(p.earlier), order(p.later)) ||
		!p.earlier.self && !p.later.self && p.earlier.verb == p.later.verb && !prose.Auxiliaries.Has(p.earlier.verb) && len(p.earlier.subject.among(p.later.subject)) == 0
}

// narrows reports whether the added words make another claim: "likes coffee cake" does not say "likes coffee".
func (p pair) narrows(gained terms) bool {
	last := p.later.all.among(p.earlier.all[len(p.earlier.all)-1:])[0]
	return exceptions.In(p.later.words) || p.earlier.Type == memory.Event && p.later.additive ||
		slices.ContainsFunc(gained, func(t term) bool { return t.at == last.at+1 && t.sort == "" && last.sort != "number" }) ||
		p.earlier.verb != p.later.verb && gained.has(p.later.verb)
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

// ended finds "I no longer drink coffee", "we switched from Vim", "I sold the Volvo".
func (p pair) ended() curate.Verdict {
	a, b := p.earlier, p.later
	retired := b.retired.where(func(t term) bool { return !lightVerbs.Has(b.words[t.at].Key) })
	hit := a.all.among(retired).without(a.retired).without(a.denied)
	if len(hit) == 0 {
		return undecided
	}
	if !p.sameTopic() && (prose.Apart(a.words, b.words) || a.self != b.self) && !prose.SameRole(a.words, b.words) && len(a.subject.among(retired)) == 0 {
		if len(hit.values()) > 0 && !a.self && b.self && !prose.Kin.In(a.words) && len(p.gained.ordinary()) == 0 {
			return verdict(curate.Doubtful, "The later gives up something that the earlier relies on.")
		}
		return undecided
	}
	rest := p.lost.where(func(t term) bool {
		return t.stem != a.verb && !lightVerbs.Has(a.words[t.at].Key) && !timeWords.Has(a.words[t.at].Key)
	})
	extra := retired.without(a.all)
	finding := curate.Ends
	if len(p.gained.without(retired).values()) > 0 {
		finding = curate.Updates
	}
	switch {
	case len(hit) == 1 && hit[0].stem == a.verb && len(extra) > 0, len(extra) > 0 && len(rest) > 0 && len(hit.values()) == 0:
		return undecided
	case len(extra) == 0 && (len(rest) == 0 || len(rest.values()) == 0 && len(hit.values()) > 0 && len(p.gained.ordinary()) == 0) && !feelingOutlasts(a, b):
		return verdict(finding, "The later says that this has ended or been replaced.")
	}
	return verdict(curate.Doubtful, "The later may put an end to the earlier.")
}

// feelingOutlasts reports whether one may still love what one has given up.
func feelingOutlasts(earlier, later *frame) bool {
	return earlier.verb == "like" && !later.all.has("like")
}

func (p pair) denied() curate.Verdict {
	a, b := p.earlier, p.later
	flipped := slices.Concat(b.denied.among(a.all).without(a.denied), a.denied.among(b.all).without(b.denied))
	if len(flipped) == 0 && (a.negated == b.negated || len(a.denied)+len(b.denied) > 0) || !p.sameTopic() && len(p.lost)+len(p.gained) > 0 {
		return undecided
	}
	denier, affirmer := b, a
	if len(b.denied.among(a.all).without(a.denied)) == 0 && a.negated {
		denier, affirmer = a, b
	}
	whole := len(denier.denied.without(affirmer.all).where(func(t term) bool { return !lightVerbs.Has(denier.words[t.at].Key) })) == 0
	switch {
	case len(p.lost)+len(p.gained) == 0, whole && len(p.lost) == 0 && b.change:
		return verdict(curate.Updates, "The later says the opposite of the earlier.")
	case !b.change && slices.ContainsFunc(denier.all.without(affirmer.all), func(t term) bool { return t.lead == "after" || t.lead == "before" || t.lead == "in" }):
		return verdict(curate.Compatible, "The denial is for certain times or places only.")
	case whole && (len(p.lost) == 0 || len(p.gained) == 0 || b.change || len(p.shared) >= 2), b.change && len(p.shared) >= 2 && len(p.lost) <= 1:
		return verdict(curate.Doubtful, "One seems to deny what the other says.")
	}
	if b.change {
		return undecided
	}
	return verdict(curate.Compatible, "What one denies is not what the other says.")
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
		(a.attribute.Label != "employer" || !groups.In(b.words)):
		return verdict(curate.Updates, "The later gives another "+a.attribute.Label+".")
	case groups.In(b.words):
		return verdict(curate.Compatible, "The later adds to the earlier.")
	}
	return verdict(curate.Doubtful, "They give a different "+a.attribute.Label+".")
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
