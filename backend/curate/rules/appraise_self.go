package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
)

// An avowal is a clause whose subject is "I" or "we".
type avowal struct {
	*draft
	// said is the clause from its subject on, and at the index of its verb there.
	said, object []prose.Word
	at           int
	verb         string
}

// selfConfidence appraises what follows "I" or "we".
func selfConfidence(d *draft, words []prose.Word, rest int) float64 {
	at := verbAt(words, rest)
	known := selfVerbs.At(words, at)
	a := avowal{d, words, words[min(max(known.To, at+1), len(words)):], at, prose.KeyAt(words, at)}
	switch {
	case countTelling(a.object) == 0 && known.Label != "whole", pointsAway.Starts(a.object, 0) && !anchored.Starts(a.object, 0) && !prose.Kin.In(a.object), !a.lasts(known.Label):
		return 0
	case known.Found():
		return plain
	}
	return likely
}

// lasts appraises the clause by the label of its verb in selfVerbs.
func (a avowal) lasts(label string) bool {
	switch label {
	case "never":
		// What "we can't" do is a constraint. What "I can't" do is more often a complaint.
		if a.verb == "know" {
			return prose.KeyAt(a.said, a.at-1) == "only" || (kinds.In(a.object) || prose.KeyAt(a.object, 0) == "any") && len(a.object) < 5
		}
		return a.said[0].Key == "we" && a.verb == "can" && a.object[0].Key == "not" && countTelling(a.object) > 1 && !a.troubled && !looseEnds.In(a.object)
	case "whole", "lasting":
		return !a.isAboutTheWork()
	case "obliged":
		return a.verb == "keep" && a.said[0].Key == "we" && !a.troubled && !strings.HasSuffix(a.object[0].Key, "ing") ||
			a.verb == "get" && ailments.In(a.object) && !a.troubled && !scraps.In(a.object) || recurring.In(a.said) || selfVerbs.At(a.object, 0).Label == "lasting" && (isSpecific(a.object) || a.said[0].Key == "we" && !a.troubled && !scraps.In(a.object))
	case "be":
		return describesSelf(a.object, a.isDated()) || prose.KeyAt(a.said, a.at-1) == "never" && !looseEnds.In(a.object)
	case "have":
		return a.isBelonging()
	case "wish":
		return a.isStandingWish()
	}
	if prose.KeyAt(a.said, a.at-1) == "never" && prose.KeyAt(a.said, a.at-2) == "have" {
		return isSpecific(a.object)
	}
	if prose.IsPast(a.verb) || a.verb == "was" || a.verb == "were" || a.verb == "quit" {
		return a.isMilestone() || a.isDatedDeed() || spans.In(a.object) && !workpieces.In(a.object) && !a.troubled
	}
	return a.isHabit()
}

// isConcrete reports whether the object is a named thing or a part of life, and no piece of the work at hand.
func (a avowal) isConcrete() bool {
	return (isSpecific(a.object) || lifeMatters.In(a.object)) && !workpieces.In(a.object)
}

// isAboutTheWork finds "I love the colours", "I use the function twice" and "I like your idea".
func (a avowal) isAboutTheWork() bool {
	first, opening := prose.KeyAt(a.object, 0), a.object[:min(len(a.object), 4)]
	switch {
	case prose.Kin.In(a.object):
		return false
	case feelings.Starts(a.said, a.at) && first == "the" && !a.isConcrete():
		return true
	}
	return remarks.In(opening) || (first == "the" || first == "a") && scraps.In(opening) && !recurring.In(a.said)
}

func (a avowal) isBelonging() bool {
	if remarks.In(a.object[:min(len(a.object), 3)]) || supplies.In(a.object) && !lifeMatters.In(a.object) && !prose.Kin.In(a.object) && !a.isDated() && !kinds.In(a.object) || prose.IsPast(prose.KeyAt(a.object, 1)) && a.object[0].Key == "not" {
		return false
	}
	return lifeMatters.In(a.object) || prose.Kin.In(a.object) || kinds.In(a.object) && !a.troubled || a.isDated() || a.isConcrete() ||
		!a.troubled && !workpieces.In(a.object) && !scraps.In(a.object) && !looseEnds.In(a.object)
}

