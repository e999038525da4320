package rules

import (
	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// lifeChanged flags well-known opposites, such as being vegan and eating fish.
func (p pair) lifeChanged() curate.Verdict {
	a, b := p.earlier, p.later
	if b.additive || !p.sameTopic() && len(p.shared.values()) == 0 || b.negated && len(b.retired) == 0 {
		return undecided
	}
	state := states.Find(a.words)
	if state.Found() && upsets.Find(b.words).Label == state.Label && states.Find(b.words).Label != state.Label && (!a.negated || prose.Negated(a.words[state.From:state.To])) {
		return verdict(curate.Doubtful, "The later does not seem to fit with the earlier.")
	}
	was := rivals(p.lost, p.gained.without(b.retired))
	if len(was) == 0 || !p.sameTopic() || !a.self || a.negated || p.collects(was) && !shifts.In(b.words) {
		return undecided
	}
	if sort := was[0].sort; sort == "diet" || sort == "status" || b.change && sort != "place" && sort != "name" && sort != "day" && sort != "month" && (sort != "number" || len(p.shared) > 0) ||
		sort == "number" && len(p.shared) == 0 && len(a.all) == 1 && ages.In(b.words) {
		return verdict(curate.Doubtful, mayDiffer)
	}
	return undecided
}

// topicChanged flags a change to the thing that the earlier statement is about.
func (p pair) topicChanged() curate.Verdict {
	a, b := p.earlier, p.later
	topic := p.shared.where(func(t term) bool { return t.stem != a.verb && !lightVerbs.Has(a.words[t.at].Key) })
	if handovers.In(b.words) && len(topic) > 0 && soleRoles.In(a.words) && len(p.gained.without(b.subject).ordinary()) <= 1 {
		return verdict(curate.Doubtful, "The later may name someone else in this role.")
	}
	apart := prose.Apart(a.words, b.words) && (len(topic) < 3 || prose.Kin.In(a.words))
	if b.additive || a.Type == memory.Task || len(topic) == 0 || apart || p.endsAnother() || p.isSeries(rivals(p.lost, p.gained)) {
		return undecided
	}
	whole := !a.self && len(a.subject) > 0 && len(a.subject.without(b.all)) == 0 && !prose.Kin.In(a.words) && !possessives.In(b.words[min(1, len(b.words)):])
	lost, gained := p.beyondPhrasing()
	switch {
	case upheavals.In(b.words) && b.attribute.Label == "home" && len(rivals(lost, gained)) == 0 && !whereabouts.In(a.words) && !placements.In(a.words):
		return undecided
	case upheavals.In(b.words) && (whole && len(gained.without(b.subject).ordinary()) <= 2 || len(lost) <= len(topic)+1 && (a.self || len(topic) > 1)):
	case !presentChanges.In(b.words) || len(lost) == 0 || collectors.In(a.words) && a.verb == b.verb || lost[0].lead == "for" && len(gained) > 0 && gained[0].lead == "for":
		return undecided
	case len(rivals(lost, gained)) > 0 && len(lost) <= 2 && len(gained) <= 2:
	case (a.verb == b.verb || len(topic.without(a.subject)) > 0 || len(rivals(lost, gained)) > 0 || len(gained) == 1 && lightVerbs.Has(b.verb) && !b.attribute.Found()) && (len(topic) >= len(lost) || whole && len(gained.ordinary()) == 0 || a.self && b.self && len(gained) <= 1):
	default:
		return undecided
	}
	return verdict(curate.Doubtful, "The later tells of a change that may replace the earlier.")
}
