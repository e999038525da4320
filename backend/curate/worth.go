package curate

import (
	"slices"
	"strings"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

var pleasantries = prose.NewList(`
	ok|okay|k|yes|yeah|yep|no|nope|thanks|thank|thx|ty|hi|hello|hey|bye|great|good|nice|cool|perfect|awesome|fine|sure|lol|haha|much|lot
	works|worked|working|looks|sounds|got|makes|sense|morning|night|done|wow|helpful|helps|cheers|lgtm|right|see|sorry|again|well
	danke|vielen|dank|gut|super|hallo|merci|beaucoup|bonjour|gracias|muchas|hola|vale|谢|好|你|嗯`)

// Worth reports whether a turn could establish anything lasting. It errs towards yes, in any language, and says
// no to an assistant's turns, pleasantries, bare commands and questions, code and logs.
func Worth(passage Passage, turn int) bool {
	if turn < 0 || turn >= len(passage.Turns) || passage.Turns[turn].Role != memory.User {
		return false
	}
	text := passage.Turns[turn].Text
	for clause := range prose.Clauses(text) {
		if clause.Holds() && slices.ContainsFunc(clause.Words, func(w prose.Word) bool { return prose.Telling(w) && !pleasantries.Has(w.Key) }) {
			return true
		}
	}
	return turn > 0 && accepts(passage, turn) && proposes(passage.Turns[turn-1].Text, text)
}

// accepts reports whether a turn is the user's assent to the assistant's turn before it.
func accepts(passage Passage, turn int) bool {
	if turn <= 0 || turn >= len(passage.Turns) || passage.Turns[turn].Role != memory.User || passage.Turns[turn-1].Role != memory.Assistant {
		return false
	}
	reply := prose.Words(memory.Head(passage.Turns[turn].Text, 200))
	return prose.Assents(reply) || len(prose.Echo(passage.Turns[turn-1].Text, reply)) > 0
}

// proposes tells an assent from a thank-you: something was asked or suggested, or the reply makes a choice.
func proposes(offer, reply string) bool {
	if strings.ContainsAny(offer[max(0, len(offer)-400):], "?？") {
		return true
	}
	words := prose.Words(memory.Head(reply, 200))
	return prose.Ordinal(words) != 0 || commitments.In(words)
}

var commitments = prose.NewList(`
	let's, go with|for|ahead, do that|it, agreed|deal|approved, sounds good|great, works for me, that works
	good call|idea|plan, we'll|i'll, machen wir, 就`)
