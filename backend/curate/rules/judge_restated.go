package rules

import (
	"slices"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

func (p pair) restated() curate.Verdict {
	a, b := p.earlier, p.later
	if len(a.all.without(b.all)) > 0 || a.negated != b.negated || len(b.retired) != len(a.retired) || a.past != b.past || !a.denied.sameAs(b.denied.among(a.all)) ||
		(a.Type == memory.Task) != (b.Type == memory.Task) || plans.In(a.words) != plans.In(b.words) || (a.Type == memory.Event) != (b.Type == memory.Event) && looksBack(a.words) != looksBack(b.words) {
		return undecided
	}
	if !p.keepsNumbers() {
		return verdict(curate.Compatible, "They give different numbers.")
	}
	if a.self != b.self && a.verb == b.verb && !presentCopulas.Has(a.verb) {
		return verdict(curate.Compatible, "They say it of different people.")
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
		slices.ContainsFunc(gained, func(t term) bool {
			return t.at == last.at+1 && (t.sort == "" && last.sort != "number" || t.sort == "name" && last.sort == "name")
		}) ||
		prose.KeyAt(p.later.words, last.at+1) == "s" ||
		p.earlier.verb != p.later.verb && gained.has(p.later.verb)
}
