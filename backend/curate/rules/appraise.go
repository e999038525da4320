package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// An appraisal is what a clause is worth keeping as.
type appraisal struct {
	kind       memory.Type
	confidence float64
}

const (
	asked  = 0.95
	plain  = 0.85
	likely = 0.7

	maxClauseWords = 60
)

// appraise decides whether a clause that holds will still matter after the conversation.
func appraise(d *draft) (appraisal, bool) {
	words := d.words
	if len(words) > maxClauseWords || countTelling(words) == 0 || len(words) < 3 && d.clause.Mood != prose.Instructing {
		return appraisal{}, false
	}
	confidence := 0.0
	switch {
	case d.clause.Mood == prose.Instructing:
		// Between named people, an imperative is advice to the other.
		if countTelling(words) >= 2 && !dangles(words) && d.turn.Speaker == "" {
			return appraisal{instructionType(words), plain}, true
		}
	case d.clause.Noted && countTelling(words) >= 2:
		confidence = asked
	case languageOf(words) != "en":
		if (foreignStatements.In(words) || foreignOwners.Starts(words, 0) && (prose.Kin.In(words) || hasNumber(words))) && !foreignPassing.In(words) {
			confidence = plain
		}
	case policies.In(words) && countTelling(words) > 3, peeves.Starts(words, 0) && countTelling(words) > 2:
		confidence = plain
	case dangles(words), prose.Ordinal(words) != 0 && optionWords.In(words):
	case isChoice(words):
		if countTelling(words[choices.Find(words).To:]) > 0 && prose.Ordinal(words) == 0 && !passing.In(words) && !fleetingChoices.In(words) {
			return appraisal{memory.Decision, plain}, true
		}
	case isErrand(words):
		return appraisal{memory.Task, plain}, true
	case passing.In(words) && !milestones.In(words) && !vitals.In(words), faults.In(words) && !recurring.In(words) && !feelings.In(words):
	default:
		confidence = statementConfidence(d)
	}
	if confidence == 0 {
		return appraisal{}, false
	}
	return appraisal{typeOf(words), confidence}, true
}

func statementConfidence(d *draft) float64 {
	if roleOpenings.Starts(d.words, 0) && kinds.In(d.words[:min(len(d.words), 5)]) {
		return likely
	}
	words := d.words[sceneSetting(d.words):]
	words = words[hedges.Skip(words, 0):]
	if len(words) < 2 {
		return 0
	}
	subject := prose.SubjectOf(words)
	with := slices.IndexFunc(words[:min(len(words), 5)], func(w prose.Word) bool { return w.Key == "and" })
	switch {
	case with > 0 && prose.KeyAt(words, with+1) == "i":
		return selfConfidence(d, words, with+2)
	case subject.Self && subject.Rest > 0 && words[0].Key != "the":
		return selfConfidence(d, words, subject.Rest)
	case subject.Self && subject.Rest == 0:
		// People drop the "I": "moved to Leeds in May", "allergic to nuts".
		concrete := isSpecific(words[1:]) || prose.Kin.In(words) || lifeMatters.In(words)
		if milestones.Starts(words, verbAt(words, 0)) && concrete && !workpieces.In(words) || identities.Starts(words, 0) || clipped.Starts(words, 0) && (concrete || feelings.In(words)) {
			return likely
		}
		return 0
	}
	return otherConfidence(d, words, subject)
}

// sceneSetting returns the length of an opening such as "Last week" or "At work,".
func sceneSetting(words []prose.Word) int {
	if !settings.Starts(words, 0) {
		return 0
	}
	for i := 1; i < min(len(words), 8); i++ {
		if key := words[i].Key; key == "i" || key == "we" || key == "my" && i > 1 {
			return i
		} else if key == "," {
			return i + 1
		}
	}
	return 0
}

