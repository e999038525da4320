package sift

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxSaidBytes = 300
	// maxPerTurn bounds the work on a pasted book.
	maxPerTurn = 2000
)

var (
	// These only cut and trim. Whether what is left lasts is the classifier's to say.
	filler = regexp.MustCompile(`(?i)^(?:(?:(?:ok|okay|oh|ah|yes|yeah|yep|hi|hey|hello|thanks|also|and|but|so|well|actually|anyway|btw|fyi|please` +
		`|by the way|for the record|for context|(?:remember|note|keep in mind) that)\b[\s,:!-]+)|(?:no|nope|sorry|right|note|remember)[,:!]+\s*)+`)
	trailer  = regexp.MustCompile(`(?i)(?:[\s,]+(?:btw|by the way|lol|haha|please|thanks|though))*[\s.!。！,，]*$`)
	reminder = regexp.MustCompile(`(?i)^(?:\w+,? )?(?:remember|note|keep in mind)(?: that|:)`)
	ruling   = regexp.MustCompile(`(?i)^(?:always|never|from now on|we (?:always|never|only|use|chose|decided)|i(?:.?m allergic| live| prefer))\b`)
	joint    = regexp.MustCompile(`[,;]\s+|\s+[-–—]\s+|[，；]|\s+(?:and|so|but)\s+`)
	asking   = regexp.MustCompile(`(?i)^(?:(?:so|and|but) )?(?:what|whats|how|why|when|where|which|who|can|could|would|should|shall|will|is|are|do|does|did|any)\b|^¿|吗|什么|怎么`)
	pointer  = regexp.MustCompile(`(?i)^(?:it|its|this|that|thats|these|those|they|theyre|he|hes|she|shes|his|her|their|which|then|because|or|same)\b`)
	here     = regexp.MustCompile(`(?i)^this (?:repo|repository|project|codebase|team|app)\b`)
	// A clause cannot be cut loose from a condition, a report or a retraction.
	binding    = regexp.MustCompile(`(?i)\b(?:if|unless|except|suppose|imagine|said|says|wrote|claims?|kidding|joking|jk)\b`)
	retraction = regexp.MustCompile(`(?i)\b(?:just kidding|only joking|jk|scratch that|never ?mind)\b`)
	person     = regexp.MustCompile(`(?i:\b(?:my|our) (?:sister|brother|mum|mom|mother|dad|father|wife|husband|partner|son|daughter|friend|boss|dog|cat))(?: \p{Lu}\p{Ll}+)?\b`)
	pronoun    = regexp.MustCompile(`(?i)^s?he `)
)

// saidDrafts returns the statements among a user's own sentences.
func saidDrafts(own, context []string) (drafts []Draft) {
	for i, sentence := range own[:min(len(own), maxPerTurn)] {
		if len(sentence) > maxSaidBytes || retraction.MatchString(strings.Join(own[i:min(i+2, len(own))], " ")) {
			continue
		}
		stated := statedPart(sentence)
		d, ok := saidDraft(stated, context)
		if i > 0 && pronoun.MatchString(stated) {
			if meant := person.FindAllString(own[i-1], 2); len(meant) == 1 {
				d, ok = saidDraft(pronoun.ReplaceAllLiteralString(stated, meant[0]+" "), context)
				d.Quotes, stated = []string{meant[0], stated}, ""
			}
		}
		if clauses := joint.Split(stated, -1); len(clauses) > 1 && !binding.MatchString(stated) {
			for _, clause := range clauses {
				if part, ok := saidDraft(clause, slices.Concat(context, []string{"a clause"})); ok && len(part.Text) > 11 {
					d.Parts = append(d.Parts, part)
				}
			}
		}
		if d.Asked = reminder.MatchString(sentence); ok {
			drafts = append(drafts, d)
		} else {
			drafts = append(drafts, d.Parts...)
		}
	}
	return drafts
}

// statedPart is a sentence up to the clause that asks something.
func statedPart(sentence string) string {
	sentence = filler.ReplaceAllString(sentence, "")
	if !endsIn(sentence, "?？") {
		return sentence
	}
	for _, at := range joint.FindAllStringIndex(sentence, -1) {
		if asking.MatchString(sentence[at[1]:]) && !asking.MatchString(sentence[:at[0]]) {
			return sentence[:at[0]]
		}
	}
	return ""
}

func saidDraft(text string, context []string) (Draft, bool) {
	text = trailer.ReplaceAllString(filler.ReplaceAllString(text, ""), "")
	unspaced := len(text) > 2*utf8.RuneCountInString(text) && len(text) >= 12
	if !strings.Contains(text, " ") && !unspaced || endsIn(text, ":?") || pointer.MatchString(text) && !here.MatchString(text) {
		return Draft{}, false
	}
	if ruling.MatchString(text) {
		// Amid work, nearly all else is about the task in hand. A rule or a choice is as likely to last there as anywhere.
		context = slices.DeleteFunc(slices.Clone(context), func(fact string) bool { return fact == amidWork })
	}
	return Draft{Text: text, Whole: text, Quotes: []string{text}, Features: FeaturesOf(text, context...)}, true
}
