package rules

import (
	"strings"

	"cairn/backend/curate/rules/prose"
)

// lastsAbroad appraises a clause that is not in English. Its person is a better sign than its verb, which few lexicons have.
func lastsAbroad(d *draft) bool {
	words := d.words
	opening := words[:min(len(words), 4)]
	switch {
	case foreignPassing.In(words), foreignObjects.In(opening[:min(len(opening), 2)]) && !foreignStatements.In(words):
		return false
	case foreignStatements.In(words):
		return true
	case countTelling(words) < 2 || len(words) < 3:
		return false
	}
	personal := foreignSelves.In(opening) || strings.HasSuffix(words[0].Key, "mos") || prose.Kin.In(opening) || (words[0].Key == "no" || words[0].Key == "me") && strings.HasSuffix(words[1].Key, "o")
	named := words[0].Is(prose.Capital) && prose.Telling(words[0]) && d.replying && !d.clause.Continues && len(words) > 3 && !d.troubled && !strings.ContainsAny(d.text[len(d.text)-1:], ".!")
	valued := len(words) < 12 && hasNumber(words) && prose.Auxiliaries.In(words)
	return personal || named || valued || d.clause.Aside || kinds.In(words) || namesDay(words) || foreignDuties.In(words) || foreignRoutines.In(words)
}