// selfConfidence appraises what follows "I" or "we".
func selfConfidence(d *draft, words []prose.Word, rest int) float64 {
	at := verbAt(words, rest)
	verb := selfVerbs.At(words, at)
	object := words[min(verb.To, len(words)):]
	if !verb.Found() {
		object = words[min(at+1, len(words)):]
	}
	key := prose.KeyAt(words, at)
	dated := len(prose.Dates(d.words, d.turn.Time, true)) > 0
	keep := false
	switch {
	case verb.Label == "never", countTelling(object) == 0 && verb.Label != "whole", pointsAway.Starts(object, 0) && !prose.Kin.In(object):
	case feelings.Starts(words, at) && prose.KeyAt(object, 0) == "the" && !isSpecific(object) && !lifeMatters.In(object):
		// "I love the colours" is praise for the work at hand.
	case verb.Label == "whole", verb.Label == "lasting":
		keep = !remarks.In(object[:min(len(object), 4)]) || prose.Kin.In(object)
	case verb.Label == "obliged":
		keep = recurring.In(words) || selfVerbs.At(object, 0).Label == "lasting" && isSpecific(object)
	case verb.Label == "be":
		keep = describesSelf(object, dated)
	case verb.Label == "have":
		keep = !remarks.In(object) && (lifeMatters.In(object) || prose.Kin.In(object) || kinds.In(object) && !d.troubled || dated || isSpecific(object) && !workpieces.In(object))
	case verb.Label == "wish":
		keep = recurring.In(words) && key != "will" || answerStyle.In(object) || (ambitions.In(object) || dated && isSpecific(object)) && !workpieces.In(object)
	case prose.IsPast(key) || key == "was" || key == "were" || key == "quit":
		keep = milestones.Starts(words, at) && (!workpieces.In(object) || kinds.In(object)) ||
			!chores.Has(key) && !workpieces.In(object) && (dated || pastMarks.In(words)) && (isSpecific(object) || lifeMatters.In(object))
	default:
		habit := words[0].Key == "we" && countTelling(object) > 1 && !looseEnds.In(object) && !d.troubled && prose.Telling(words[at]) && !strings.HasSuffix(key, "ing")
		keep = habit || recurring.In(words) || !workpieces.In(object) && !d.troubled && (isSpecific(object) || lifeMatters.In(object)) && !strings.HasSuffix(key, "ing")
	}
	if !keep {
		return 0
	} else if verb.Found() {
		return plain
	}
	return likely
}

// describesSelf appraises what follows "I am".
func describesSelf(object []prose.Word, dated bool) bool {
	object = object[degrees.Skip(object, prose.Adverbs.Skip(object, degrees.Skip(object, 0))):]
	first := prose.KeyAt(object, 0)
	switch {
	case len(object) == 0, moods.Starts(object, 0):
		return false
	case pursuits.Starts(object, 0):
		return countTelling(object) > 1 && (!workpieces.In(object) || kinds.In(object)) && !pointsAway.Starts(object, pursuits.At(object, 0).To)
	case strings.HasSuffix(first, "ing"):
		return dated && !workpieces.In(object) && (isSpecific(object) || lifeMatters.In(object))
	case first == "a" || first == "an" || first == "the":
		return !remarks.In(object) && !moods.In(object)
	}
	return prose.IsNumber(object[0]) || traits.In(object) || kinds.In(object) || lifeMatters.In(object) || isSpecific(object) && !workpieces.In(object)
}

