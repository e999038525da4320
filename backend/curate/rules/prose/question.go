package prose

import "strings"

const maxQuestionBytes = 200

var openQuestions = NewList(`what|which|where|who|how|when|any|wo|ou|donde|que`)

// ClosingQuestion returns the question with which a text ends, if it does. Offsets are into text.
func ClosingQuestion(text string) []Word {
	if !strings.HasSuffix(text, "?") {
		return nil
	}
	words := appendWords(nil, text, max(0, len(text)-maxQuestionBytes))
	for i := len(words) - 2; i >= 0; i-- {
		if words[i].IsOneOf(".!?。:") && words[i].Text != "¿" {
			return words[i+1:]
		}
	}
	return words
}

// IsOpenQuestion reports whether a question leaves the answer to the other, and so suggests none.
func IsOpenQuestion(words []Word) bool {
	return openQuestions.Starts(words, 0) || KeyAt(words, 0) == "?" && openQuestions.Starts(words, 1)
}
