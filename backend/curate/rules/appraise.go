package rules

import (
	"slices"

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
	if len(words) > maxClauseWords || countTelling(words) == 0 || len(words) < 3 && d.clause.Mood != prose.Instructing && !terseFacts.In(words) && !vitals.In(words) && selfVerbs.At(words, 1).Label != "whole" {
		return appraisal{}, false
	}
	confidence := 0.0
	switch {
	case d.clause.Mood == prose.Instructing:
		// Between named people, an imperative is advice to the other.
		if countTelling(words) >= 2 && !dangles(words) && d.turn.Speaker == "" && !d.isPartOfBrief() {
			return appraisal{instructionType(words), plain}, true
		}
	case d.clause.Noted && countTelling(words) >= 2:
		confidence = asked
	case languageOf(words) != "en":
		if lastsAbroad(d) {
			confidence = plain
		}
	case policies.In(words) && countTelling(words) > 3, peeves.Starts(words, 0) && countTelling(words) > 2:
		confidence = plain
	case isCorrection(words), isLimit(d), isHouseRule(d), isHowTo(d), isFixture(d), isStrictRule(d), isStack(words), isLifeStory(d), isTerm(words), isRoutine(d), isDefinition(d), describesWork(words) && !d.troubled:
		confidence = likely
	case words[0].Key == "let" && !isChoice(words), dangles(words), prose.Ordinal(words) != 0 && optionWords.In(words):
	case isChoice(words):
		if countTelling(words[choices.Find(words).To:]) > 0 && prose.Ordinal(words) == 0 && !passing.In(words) && !fleetingChoices.In(words) {
			return appraisal{memory.Decision, plain}, true
		}
	case isErrand(words):
		return appraisal{memory.Task, plain}, true
	case passing.In(words) && (!milestones.In(words) || workpieces.In(words) && prose.KeyAt(words, 1) != "my" && !lifeMatters.In(words) && !kinds.In(words) && !singularSelf.Starts(words, 0)) && !vitals.In(words), faults.In(words) && !recurring.In(words) && !feelings.In(words):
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
	if wants.In(d.words[:min(len(d.words), 4)]) || d.words[0].Key == "can" && d.inProject {
		return 0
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
		if milestones.Starts(words, verbAt(words, 0)) && (concrete || d.isDated() || milestones.At(words, 0).To > 2) && (!workpieces.In(words) || prose.KeyAt(words, 1) == "my") || identities.Starts(words, 0) || clipped.Starts(words, 0) && (concrete && words[0].Key != "not" || tastes.In(words)) {
			return likely
		}
		if prose.IsPast(words[0].Key) && d.isDated() && !chores.Has(words[0].Key) && !d.inProject && (prose.KeyAt(words, 1) == "my" && lifeMatters.In(words) || prose.KeyAt(words, 1) == "for") {
			return likely
		}
		if (unspokenI.Starts(words, 0) || habitAdverbs.Starts(d.words, 0)) && !d.troubled && !workpieces.In(words) {
			return min(likely, selfConfidence(d, words, 0))
		}
		return fragmentConfidence(d, words)
	}
	if prescriptions.In(words) && countTelling(words) > 3 {
		return likely
	}
	return max(otherConfidence(d, words, subject), fragmentConfidence(d, words))
}

// describesWork finds "this is a Django app".
func describesWork(words []prose.Word) bool {
	return (words[0].Key == "this" || words[0].Key == "it") && articles.Starts(words, 2) && prose.KeyAt(words, 1) == "is" && !moods.In(words) && !prose.Negated(words) && ownWork.In(words[:min(len(words), 7)])
}

// isLimit finds "there is a limit of 10 MB on uploads" and "there's no lift in our building".
func isLimit(d *draft) bool {
	return existentials.Starts(d.words, 0) && !d.troubled && !passing.In(d.words) && !symptoms.In(d.words) && !scraps.In(d.words) &&
		(limits.In(d.words) || d.clause.Aside || prose.KeyAt(d.words, 2) == "no" && projectParts.Starts(d.words, 3) || lifeMatters.In(d.words) || ownPlaces.In(d.words))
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
		if looseEnds.Has(w.Key) && prose.KeyAt(words, i-1) != "if" && countTelling(words[:i]) <= 2 && !isSpecific(words[:i]) && !anchored.Starts(words, i) && !opensRelative(words, i) {
			return true
		}
	}
	return false
}

// opensRelative reports whether words[i] is the "that" of "I like notes that fit on a page", which points at nothing.
func opensRelative(words []prose.Word, i int) bool {
	return words[i].Key == "that" && i > 2 && i+2 < len(words) && prose.Telling(words[i-1]) && countTelling(words[:i]) == 2 && !scraps.In(words[:i])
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
	if match.Label != "named" {
		return match.Found()
	}
	chosen := words[match.To:]
	// "Let's keep the name" and "let's call the function parseRow" settle one edit.
	local := prose.KeyAt(chosen, 0) == "the" && (countTelling(chosen) == 1 && !isSpecific(chosen) || scraps.Starts(chosen, 1))
	adopts := (adoptions.Starts(words, match.To-1) || words[0].Key == "we" && countTelling(words) > 2) && words[0].Key != "i" &&
		!pointsAway.Starts(chosen, 0) && !scraps.In(words) && !vagueChoices.In(chosen)
	return (adopts || isSpecific(chosen)) && !local && !looseEnds.In(words) ||
		recurring.In(words) && prose.KeyAt(words, match.To-2) != "will" || prose.KeyAt(chosen, 0) == "all"
}

// isErrand reports whether a clause is a task for later, and not the request at hand.
func isErrand(words []prose.Word) bool {
	if promises.Starts(words, 0) && laterDays.In(words) && countTelling(words) > 3 && !looseEnds.In(words) {
		return true
	}
	match := errands.At(words, sceneSetting(words))
	if !match.Found() || countTelling(words[match.To:]) < 2 {
		return false
	}
	return match.Label == "listed" || !recurring.In(words) && (deadlines.In(words) && !passing.In(words) || errandVerbs.Starts(words, match.To) || prose.KeyAt(words, 1) == "still" && words[0].Key == "i" && !scraps.In(words))
}