// isStandingWish tells "I want short answers" and "I plan to retire" from "I want a login page".
func (a avowal) isStandingWish() bool {
	if recurring.In(a.said) && a.verb != "will" && !rates.In(a.object) || houseRules.In(a.said) && prose.Negated(a.said) || answerStyle.In(a.object) {
		return true
	}
	return (ambitions.In(a.object) || a.isDated() && isSpecific(a.object)) && !workpieces.In(a.object)
}

func (a avowal) isMilestone() bool {
	if !milestones.Starts(a.said, a.at) || a.verb == "bought" && countTelling(a.object) == 1 && !a.isConcrete() {
		return false
	}
	return !workpieces.In(a.object) || kinds.In(a.object) || prose.KeyAt(a.object, 0) == "my"
}

func (a avowal) isDatedDeed() bool {
	if longAgo.In(a.said) && !workpieces.In(a.object) && !a.troubled {
		return true
	}
	return !chores.Has(a.verb) && a.isConcrete() && (a.isDated() || pastMarks.In(a.object) || a.said[0].Key == "we" && kinds.In(a.object))
}

// isHabit appraises the simple present of a verb that no lexicon has: "we wrap errors", "I referee on Sundays".
func (a avowal) isHabit() bool {
	if houseRules.In(a.words) || recurring.In(a.said) {
		return true
	}
	if a.troubled || strings.HasSuffix(a.verb, "ing") {
		return false
	}
	if a.isConcrete() {
		return true
	}
	// English keeps the simple present for habits, but for the steps of a fault: "I click the button".
	step := a.said[0].Key != "we" && (chores.Has(a.verb) || prose.KeyAt(a.object, 0) == "the" && a.verb != "do" && !a.clause.Continues && !soleRoles.Has(a.verb) || scraps.In(a.object) || remarks.In(a.object))
	return !step && !looseEnds.In(a.object) && (prose.Telling(a.said[a.at]) || a.verb == "do")
}

// describesSelf appraises what follows "I am".
func describesSelf(object []prose.Word, dated bool) bool {
	object = object[degrees.Skip(object, prose.Adverbs.Skip(object, degrees.Skip(object, 0))):]
	first := prose.KeyAt(object, 0)
	switch {
	case len(object) == 0, moods.Starts(object, 0) && !outlastsMood(object, 0):
		return false
	case permissions.Starts(object, 0):
		return countTelling(object) > 2
	case first == "stuck":
		return kinds.In(object) || slices.ContainsFunc(object, func(w prose.Word) bool { return w.Is(prose.Numeric) && strings.Contains(w.Key, ".") })
	case traits.Starts(object, 0) && traits.At(object, 0).To > 1:
		return !pointsAway.Starts(object, traits.At(object, 0).To) && !scraps.In(object)
	case pursuits.Starts(object, 0):
		return countTelling(object) > 1 && (!workpieces.In(object) || kinds.In(object)) && !pointsAway.Starts(object, pursuits.At(object, 0).To)
	case strings.HasSuffix(first, "ing"):
		return !workpieces.In(object) && (dated && countTelling(object) > 2 || lifeMatters.In(object) && (isSpecific(object) || prose.KeyAt(object, 1) != "my") || recurring.In(object))
	case affiliations.Starts(object, 0):
		return !workpieces.In(object) && !remarks.In(object) && !pointsAway.Starts(object, 1) && (prose.KeyAt(object, 1) != "the" || countTelling(object) > 1)
	case spots.Starts(object, 0):
		return groups.In(object[:min(len(object), 4)]) && !passing.In(object) || kinds.In(object)
	case first == "a" || first == "an" || first == "the":
		return !remarks.In(object) && !moods.In(object)
	}
	// Moods are few and common. A compound is nearly always a trait: "risk-averse", "self-taught".
	return strings.Contains(first, "-") || prose.IsNumber(object[0]) || traits.In(object) || kinds.In(object) || lifeMatters.In(object) || isSpecific(object) && !workpieces.In(object)
}

// outlastsMood tells "scared of heights" from "scared", and "getting married" from "getting errors".
func outlastsMood(words []prose.Word, at int) bool {
	return max(traits.At(words, at).To, pursuits.At(words, at).To) > moods.At(words, at).To
}
