package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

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
		if p.mayBeAnotherDeed() {
			return verdict(curate.Doubtful, "The later may tell of another time that this was done.")
		}
		return verdict(curate.Ends, "The task is reported done.")
	case len(p.shared) >= 2 && len(lost) <= len(p.shared) && (len(lost) == 1 && lost[0] == p.earlier.all[0] || len(p.gained.ordinary()) == 0), len(lost) == 1 && completions.In(p.later.words):
		return verdict(curate.Doubtful, "The task may have been done.")
	}
	return undecided
}

// mayBeAnotherDeed reports whether the later statement could be about another occasion, doer or object than the task's.
func (p pair) mayBeAnotherDeed() bool {
	a, b := p.earlier, p.later
	dated := func(t term) bool { return t.sort == "day" || t.sort == "month" }
	// "A bike lock" is not the bike, and "for Anna" is not for oneself.
	narrower := slices.ContainsFunc(p.gained, func(t term) bool {
		key := b.words[t.at].Key
		return t.at > 0 && t.stem != b.verb && !prose.IsPast(key) && !completions.Has(key) && !timeWords.Has(key) &&
			(t.lead == "for" || a.all.has(prose.Canonical(b.words[t.at-1].Key)) || t.at+1 < len(b.words) && b.words[t.at-1].Key == "the" && a.all.has(prose.Canonical(b.words[t.at+1].Key)))
	})
	return narrower || a.self && !b.self && prose.KeyAt(b.words, len(b.words)-1) == "me" || slices.ContainsFunc(p.lost, func(t term) bool { return t.sort == "month" && prose.KeyAt(a.words, t.at-1) == "the" }) ||
		longAgo.In(b.words) || recurring.In(b.words) || b.predates(a) || len(p.gained.where(dated)) > 0 ||
		len(p.lost.where(dated)) > 0 && len(b.dates) > 0 || !b.self && len(b.subject.without(a.all)) > 0 || partials.In(b.words) && !partials.In(a.words)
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
	case len(hit) == 1 && hit[0].stem == a.verb && len(extra) > 0, len(extra) > 0 && len(rest) > 0 && len(hit.values()) == 0, p.endsAnother():
		return undecided
	case p.endsAPart(hit, extra):
		return verdict(curate.Compatible, "The later gives up something narrower than the earlier.")
	case disposals.In(b.words) && !havings.In(a.words) && a.self:
	case len(extra) == 0 && (len(rest) == 0 || len(rest.values()) == 0 && len(hit.values()) > 0 && len(p.gained.ordinary()) == 0) && !feelingOutlasts(a, b):
		return verdict(finding, "The later says that this has ended or been replaced.")
	}
	return verdict(curate.Doubtful, "The later may put an end to the earlier.")
}

// endsAPart finds "I no longer eat red meat" beside "I eat meat", and "I sold my dog's crate" beside "I have a dog".
func (p pair) endsAPart(hit, extra terms) bool {
	a, b := p.earlier, p.later
	return len(p.lost.where(func(t term) bool { return t.stem != a.verb })) == 0 && slices.ContainsFunc(b.retired.among(hit), func(t term) bool {
		owned := prose.KeyAt(b.words, t.at+1) == "s" || prose.KeyAt(b.words, t.at-1) == "s"
		return owned || t.stem != a.verb && consumings.Has(a.verb) && slices.ContainsFunc(extra, func(o term) bool {
			word := b.words[o.at]
			return o.at == t.at+1 && prose.IsName(b.words, o.at) && o.sort != "month" && o.sort != "day" || o.at == t.at-1 && o.stem != b.verb && !prose.IsPast(word.Key) && !endingVerbs.Has(word.Key) && !strings.HasSuffix(word.Key, "ing")
		})
	})
}

// endsAnother reports whether what the later gives up or denies is something in place of what the earlier has:
// "I cancelled Spotify" beside "I have Netflix".
func (p pair) endsAnother() bool {
	b := p.later
	lost, gained := p.beyondPhrasing()
	other := slices.Concat(b.retired, b.denied).among(gained).where(func(t term) bool { return t.stem != b.verb && !prose.IsPast(b.words[t.at].Key) })
	return len(other) > 0 && len(lost.without(p.earlier.subject)) > 0 && len(p.lost.values().among(b.retired)) == 0 && len(b.retired.among(p.earlier.all).values()) == 0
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
	case whole && (len(p.lost) == 0 || len(p.gained) == 0 || b.change || len(p.shared) >= 2):
		return verdict(curate.Doubtful, "One seems to deny what the other says.")
	}
	if b.change && !p.endsAnother() {
		return undecided
	}
	return verdict(curate.Compatible, "What one denies is not what the other says.")
}
