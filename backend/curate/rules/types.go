package rules

import (
	"time"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// maxStatementBytes is as much of a long memory as is read for its type, graph and meaning.
const maxStatementBytes = 4 << 10

// TypeOf returns the type of any memory's text. It is Fact where nothing shows another.
func TypeOf(text string) memory.Type {
	words := prose.Words(memory.Head(text, 600))
	_, words = cutSpeaker(words)
	if len(words) == 0 {
		return memory.Fact
	}
	if errands.Starts(words, 0) && !recurring.In(words) {
		return memory.Task
	}
	for clause := range prose.Clauses(memory.Head(text, 600)) {
		if (clause.Mood == prose.Instructing || clause.Mood == prose.Commanding) && !clause.Noted && !isChoice(words) {
			return instructionType(words)
		}
		break
	}
	return typeOf(words)
}

func typeOf(words []prose.Word) memory.Type {
	subject := prose.SubjectOf(words[sceneSetting(words):])
	switch {
	case isChoice(words):
		return memory.Decision
	case isErrand(words):
		return memory.Task
	case feelings.In(words) || favourites.In(words):
		return memory.Preference
	case happens(words):
		return memory.Event
	case obligations.In(words) && !subject.Self, standingRules.In(words) && !singularSelf.Starts(words, 0), howTos.Starts(words, 0):
		return memory.Procedure
	case !subject.Self && len(graphOf("", words).Relations) > 0:
		return memory.Relation
	}
	return memory.Fact
}

func instructionType(words []prose.Word) memory.Type {
	if answerStyle.In(words) && !workpieces.In(words) {
		return memory.Preference
	}
	return memory.Procedure
}

// happens reports whether a statement tells of one occasion. A move or a new job is a fact
// instead: it says how things stand, and the next one takes its place.
func happens(words []prose.Word) bool {
	if prose.Attributes.In(words) || transitions.In(words) || anniversaries.In(words) || recurring.In(words) {
		return false
	}
	if looksBack(words[sceneSetting(words):]) {
		return true
	}
	anyDay := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	return occasions.In(words) && len(prose.Dates(words, anyDay, false)) > 0
}

// cutSpeaker splits "Ana: I live in Graz" into the name and what was said.
func cutSpeaker(words []prose.Word) (speaker string, said []prose.Word) {
	for i := range min(len(words), 4) {
		if words[i].Key == ":" && i > 0 && firstPerson.In(words[i:]) && !labels.Has(words[0].Key) {
			return speaker, words[i+1:]
		}
		if !words[i].Is(prose.Capital) {
			break
		}
		speaker += words[i].Key
	}
	return "", words
}
