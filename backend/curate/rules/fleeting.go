package rules

import (
	"slices"

	"cairn/backend/curate/rules/prose"
)

var (
	// impressions say how something strikes the speaker.
	impressions = prose.NewList(`feels|feel|look|smells|tastes|appears|sucks|rocks|hurts|hurt|aches|stinks, is|are killing, does|do|did the trick|job, gives|returns|shows|does nothing`)
	verdicts    = prose.NewList(`
	useless|terrible|awful|horrible|worst|insane|crazy|ridiculous|stupid|dumb|boring|confusing|interesting|fascinating|hilarious|funny|cute|gross|perfect
	brilliant|fantastic|delicious|disgusting|nightmare|chaos|disaster|pain|joke|scam|overrated|underrated|laggy|blurry|clunky|messy|sore|rough|bad|huge
	excellent|gorgeous|lifesaver|genius|garbage|trash|rubbish|overkill|pointless|silly|strange|odd|unreadable|misaligned|squished|flaky|wonky|cut off
	dead|taken|empty|blank|missing|outdated|stale|cruel, out of`)
	// pieces are counted off within the work at hand: "case 7", "column B".
	pieces        = prose.NewList(`case|row|line|step|column|slide|page|paragraph|question|test|item|cell|option|point|verse|section|figure|exercise|epoch|attempt`)
	runs          = prose.NewList(`build|builds|query|test|tests|suite|script|request|page|import|export|job|startup|install|compile`)
	nothings      = prose.NewList(`everything|everyone|everybody|life|myself, my life|brain`)
	habitualMoods = prose.NewList(`get confused|lost|stuck|mixed, forget|confuse|mess|struggle _|up this|that|it|these, mix|mess up, do this|that`)
	similes       = prose.NewList(`_|such|just a|an`)
	definites     = prose.NewList(`the|my|our`)
	employers     = prose.NewList(`company|employer|car|bike|laptop|phone|job|school|shop|business|customers|users`)
	pairs         = prose.NewList(`both|all|either|one|some|each|any of them|those|these, the rest|others`)
)

// isFleeting reports whether a statement tells only how things strike the speaker or stand this minute.
func isFleeting(d *draft) bool {
	words := d.words
	if d.clause.Mood != prose.Stating || d.clause.Noted {
		return false
	}
	subject := prose.SubjectOf(words)
	if subject.Self {
		object := words[min(verbAt(words, subject.Rest)+1, len(words)):]
		return habitualMoods.Starts(words, verbAt(words, subject.Rest)) || pairs.In(object) && !isSpecific(words[:pairs.Find(words).From]) || nothings.At(object, 0).To == len(object) && len(object) > 0
	}
	if subject.Rest >= len(words) || verbAt(words, subject.Rest) >= len(words) || recurring.In(words) && !impressions.In(words) || obligations.In(words) {
		return false
	}
	head, predicate := words[:subject.Rest], words[subject.Rest:]
	at := verbAt(words, subject.Rest)
	copula := presentCopulas.Starts(words, at)
	switch {
	case impressions.In(words[:min(len(words), at+3)]):
		return true
	case copula && (prose.KeyAt(words, at+1) == "so" || verdicts.In(words[at:min(len(words), at+5)])):
		return !traits.In(predicate)
	case copula && isMetaphor(words, at):
		return true
	case len(head) == 1 && namesTechnology(head) && (copula || words[at].Key == "has") && !owners.In(predicate) && !slices.ContainsFunc(predicate, isValue) && !kinds.In(predicate):
		return true
	case pieces.Starts(words, 0) && (prose.IsNumber(words[1]) || len(words[1].Key) == 1):
		return true
	case runs.In(head) && prose.Stem(prose.KeyAt(words, at)) == "take":
		return !d.clause.Aside
	}
	return copula && gauges.Starts(head, len(head)-1) && !owners.In(head) && slices.ContainsFunc(predicate, prose.IsNumber)
}

// isMetaphor finds "the kitchen is a bomb site": a thing that is called something, with no name, number or role to it.
func isMetaphor(words []prose.Word, verb int) bool {
	head, predicate := words[:verb], words[verb+1:]
	called := similes.Starts(predicate, 0) && !isSpecific(predicate) && !lifeMatters.In(predicate) && !limits.In(predicate) && !ownWork.In(words)
	return called && definites.Starts(head, 0) && !prose.Kin.In(head) && !favourites.In(head) && !touchesWork(head) || prose.KeyAt(predicate, 0) == "like" && !hasNumber(predicate)
}

func touchesWork(words []prose.Word) bool { return projectParts.In(words) || employers.In(words) }

func isValue(w prose.Word) bool { return w.Is(prose.Numeric | prose.Technical) }
