package rules

import (
	"strings"

	"cairn/backend/curate/rules/prose"
)

// passes is isFleeting for a clause about the speaker.
func (a avowal) passes() bool {
	last := a.said[len(a.said)-1].Key
	switch {
	case a.verb == "would" && !wishes.Starts(a.object, 0), idioms.Starts(a.said, a.at), lastWords.Has(last), last == "again" && countTelling(a.object) == 1, loot.In(a.object):
		return true
	case nothings.At(a.object, 0).To == len(a.object) && len(a.object) > 0, unnamed.In(a.object) && !isSpecific(a.said[:a.at+1+unnamed.Find(a.object).From]):
		return true
	case presentCopulas.Has(a.verb):
		return a.isPassingState()
	case a.verb == "have" || a.verb == "has":
		return a.hasAtHand()
	case prose.IsPast(a.verb) || a.verb == "quit":
		return a.isTrifle()
	}
	// "We go every year" does not say where.
	return a.verb == "go" && (recurring.Starts(a.object, 0) || settings.Starts(a.object, 0)) && prose.KeyAt(a.object, 0) != "on" && !a.isDated() ||
		a.said[0].Key == "i" && a.pointsAtAPiece()
}

// pointsAtAPiece finds "I write to the file": "the" takes for granted what only this conversation knows.
func (a avowal) pointsAtAPiece() bool {
	the := definiteArticle.Find(a.object[:min(len(a.object), 2)])
	return the.Found() && scraps.Starts(a.object, the.To) && !recurring.In(a.said)
}

// isPassingState finds "I'm at gate 14", "I'm 5 minutes away" and "I'm testing on my phone".
func (a avowal) isPassingState() bool {
	first := prose.KeyAt(a.object, 0)
	switch {
	case len(a.object) == 0:
		return false
	case prose.IsNumber(a.object[0]):
		return passingMeasures.In(a.object)
	case strings.HasSuffix(first, "ing"):
		return activitiesAtHand.Has(first) && !recurring.In(a.object) && !a.isDated() || pauses.In(a.object) || degrees.Starts(a.object, 1)
	}
	return whereabouts.Starts(a.object, 0) && waypoints.In(a.object[:min(len(a.object), 3)]) || pauses.In(a.object) || verdicts.In(a.object) && !traits.In(a.object)
}

// hasAtHand finds "I have two options" and "I have chicken and rice".
func (a avowal) hasAtHand() bool {
	last := a.said[len(a.said)-1].Key
	if vitals.In(a.object) || recurring.In(a.said) || a.isDated() {
		return false
	}
	return groceries.In(a.object) || intangibles.In(a.object[:min(len(a.object), 4)]) || last == "me" || last == "over" || last == "already"
}

// isTrifle reports whether a deed that could be a milestone is, by its object, a small event of the day.
func (a avowal) isTrifle() bool {
	first := prose.KeyAt(a.object, 0)
	if strings.HasSuffix(first, "ing") && len(first) > 5 {
		return activitiesAtHand.Has(first) && !kinds.In(a.object) && !lifeMatters.In(a.object)
	}
	weighty := lifeMatters.In(a.object) || prose.Kin.In(a.object) || bodyParts.In(a.object) || belongings.In(a.object) || traits.In(a.object) ||
		longAgo.In(a.said) || kinds.In(a.object) || projectParts.In(a.object) || groups.In(a.object) && !pauses.In(a.object) || hasName(a.object)
	switch {
	case dailyDeeds.Starts(a.said, a.at), groceries.In(a.object) && (a.verb == "had" || a.verb == "bought"):
		return !spans.In(a.said) && !hasName(a.object)
	case weighty:
		return false
	case first == "the" || first == "to" && prose.KeyAt(a.object, 1) == "the":
		return !a.isDated() || a.inProject && scraps.In(a.object)
	}
	return lightDeeds.Has(a.verb) && lightObjects.Has(first) && milestones.At(a.said, a.at).To <= a.at+2
}

func hasName(words []prose.Word) bool {
	for i := 1; i < len(words); i++ {
		if prose.IsName(words, i) || words[i].Is(prose.Numeric) {
			return true
		}
	}
	return false
}
