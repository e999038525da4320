package rules

import (
	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

const maxAnswerWords = 10

// enquiries ask for something lasting, so that a bare answer is worth keeping beside them.
var enquiries = prose.NewList(`
	donde vives|trabajas, wo wohnst|arbeitest du, ou habitez-vous|habites-tu
	where are you _|based|resident|located|from ?, where do you live|work|host|deploy|study, where is it hosted|deployed
	do you _|usually|normally|currently take|use|have|own|drive|play|target|run|teach|study|speak|like|enjoy|do|eat|hold|support|grow|keep|wear|read _|now|there ?
	do you _|usually|currently earn|charge|pay|weigh|spend|make|sell|ride|shoot _|now ?, do you brew|commute|travel|deploy _|it ?
	are you on|using|running|taking|studying ?, how large|big is the|your team|class|garden|flat|house|tank|company
	is your|the stack|job|role|budget|setup|level|timezone|breed, how old are you|they, how old is he|she|your, which|what car|phone|model|boiler|bike|breed|device|theme|framework|version|system is it`)

var vagueQuestions = prose.NewList(`plans|one|ones|luck|better|more|others|part|preference|preferences|progress|update|updates|day|date|size|colour|color`)

// possessionChecks are answered with a yes and a name.
var possessionChecks = prose.NewList(`do you have|use|own a|an`)

var evasions = prose.NewList(`no|not|nothing|none|idk|dunno|whatever|anything|depends|why|sure|yes|yeah|stuff|things|lots|usual`)

// isElliptical finds "Any allergies?" and "Which terminal?".
func isElliptical(question []prose.Word) bool {
	return len(question) == 3 && (question[0].Key == "any" || question[0].Key == "which") && prose.Telling(question[1]) &&
		!workpieces.In(question) && !scraps.In(question) && !remarks.In(question) && !vagueQuestions.In(question)
}

// readAnswer keeps a reply such as "Portugal" together with the question that gives it a meaning.
func (e *extraction) readAnswer(index int, question []prose.Word, clause prose.Clause) bool {
	words := clause.Words
	named := possessionChecks.Starts(question, 0) && len(question) < 7 && isSpecific(words) && words[0].Start > 0
	if !named && (!prose.IsOpenQuestion(question) || !enquiries.In(question) && !isElliptical(question)) || clause.Mood != prose.Stating || len(words) > maxAnswerWords ||
		countTelling(words) == 0 || evasions.Starts(words, 0) || impressions.In(words) || moods.In(words) || firstPerson.In(words) || passing.In(words) || faults.In(words) || scraps.In(words) {
		return false
	}
	turns := e.passage.Turns
	quotes := []curate.Quote{
		{Turn: index - 1, Text: prose.Spelling(turns[index-1].Text, question)},
		{Turn: index, Text: prose.Spelling(turns[index].Text, words)},
	}
	if named {
		quotes[1].Text = turns[index].Text[:words[len(words)-1].End]
	}
	text := quotes[0].Text + " " + quotes[1].Text
	return e.keep(curate.Candidate{Text: text, Type: memory.Fact, Confidence: likely, Importance: importance(words, memory.Fact), Quotes: quotes}, turns[index])
}
