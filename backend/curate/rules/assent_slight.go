package rules

import (
	"slices"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// dayMatters are over within the day, and so is whatever is chosen for them.
var dayMatters = prose.NewList(`
	tonight|today|breakfast|brunch|lunch|dinner|supper|snack|dessert|takeaway|takeout, this morning|afternoon|evening, in the mood, to watch|eat|cook|wear|write|say`)

var seekings = prose.NewList(`need|needs|want|ideas|options|suggest|recommend|pick|choose|help`)

// settlesLittle reports whether a choice is for the day only, or answers a detail that the assistant raised in passing.
func (e *extraction) settlesLittle(index int, chosen, reply []prose.Word) bool {
	if index < 2 || e.passage.Turns[index-2].Role != memory.User {
		return false
	}
	request := prose.Words(memory.Head(e.passage.Turns[index-2].Text, 400))
	if !e.scene.atWork && dayMatters.In(request) && !recurring.In(request) && !routines.In(request) {
		return true
	}
	sought := slices.ContainsFunc(e.checker.Clauses(index-2), func(c prose.Clause) bool { return c.Mood == prose.Asking || seekings.In(c.Words) })
	offer := prose.Words(memory.Head(e.passage.Turns[index-1].Text, maxOfferBytes))
	weighty := kinds.In(chosen) || hasName(chosen) || recurring.In(chosen) || commitments.In(reply) || recommendations.In(offer)
	return !sought && !weighty && len(prose.ClosingQuestion(e.passage.Turns[index-1].Text)) > 0
}
