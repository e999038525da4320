package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
)

// isFleeting reports whether a statement tells only how things strike the speaker or stand this minute. It has the
// last word over the appraisal, which looks for reasons to keep.
func isFleeting(d *draft) bool {
	words := d.words
	if d.clause.Mood != prose.Stating || d.clause.Noted {
		return false
	}
	if apologies.Starts(words, 0) || prose.KeyAt(words, len(words)-1) == "once" || leanings.In(words) || hitches.In(words) && !prose.Kin.In(words) && !endings.In(words) {
		return true
	}
	subject := prose.SubjectOf(words)
	at := verbAt(words, subject.Rest)
	if at >= len(words) || personalEffects.In(words) {
		return false
	}
	if subject.Self {
		return avowal{d, words, words[at+1:], at, words[at].Key}.passes()
	}
	r := report{draft: d, said: words, head: words[:subject.Rest], predicate: words[subject.Rest:], at: at, next: at + 1, verb: words[at].Key}
	// In "conflicts when two people edit", the verb is not the first word's.
	return len(r.head) > 0 && (subclauses.In(r.head[1:]) && !obligations.In(words) || r.isImpression() || r.isGossip() || r.isAboutAPiece() || r.isMisbehaviour() || r.isGeneralTruth())
}

// isImpression finds "it feels laggy", "my accountant is useless" and "the kitchen is a bomb site".
func (r report) isImpression() bool {
	next := prose.KeyAt(r.said, r.next)
	if !presentCopulas.Has(r.verb) {
		nags := r.verb == "keeps" && strings.HasSuffix(next, "ing")
		return nags || impressions.In(r.said[len(r.head):min(len(r.said), r.at+3)]) && next != "at" && next != "after" && !obligations.In(r.said)
	}
	value := r.said[r.next:]
	if r.isOngoing() {
		return !r.isDated() && !lifeMatters.In(value) && !isSpecific(value) && !recurring.In(value) && countTelling(value) > 1 && !traits.In(value)
	}
	slight := (strings.HasPrefix(next, "un") || strings.HasPrefix(next, "mis")) && strings.HasSuffix(next, "ed") && !settledStates.Has(next)
	if next == "so" || slight || verdicts.In(value[:min(len(value), 4)]) {
		return !traits.In(value) && !schedules.In(value)
	}
	called := similes.Starts(value, 0) && !isSpecific(value) && !lifeMatters.In(value) && !limits.In(value) && !ownWork.In(r.said) && !durations.In(value)
	described := prose.Kin.In(r.head) || favourites.In(r.head) || projectParts.In(r.head) || classifiables.In(r.head)
	return called && definites.Starts(r.head, 0) && !described || next == "like" && !hasNumber(value)
}

// isGossip finds "my coworker does keto": nobody could later tell who was meant.
func (r report) isGossip() bool {
	last := len(r.head) - 1
	return last <= 1 && acquaintances.Starts(r.head, last) && !clientele.Starts(r.head, last) && !hasName(r.predicate) && !vitals.In(r.predicate) &&
		!traits.In(r.predicate) && !schedules.In(r.predicate) && !r.resolved
}

// isAboutAPiece reports whether the subject belongs to the hour or to the work at hand: "case 7", "my train".
func (r report) isAboutAPiece() bool {
	last := len(r.head) - 1
	switch {
	case pieces.Starts(r.said, 0) && (prose.IsNumber(r.said[1]) || len(r.said[1].Key) == 1), last == 0 && len(r.head[0].Key) == 1:
		return true
	case schedules.In(r.said) || r.clause.Aside:
		return false
	case r.head[0].Key == "my" && scraps.In(r.head), !r.inProject && errandsOfTheDay.Starts(r.head, last) && !r.isDated():
		return true
	}
	return presentCopulas.Has(r.verb) && gauges.Starts(r.head, last) && !owners.In(r.head) && hasNumber(r.predicate)
}

// isMisbehaviour finds what a program does wrong, or what is asked of it: "sorting skips the last row".
func (r report) isMisbehaviour() bool {
	switch {
	case r.clause.Aside || prose.Kin.In(r.head) || agreements.In(r.said):
		return false
	case prose.Stem(r.verb) == "need" && strings.HasSuffix(prose.KeyAt(r.said, r.next), "ing") && r.next+1 == len(r.said):
		return true
	case r.verb == "should" && prose.KeyAt(r.said, len(r.said)-1) == "here", runs.In(r.head) && prose.Stem(r.verb) == "take":
		return true
	}
	slip := misdeeds.Find(r.said[1:min(len(r.said), r.at+4)])
	return r.inProject && slip.Found() && !obligations.In(r.said) && !owners.In(r.predicate) && !schedules.In(r.said) && !isAboutSomeone(r.said)
}

// isGeneralTruth finds "JavaScript has one thread" and "a farmer has 17 sheep".
func (r report) isGeneralTruth() bool {
	if indefinites.Starts(r.said, 0) && len(r.head) == 2 && !obligations.In(r.said) && !r.inProject {
		return true
	}
	own := owners.In(r.predicate) || kinds.In(r.predicate) || limits.In(r.predicate) && presentCopulas.Has(r.verb) || recurring.In(r.predicate) ||
		slices.ContainsFunc(r.predicate, func(w prose.Word) bool { return w.Is(prose.Numeric | prose.Technical) })
	return len(r.head) == 1 && namesTechnology(r.head) && (presentCopulas.Has(r.verb) || r.verb == "has") && !own
}
