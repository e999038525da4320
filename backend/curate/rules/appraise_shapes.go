package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
)

// These shapes of sentence last whatever their subject is.

var (
	strictures = prose.NewList(`must never|always|not|only, should never|always, has|have to stay|remain, is|are never|always|not allowed, is|are banned|forbidden|mandatory, are never to, is|are how we, needs|need _|a|an|his|her|their approval|sign-off|signoff|review`)
	directions = prose.NewList(`you _|always|just|also|only need|have|run|build|flash|deploy|start|test|launch|release|install|can`)
	stackings  = prose.NewList(`is|are|runs|run _|still|stuck|all on, _|still runs|uses, is|are written|built in|with|on`)
	wholes     = prose.NewList(`_|the whole thing runs|is, this codebase|repo|project|app is|runs|uses`)
	sinceYouth = prose.NewList(`since i was, since birth|childhood, all my life, years, as a kid|child|teenager`)
	agreements = prose.NewList(`sla|slo|contract|lease|policy|licence|license says|requires|forbids|allows|states, midwife|nurse|optician|specialist says|said my|i`)
	schedules  = prose.NewList(`
	mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekends|weekdays, once|twice|times a|per day|week|month|year
	every _|other day|morning|evening|night|week|weekend|month|monday|tuesday|wednesday|thursday|friday|saturday|sunday`)
	definings  = prose.NewList(`means, stands for, is short for, is|are defined as, counts|count as`)
	lifeStages = prose.NewList(`first|second|third|fourth|final|last year of|at|in|student, first|second|third|final year _|cs|law|medical|phd student, mum|mom|dad|father|mother of, born and raised`)
	toolings   = prose.NewList(`with|via|using|through|for|to`)
	selfNouns  = prose.NewList(`student|dev|developer|engineer|designer|beginner|newbie|teacher|nurse|parent|mum|mom|dad|researcher|manager|founder|owner|retiree`)
)

// isStrictRule finds "emails must never show up in logs", whose words are otherwise those of a fault.
func isStrictRule(d *draft) bool {
	rule := strictures.Find(d.words)
	head := d.words[:rule.From]
	return rule.Found() && len(head) > 0 && len(head) < 6 && countTelling(d.words) > 1 && (!pointsAway.In(head) || len(head) == 1 && head[0].Key == "you" && prose.Negated(d.words)) && !features.In(head) && !d.isPartOfBrief()
}

// isHouseRule finds "standard library only in this repo".
func isHouseRule(d *draft) bool {
	return houseRules.In(d.words) && (limits.In(d.words) || obligations.In(d.words)) && countTelling(d.words) > 2 && !d.troubled && !pointsAway.Starts(d.words, 0)
}

// isHowTo finds "you build it with `just dist`", where "you" is anyone.
func isHowTo(d *draft) bool {
	words := d.words
	return directions.Starts(words, 0) && words[1].Key != "can" && toolings.In(words) && !d.troubled && !passing.In(words) &&
		(kinds.In(words) || slices.ContainsFunc(words, func(w prose.Word) bool { return w.Key == "`" }))
}

// isFixture finds "the audit is on 12 January": something set for a day that is more than a day off.
func isFixture(d *draft) bool {
	subject := prose.SubjectOf(d.words)
	if subject.Self || len(subject.Words) == 0 || !presentCopulas.Starts(d.words, subject.Rest) || scraps.In(subject.Words) || pointsAway.Starts(d.words, 0) {
		return false
	}
	return slices.ContainsFunc(prose.Dates(d.words, d.turn.Time, false), func(date prose.Date) bool {
		return date.From > subject.Rest && date.From <= subject.Rest+3 && date.Start.After(d.turn.Time.AddDate(0, 0, 1))
	})
}

// isStack finds "the server is still on PHP 7.4", even beside the fault that this explains.
func isStack(words []prose.Word) bool {
	if wholes.Starts(words, 0) && !moods.In(words) && !passing.In(words) && !symptoms.In(words) {
		return isSpecific(words[wholes.At(words, 0).To:])
	}
	on := stackings.Find(words)
	return on.Found() && on.From > 0 && on.From < 5 && !pointsAway.Starts(words, 0) && !scraps.In(words[:on.From]) && on.To < len(words) && !passing.In(words) &&
		(namesTechnology(words[on.To:on.To+1]) || on.To+1 < len(words) && words[on.To+1].Is(prose.Numeric) && strings.Contains(words[on.To+1].Key, "."))
}

// isLifeStory finds "had my gallbladder out in 2018": what the speaker dates in years is part of their life.
func isLifeStory(d *draft) bool {
	inYears := slices.ContainsFunc(prose.Dates(d.words, d.turn.Time, true), func(date prose.Date) bool { return date.Unit == "year" && !date.Relative })
	return (inYears || sinceYouth.In(d.words)) && prose.SubjectOf(d.words).Self && countTelling(d.words) > 1 && !dangles(d.words) && !workpieces.In(d.words) && !reporting.In(d.words)
}

// isRoutine finds "I see a therapist on Wednesdays", whatever its verb.
func isRoutine(d *draft) bool {
	return schedules.In(d.words) && owners.In(d.words[:1]) != prose.SubjectOf(d.words).Self && countTelling(d.words) > 2 && !dangles(d.words) && !d.troubled
}

// isDefinition finds "active means a purchase in the last 30 days".
func isDefinition(d *draft) bool {
	at := definings.Find(d.words)
	head := d.words[:at.From]
	return at.Found() && d.inProject && len(head) < 5 && countTelling(head) > 0 && !pointsAway.In(head) && countTelling(d.words[at.To:]) > 1 && !d.troubled && d.words[len(d.words)-1].Key != "right"
}

// isTerm finds "the SLA says p95 under 300 ms".
func isTerm(words []prose.Word) bool {
	return agreements.In(words[:min(len(words), 4)]) && countTelling(words) > 3
}

// introducesSelf finds "PhD student in ecology here".
func introducesSelf(words []prose.Word) bool {
	opening := words[:min(len(words), 4)]
	return introductions.In(opening) || kinds.Starts(words, 0) && prose.KeyAt(words, 1) == "here" || lifeStages.Starts(words, 0) || selfNouns.In(opening) && slices.ContainsFunc(words, func(w prose.Word) bool { return w.Key == "here" })
}
