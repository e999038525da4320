package prose

import "slices"

var (
	// nearMisses stand before a deed that was not done.
	nearMisses = NewList(`
	almost|nearly|should|could|might|would|must, tried|trying|try|want|wants|wanted|meant|hope|hoping|hoped|ought|refused|refuse|failed|forgot|about to
	considered|considering|discussed|debated|evaluated, thought|thinking|talked|talking about|of, decided against, decided|chose not to`)
	// denialsOfChange undo only a change: "never stopped" does, "never drink" does not.
	denialsOfChange = NewList(`did|have|has|had|will|am|is|are not, never`)
	fancies         = NewList(`i|we wish|dreamt|dreamed, that i|we almost|nearly, glad|happy i|we never, not going to replace|switch|move|change|drop|leave`)
	changeVerbs     = NewList(`
	move|moved|moving|switch|switched|switching|stop|stopped|stopping|quit|quitting|leave|left|leaving|sell|sold|selling|cancel|cancelled|canceled
	drop|dropped|dropping|migrate|migrated|migrating|change|changed|changing|replace|replaced|replacing|upgrade|upgraded|upgrading|remove|removed|give|gave|given`)
)

// Unrealised reports whether a statement tells of a change that did not come about: "I almost moved to York".
func Unrealised(words []Word) bool {
	if fancies.In(words) || conditions.Starts(words, 0) && slices.ContainsFunc(words, func(w Word) bool { return w.Key == "would" }) {
		return true
	}
	at := Adverbs.Skip(words, SubjectOf(words).Rest)
	for i := max(0, at-2); i <= min(at+1, len(words)-1); i++ {
		if miss := nearMisses.At(words, i); miss.Found() && (changeVerbs.Starts(words, miss.To) || IsPast(KeyAt(words, miss.To))) {
			return !slices.ContainsFunc(words[i:], func(w Word) bool { return w.Key == "but" || w.Key == "and" || w.Key == "," })
		}
		if denial := denialsOfChange.At(words, i); denial.Found() && changeVerbs.Starts(words, Adverbs.Skip(words, denial.To)) {
			return true
		}
	}
	return false
}
