package rules

import (
	"slices"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
)

// A draft is a clause on its way to being a candidate. The offsets of words are into text.
type draft struct {
	turn   curate.Turn
	clause prose.Clause
	text   string
	words  []prose.Word
	quotes []curate.Quote
	// troubled marks a turn that reports a fault, and requesting one that opens by asking for work.
	troubled, requesting bool
	// debugging marks the turn after a troubled one, which mostly goes on about the fault.
	debugging bool
	// replying marks any turn but the first, answering a reply to a question about the user, and listing one
	// to a question about what they have or do.
	replying, answering, listing bool
	// resolved marks a draft whose pronoun stood for someone in the user's life.
	resolved bool
	// inProject marks talk about known work, where a thing needs no "our" to be the user's.
	inProject bool
	// inNote marks a text that was written to be kept, and not said to an assistant.
	inNote bool
}

func newDraft(turn curate.Turn, index int, clause prose.Clause) *draft {
	quote := curate.Quote{Turn: index, Text: prose.Spelling(turn.Text, clause.Words)}
	return &draft{turn: turn, clause: clause, text: turn.Text, words: clause.Words, quotes: []curate.Quote{quote}}
}

// isCorrection finds "it's MariaDB, not MySQL", which names what it is about by what it denies.
func isCorrection(words []prose.Word) bool {
	not := slices.IndexFunc(words, func(w prose.Word) bool { return w.Key == "not" })
	return not > 2 && words[0].Key == "it" && words[1].Key == "is" && kinds.In(words[:not]) && kinds.At(words, not+1).Label == kinds.Find(words).Label
}

// isPartOfBrief reports whether an instruction is one of the details of a long request, and says nothing of the future.
func (d *draft) isPartOfBrief() bool {
	const briefBytes = 120
	return len(d.turn.Text) > briefBytes && !d.clause.Noted && !prose.Stands(d.words) && !answerStyle.In(d.words) && (d.requesting || len(d.turn.Text) > 3*briefBytes)
}

func (d *draft) isDated() bool { return len(prose.Dates(d.words, d.turn.Time, true)) > 0 }
