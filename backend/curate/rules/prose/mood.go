package prose

import (
	"slices"
	"strings"
)

func opensRequest(words []Word, i int) bool {
	return questionOpeners.Starts(words, i) || politeRequests.Starts(words, i) || isImperative(words, i)
}

// isImperative tells "Build the image" from "Build times are long".
func isImperative(words []Word, i int) bool {
	verb := imperatives.At(words, i)
	if !verb.Found() {
		return false
	}
	if objectOpeners.Starts(words, verb.To) {
		return true
	}
	for j := verb.To; j < min(len(words), verb.To+4); j++ {
		if linkingVerbs.Starts(words, j) && KeyAt(words, j-1) != "not" {
			return false
		} else if !Telling(words[j]) {
			break
		}
	}
	return true
}

// Stands reports whether the words say that they hold beyond this once.
func Stands(words []Word) bool {
	return futureCues.In(words) || (standingCues.In(words) || grievances.In(words)) && !oneOffCues.In(words)
}

func moodOf(c Clause, asked bool) Mood {
	words := c.Words
	start := politeRequests.At(words, 0).To
	commands := start > 0 || isImperative(words, start) || words[0].Key == "no" && standingCues.In(words)
	standing := Stands(words)
	switch {
	case isReported(words) || suppositions.In(words) || len(words) > 2 && closingDoubts.At(words, len(words)-2).To == len(words) || words[len(words)-1].Key == "apparently":
		return Supposing
	case standing && (commands && (!asked || start > 0) || standingCues.Starts(words, 0) && !asked && !subjects.Starts(words, standingCues.At(words, 0).To) && KeyAt(words, 1) != "a"):
		return Instructing
	case words[0].Key == "no" && !asked && len(words) > 2 && Telling(words[1]) && !excuses.Starts(words, 1) && (manners.Starts(words, 1) || banScopes.In(words[:min(len(words), 6)])), !asked && endsWithCue(words), !asked && correctsHabit(words[start:]):
		return Instructing
	case asked || questionOpeners.Starts(words, 0) && !commands || words[0].Key == "?" || asksInChinese.In(words):
		return Asking
	case conditions.In(words[:min(len(words), 3)]):
		return Supposing
	case choices.Starts(words, 0):
		return Stating
	case commands && (c.Noted || isRuleOfThumb(words[start:])):
		return Instructing
	case commands:
		return Commanding
	case subordinators.Starts(words, 0):
		return moodAfterComma(words)
	}
	return Stating
}

// endsWithCue finds "tabs, not spaces, always".
func endsWithCue(words []Word) bool {
	last := len(words) - 1
	return last > 2 && words[last-1].Key == "," && standingCues.Starts(words, last-1) && !subjects.Starts(words, 0)
}

// correctsHabit finds "stop mocking the database" and "when you review my code, be blunt".
func correctsHabit(words []Word) bool {
	if len(words) < 4 {
		return false
	}
	if words[0].Key == "stop" || words[0].Key == "quit" {
		return !oneOffCues.In(words) && strings.HasSuffix(words[1].Key, "ing") && !particulars.In(words[1:4])
	}
	return words[0].Key == "when" && words[1].Key == "you" && Telling(words[2]) && !occasions.Starts(words, 2) && !particulars.In(words[2:4]) &&
		slices.ContainsFunc(words[3:], func(w Word) bool { return imperatives.Has(w.Key) || w.Key == "not" })
}

// isRuleOfThumb tells "Use tabs, not spaces" and "Keep answers short" from "Use a map here": nothing is pointed at.
func isRuleOfThumb(words []Word) bool {
	if oneOffCues.In(words) || pointing.In(words) {
		return false
	}
	verb := KeyAt(words, 0)
	bans := verb == "do" && KeyAt(words, 1) == "not" && len(words) > 3 && !particulars.In(words)
	return bans || manners.In(words) && ruleVerbs.Starts(words, 0) || verb == "prefer" || verb != "do" && ruleVerbs.Starts(words, 0) && preferences.In(words) || verb == "use" && (contrasts.In(words) || purposes.In(words))
}

// moodAfterComma tells the rule "Before committing, run the linter" from "When you are done, run the linter".
func moodAfterComma(words []Word) Mood {
	comma := slices.IndexFunc(words, func(w Word) bool { return w.Key == "," })
	switch {
	case comma < 0 || !opensRequest(words, comma+1):
		return Stating
	case !oneOffCues.In(words) && (strings.HasSuffix(KeyAt(words, 1), "ing") || habitualConditions.Starts(words, 0)):
		return Instructing
	}
	return Commanding
}

// isReported reports whether the clause is mostly a quotation.
func isReported(words []Word) bool {
	inside, quoted := 0, false
	for _, w := range words {
		if w.IsOneOf("\"“”«»„「」") {
			quoted = !quoted
		} else if quoted {
			inside++
		}
	}
	return inside > 5 || inside > 2 && inside*2 >= len(words)-2
}