// otherConfidence appraises a statement about someone or something else.
func otherConfidence(d *draft, words []prose.Word, subject prose.Subject) float64 {
	if subject.Rest >= len(words)-1 || subject.Rest > 8 || len(subject.Words) == 0 || pointsAway.Starts(words, 0) || addressee.In(words) {
		return 0
	}
	head, predicate := words[:subject.Rest], words[subject.Rest:]
	at := verbAt(words, subject.Rest)
	key, next := prose.KeyAt(words, at), prose.Adverbs.Skip(words, at+1)
	owned := words[0].Key == "my" || words[0].Key == "our"
	ongoing := strings.HasSuffix(prose.KeyAt(words, next), "ing") && presentCopulas.Has(key) && !pursuits.Starts(words, next)
	specific := isSpecific(predicate) || recurring.In(predicate)
	keep := false
	switch {
	case reporting.Starts(words, at), presentCopulas.Has(key) && moods.Starts(words, degrees.Skip(words, next)):
	case prose.IsPast(key) || key == "was" || key == "were":
		keep = milestones.In(predicate) && (specific || owned) && !scraps.In(head)
	case prose.Kin.In(head):
		keep = specific || traits.In(predicate) || lifeMatters.In(predicate) || !ongoing && lastingVerbs.Starts(words, at) || kinds.In(predicate)
	case ongoing, scraps.In(head) && !obligations.In(predicate), remarks.In(head), prose.KeyAt(words, at+1) == ",", kinds.At(head, 0).Label == "place":
	case obligations.In(predicate):
		keep = isGeneral(head) && !d.troubled && (!d.requesting || recurring.In(words)) && !features.In(words) && countTelling(predicate) > 0 && !looseEnds.In(predicate)
	case owned:
		keep = specific || favourites.In(head) || lastingVerbs.Starts(words, at) && !d.troubled
	case prose.Kin.In(predicate) && isSpecific(words[:subject.Rest]) || words[0].Is(prose.Capital) && prose.Telling(words[0]) && ownRole.In(predicate):
		keep = true
	default:
		keep = specific && (lastingVerbs.Starts(words, at) || presentCopulas.Has(key) && (!d.troubled || lastingVerbs.Starts(words, next))) ||
			specific && recurring.In(predicate) && !d.troubled ||
			!d.troubled && lastingVerbs.Starts(words, at) && (isSpecific(head[1:]) || isProperName(words, 0) && strings.HasSuffix(key, "s") || projectParts.In(words) || lifeMatters.In(head) || dependencies.Has(key)) ||
			!d.troubled && presentCopulas.Has(key) && lastingVerbs.Starts(words, next) && projectParts.In(words) ||
			personalEffects.In(predicate) && !looseEnds.In(head) ||
			!d.troubled && key == "are" && lastingVerbs.Starts(words, next) && isGeneral(head)
	}
	if !keep {
		return 0
	}
	return likely
}

// isGeneral tells "Tags must be signed" from "The button should be blue".
func isGeneral(head []prose.Word) bool {
	last := head[len(head)-1].Key
	return recurring.In(head) || head[0].Key == "all" || head[0].Key == "our" || head[0].Key != "the" && strings.HasSuffix(last, "s")
}

// isSpecific reports whether words hold something to look up later: a name, a number, a path, a day.
func isSpecific(words []prose.Word) bool {
	for i, w := range words {
		if w.Is(prose.Capital|prose.Technical) && prose.Telling(w) || prose.IsNumber(w) && w.Key != "one" || prose.IsWeekday(w.Key) || kinds.Starts(words, i) {
			return true
		}
	}
	return false
}

// dangles reports whether a short clause leans on something that it does not name, as "we use it a lot" does.
func dangles(words []prose.Word) bool {
	for i, w := range words[:min(len(words), 6)] {
		if looseEnds.Has(w.Key) && countTelling(words[:i]) <= 2 && !isSpecific(words[:i]) && !anchored.Starts(words, i) {
			return true
		}
	}
	return false
}

func hasNumber(words []prose.Word) bool { return slices.ContainsFunc(words, prose.IsNumber) }

func countTelling(words []prose.Word) (n int) {
	for _, w := range words {
		if prose.Telling(w) {
			n++
		}
	}
	return n
}

func isChoice(words []prose.Word) bool {
	match := choices.Find(words[:min(len(words), 8)])
	return match.Found() && (match.Label != "named" || isSpecific(words[match.To:]) && !looseEnds.In(words) || recurring.In(words) && prose.KeyAt(words, match.To-2) != "will" || prose.KeyAt(words, match.To) == "all")
}

// isErrand reports whether a clause is a task for later, and not the request at hand.
func isErrand(words []prose.Word) bool {
	match := errands.At(words, sceneSetting(words))
	if !match.Found() || countTelling(words[match.To:]) < 2 {
		return false
	}
	return match.Label == "listed" || !recurring.In(words) && (deadlines.In(words) && !passing.In(words) || errandVerbs.Starts(words, match.To))
}
