package rules

import (
	"strings"

	"cairn/backend/curate/rules/prose"
)

// fragmentConfidence appraises a clause without a subject, such as "bad knee, no running" or "two kids, 4 and 7".
func fragmentConfidence(d *draft, words []prose.Word) float64 {
	opening := words[:min(len(words), 4)]
	if isPursuit(d, words) || clipped.Starts(words, 0) && tastes.In(words) || lifeStages.Starts(words, 0) ||
		vitals.In(opening) && len(words) < 6 && !prose.Auxiliaries.In(words) {
		return likely
	}
	subject := prose.SubjectOf(words)
	sentence := subject.Rest > 0 && subject.Rest < len(opening) && !d.answering
	remark := moods.In(opening) && !introductions.In(words) || remarks.In(opening) || pointsAway.Starts(words, 0) || errands.Starts(words, 0) ||
		standingRules.Starts(words, 0) && hasNumber(words) && len(words) < 6
	if sentence || remark || d.troubled {
		return 0
	}
	counted := prose.IsNumber(words[0]) && prose.Kin.Starts(words, 1) || hasNumber(opening) && (d.replying && rates.In(words) || doses.In(words)) && len(words) > 3
	if counted || countTelling(words) > 1 && (introducesSelf(words) || vitals.In(words) || answersAboutLife(d, words)) {
		return likely
	}
	return 0
}

// isPursuit finds "training for a marathon" and "seeing the surgeon on 9 June".
func isPursuit(d *draft, words []prose.Word) bool {
	dated := d.isDated() && !passing.In(words)
	return strings.HasSuffix(words[0].Key, "ing") && (dated || pursuits.Starts(words, 0)) && !d.troubled && prose.SubjectOf(words).Rest > 2 &&
		(describesSelf(words, dated) || dated && countTelling(words) > 3 && !workpieces.In(words))
}

// answersAboutLife reports whether the words reply to a question about the user with something that lasts.
func answersAboutLife(d *draft, words []prose.Word) bool {
	opening := words[:min(len(words), 4)]
	lists := d.listing && !vagueAmounts.Starts(words, 0) && !workpieces.In(words) && !supplies.In(words) && !prose.Negated(words)
	return lists || d.answering && (longAgo.In(words) || lifeMatters.In(opening) || traits.In(opening) || prose.Kin.In(opening) || recurring.In(words))
}
