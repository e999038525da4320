package sift

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cairn/backend/curate"
	"cairn/backend/lazy"
)

const (
	maxSaidBytes = 300
	// maxPerTurn bounds the work on a pasted book.
	maxPerTurn = 2000
	auxiliary  = `(?:is|are|am|was|were|do|does|did|can|could|would|should|shall|will)`
	querying   = `(?:what|how|why|when|where|which|who)`
)

var (
	// These only cut and trim. Whether what is left lasts is the classifier's to say.
	filler = lazy.Compile(`(?i)^(?:(?:(?:ok|okay|oh|ah|yes|yeah|yep|hi|hey|hello|thanks` +
		`|also|and|but|so|well|actually|anyway|btw|fyi|please` +
		`|by the way|for the record|for context|(?:remember|note|keep in mind) that)\b[\s,:!-]+)` +
		`|(?:no|nope|sorry|right|note|remember)[,:!]+\s*)+`)
	trailer  = lazy.Compile(`(?i)(?:[\s,]+(?:btw|by the way|lol|haha|please|thanks|though))*[\s.!。！,，]*$`)
	reminder = lazy.Compile(`(?i)^(?:\w+,? )?(?:remember|note|keep in mind)(?: that|:)`)
	decision = lazy.Compile(`(?i)^(?:always|never|from now on|we (?:always|never|only|use|chose|decided)` +
		`|i(?:.?m allergic| live| prefer))\b`)
	joint  = lazy.Compile(`[,;]\s+|\s+[-–—]\s+|[，；]|\s+(?:and|so|but)\s+`)
	asking = lazy.Compile(`(?i)^(?:(?:so|and|but) )?(?:` + querying + `s?|` + auxiliary + `|any)\b|^¿|吗|什么|怎么|哪`)
	// People often leave out the question mark, and the order of the words then shows a question.
	inverted = lazy.Compile(`(?i)^(?:` + querying + `(?:['’]?s| to| if| else| ` + auxiliary + `)|how (?:much|many|long|often)|does` +
		`|` + auxiliary + ` (?:i|you|we|there|they|he|she|anyone)|(?:is|are|can|should) (?:it|my|our|this|that))\b`)
	relative = lazy.Compile(`(?i)^(?:which|who)\b`)
	tag      = lazy.Compile(`(?i)^(?:right|no|yes|correct|ok|or|\w+n['’]?t \w+)\b`)
	// A clause cannot be cut loose from a condition, a report or a retraction.
	binding    = lazy.Compile(`(?i)\b(?:if|unless|except|suppose|imagine|said|says|wrote|claims?|kidding|joking|jk)\b`)
	retraction = lazy.Compile(`(?i)\b(?:just kidding|only joking|jk|scratch that|never ?mind)\b`)
	person     = lazy.Compile(`(?i:\b(?:my|our) (?:(sister|mum|mom|mother|wife|daughter|girlfriend|aunt|niece|grandma|grandmother)` +
		`|(brother|dad|father|husband|son|boyfriend|uncle|nephew|grandad|grandfather)|partner|friend|boss|dog|puppy|cat))(?: \p{Lu}\p{Ll}+)?\b`)
	pronoun = lazy.Compile(`(?i)^(s?)he(['’]?s)? `)
	// An open question has an answer that means something beside it, which "yes" to an offer has not.
	openQuestion = lazy.Compile(`(?i)^(?:and )?(?:what|which|where|who|when|how|any)\b[^:;]{3,80}\?$`)
	bare         = lazy.Compile(`^\S{1,40}(?: \S{1,40}){0,4}$`)
	answerLead   = lazy.Compile(`(?i)^(?:it['’]?s|it is|s?he['’]?s|s?he is) `)
)

// A listener reads a user's turns in order, and keeps what a later one may refer to.
type listener struct {
	// people are those whom the user has named, as in "my sister Jo".
	people []curate.Quote
}

// drafts returns the statements among a user's own sentences.
func (l *listener) drafts(turn int, own, context []string) (drafts []Draft) {
	for i, sentence := range own[:min(len(own), maxPerTurn)] {
		if len(sentence) > maxSaidBytes || retraction().MatchString(strings.Join(own[i:min(i+2, len(own))], " ")) {
			continue
		}
		stated := statedPart(sentence)
		d, ok := l.draft(turn, stated, context)
		if clauses := joint().Split(stated, -1); len(clauses) > 1 && !binding().MatchString(stated) {
			for _, clause := range clauses {
				if part, ok := l.draft(turn, clause, slices.Concat(context, []string{"a clause"})); ok && standsApart(part.Text) {
					d.Parts = append(d.Parts, part)
				}
			}
		}
		if d.Asked = reminder().MatchString(sentence); ok {
			drafts = append(drafts, d)
		} else {
			drafts = append(drafts, d.Parts...)
		}
		for _, named := range person().FindAllString(sentence, 2) {
			l.people = append(l.people, curate.Quote{Turn: turn, Text: named})
		}
	}
	return drafts
}

