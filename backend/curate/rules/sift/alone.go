package sift

import (
	"strings"

	"cairn/backend/lazy"
)

var (
	// A statement that opens like this goes on from an earlier one.
	sequel = lazy.Compile(`(?i)^(?:it|its|this|that|thats|these|those|they|theyre|he` +
		`|hes|she|shes|his|her|their|which|then|because|or|same)\b`)
	pointer = lazy.Compile(`(?i)\b(?:it|them|him|her|his|there|this|these|those)\b|\b(?:at|to|on|of|in|for|with|about|from) that\b`)
	// A pointer after an article or a name may stand for that.
	antecedent = lazy.Compile(`(?i:\b(?:an?|the|my|our|every|each|some|any) )| [A-HJ-Z\d` + "`" + `]| I\w`)
	// These only look like pointers. A date is made absolute later, and a memory is kept with its project.
	idiom = lazy.Compile(`(?i)^(?:it(?: \w+)? (?:when|if|that|to)|there(?:['’]s| is| are| was| were| should| must)` +
		`|th(?:is|ese) (?:past|last|coming|year|month|week|weekend|morning|afternoon|evening|spring|summer|autumn|fall|winter|\w*days?))\b`)
	here = lazy.Compile(`(?i)^this (?:repo|repository|project|codebase|team|app)\b`)
)

func isSequel(text string) bool { return sequel().MatchString(text) && !here().MatchString(text) }

// leansOnContext reports whether a statement's first clause points at something that it does not name, as "I took it at the beach" does.
func leansOnContext(text string, inProject bool) bool {
	clause := joint().Split(text, 2)[0]
	at := pointer().FindStringIndex(clause)
	if at == nil || antecedent().MatchString(clause[:at[0]]) {
		return false
	}
	rest := text[at[0]:]
	return !idiom().MatchString(rest) && !here().MatchString(rest) && (!inProject || !strings.HasPrefix(rest, "this "))
}
