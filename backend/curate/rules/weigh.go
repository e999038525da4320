package rules

import (
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// The less reason the rules find to keep a statement, the more likeness it needs.
const (
	neededIfSure   = 0.05
	neededIfPlain  = 0.6
	neededIfLikely = 0.7
	neededAlone    = 0.92
)

// weigh sets two opinions of a draft against each other: the rules', and its likeness to the examples. They err in
// different places, so each can overrule the other where it is much surer.
func weigh(d *draft) (appraisal, bool) {
	if isFleeting(d) {
		return appraisal{}, false
	}
	worth, ok := appraise(d)
	if d.clause.Mood != prose.Stating || d.clause.Noted || worth.kind == memory.Decision || worth.kind == memory.Task {
		return worth, ok
	}
	needed := neededIfLikely
	switch {
	case !ok && !d.standsAlone():
		return appraisal{}, false
	case !ok:
		worth, needed = appraisal{typeOf(d.words), likely}, neededAlone
	case d.clause.Aside || d.inNote || vitals.In(d.words) || isStrictRule(d) || isHouseRule(d) || isFixture(d) || isStack(d.words) || isHowTo(d) || policies.In(d.words):
		needed = neededIfSure
	case worth.confidence >= plain && languageOf(d.words) == "en", transitions.In(d.words):
		needed = neededIfPlain
	}
	return worth, likeness(d.words, d.inProject) >= needed
}

// standsAlone reports whether a draft would be understood, and still be true, away from its conversation.
func (d *draft) standsAlone() bool {
	words := d.words
	whole := prose.SubjectOf(words).Rest < len(words)-1 || languageOf(words) != "en" || len(words) > 4
	return whole && len(words) > 2 && len(words) <= maxClauseWords/2 && countTelling(words) > 1 && !d.troubled && !d.isPartOfBrief() &&
		!dangles(words) && !pointsAway.Starts(words, 0) && !addressee.In(words) && !passing.In(words) && !foreignPassing.In(words) && !isChoice(words) &&
		!standingRules.Starts(words, 0) && !prose.Auxiliaries.Starts(words, 0) && !labelsReading(words) && !wants.In(words) && !alternatives.In(words) && !reporting.In(words)
}