// standsApart reports whether a clause is long enough to say something, and was not cut within brackets.
func standsApart(clause string) bool {
	return len(clause) > 11 && strings.Count(clause, "(") == strings.Count(clause, ")")
}

// draft puts a person in the place of "he" or "she", if the user has lately named one who fits, and nobody else.
func (l *listener) draft(turn int, text string, context []string) (Draft, bool) {
	const lately = 4
	l.people = slices.DeleteFunc(l.people, func(q curate.Quote) bool { return q.Turn < turn-lately })
	said := pronoun().FindStringSubmatch(text)
	if said == nil || len(l.people) != 1 {
		return saidDraft(text, context)
	}
	meant, verb := person().FindStringSubmatch(l.people[0].Text), " "
	if she := said[1] != ""; she && meant[2] != "" || !she && meant[1] != "" {
		return Draft{}, false
	}
	if said[2] != "" {
		verb = "'s "
	}
	d, ok := saidDraft(meant[0]+verb+text[len(said[0]):], context)
	d.Quotes, d.Subject = []string{text}, l.people[0]
	return d, ok
}

// answerDraft keeps a bare answer with its question: "Where do you live? Portugal".
func answerDraft(reply curate.Quote, own, context []string) []Draft {
	text := strings.TrimSpace(reply.Text)
	asked := Sentences(text[strings.LastIndexByte(text, '\n')+1:])
	if len(asked) == 0 || len(own) == 0 || !openQuestion().MatchString(asked[len(asked)-1]) || endsIn(own[0], "?") {
		return nil
	}
	answer, _, _ := strings.Cut(answerLead().ReplaceAllString(filler().ReplaceAllString(own[0], ""), ""), ", ")
	answer = trailer().ReplaceAllString(answer, "")
	if !bare().MatchString(answer) || self().MatchString(answer) || retraction().MatchString(strings.Join(own, " ")) {
		return nil
	}
	reply.Text = asked[len(asked)-1]
	return []Draft{{
		Text: reply.Text + " " + answer, Subject: reply, Quotes: []string{answer},
		Features: AnswerFeatures(reply.Text, answer, context...),
	}}
}

// AnswerFeatures keeps the words of a question apart from those of statements.
func AnswerFeatures(question, answer string, context ...string) Features {
	return slices.Concat(FeaturesOf(question, "an answer").apart(), FeaturesOf(answer, context...))
}

// statedPart is a sentence up to the clause that asks something.
func statedPart(sentence string) string {
	sentence = filler().ReplaceAllString(sentence, "")
	marked := endsIn(sentence, "?？")
	for _, at := range joint().FindAllStringIndex(sentence, -1) {
		stated, rest := sentence[:at[0]], sentence[at[1]:]
		// With no mark, "and does night shifts" or ", which is why" goes on with the statement.
		unmarked := strings.ContainsAny(sentence[at[0]:at[1]], ",;-–—") && inverted().MatchString(rest) && !relative().MatchString(rest)
		if (unmarked || marked && asking().MatchString(rest)) && !asking().MatchString(stated) {
			return stated
		}
	}
	if !marked {
		return sentence
	}
	// A few words after a comma can be a question too: "I am vegan, dinner ideas?"
	if stated, rest, cut := strings.Cut(sentence, ", "); cut && !asking().MatchString(stated) && !tag().MatchString(rest) {
		return stated
	}
	return ""
}

func saidDraft(text string, context []string) (Draft, bool) {
	text = trailer().ReplaceAllString(filler().ReplaceAllString(text, ""), "")
	unspaced := len(text) > 2*utf8.RuneCountInString(text) && len(text) >= 12
	if !strings.Contains(text, " ") && !unspaced || endsIn(text, ":?") || isSequel(text) {
		return Draft{}, false
	}
	// A colon brings the answer: "How to deploy: run make ship".
	if inverted().MatchString(text) && !strings.Contains(text, ": ") {
		return Draft{}, false
	}
	return Statement(text, context...), true
}

// Statement returns the draft of something that a user has said.
func Statement(text string, context ...string) Draft {
	decides := decision().MatchString(text)
	if decides {
		// Amid work, nearly all else is about the task in hand. A rule or a choice is as likely to last there as anywhere.
		context = slices.DeleteFunc(slices.Clone(context), func(fact string) bool { return fact == amidWork })
	}
	return Draft{
		Text: text, Quotes: []string{text}, AmidWork: slices.Contains(context, amidWork),
		Chatting: !decides && !Changes(text) && !slices.Contains(context, inProject),
		Leans:    leansOnContext(text, slices.Contains(context, inProject)),
		Features: FeaturesOf(text, context...),
	}
}
