package recall

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall/period"
)

const (
	// asideWeight is that of a word such as "use", or that names a speaker or a date: few people say their own name, or today's date.
	asideWeight = 0.15
)

// A Question is what a query's text says about where its answer is.
type Question struct {
	// Gist is the text to embed. It lacks the names of speakers, which would match every greeting.
	Gist  string
	Terms []index.Term

	// text is the query, or the asker's own part of a long one.
	text     string
	speakers []string
	// role is whose words are wanted, where speakers have no names: the user's for "I", the assistant's for "you".
	role                 memory.Role
	nameTerms, dateTerms []index.Term
	period               *period.Period
	// asks says that it seeks an answer, as keywords do not: they seek the text that holds them.
	asks, asksWhen, asksLatest, asksPresent bool
	// broad says that it has no subject beyond a name or a date, as in "what did we do yesterday?".
	broad     bool
	aboutSelf bool
	intent    intent
}

var (
	askingWords = wordSet(`what which who whom whose when where why how is are was were do does did can could should would will has have had`)
	latestWords = wordSet(`now current currently latest newest still nowadays anymore recent recently`)
	ownWords    = wordSet(`i my we our user`)
	pastWords   = wordSet(`did was were had used before originally first previously`)
	whenWords   = wordSet(`year month day date week long`)
	broadWords  = wordSet(`tell know known remember recall say said talk talked discuss discussed happen happened work worked working
		done going new anything everything something summary summarise summarize overview describe explain give general main myself user`)
	selfWords  = wordSet(`me myself user`)
	weakWords  = wordSet(`use used using get got make made need want like help kind type sort thing things`)
	aheadWords = wordSet(`should shall will can could`)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Understand reads a query that is to be put to these Blocks. Dates in it are counted from now.
func Understand(text string, blocks []*Block, now time.Time, without Set) Question {
	var pasted string
	if len(text) > ownBytes {
		text, pasted = ownLines(text), text
	}
	q := Question{Gist: text, text: text, Terms: index.Terms(text)}
	words := index.Words(text)
	if len(words) == 0 {
		q.Terms = index.Terms(pasted)
		return q
	}
	q.asks = asks(text) || askingWords[words[0]] && len(words) > 2
	q.intent = intentOf(text, q.asks)
	if !without.Has(Speaker) {
		q.findSpeakers(blocks)
		q.role = roleIn(words)
	}
	if !without.Has(Dates) {
		q.findTimes(text, words, now)
	}
	q.broad = true
	for i, term := range q.Terms {
		switch {
		case hasTerm(q.nameTerms, term) || hasTerm(q.dateTerms, term):
			q.Terms[i].Weight *= asideWeight
		case weakWords[term.Word] && len(words) > 2:
			q.Terms[i].Weight *= asideWeight
			q.broad = false
		case !broadWords[term.Word] && !index.IsCommon(term.Word):
			q.broad = false
		}
	}
	q.aboutSelf = slices.Contains(words, "about") && slices.ContainsFunc(words, func(word string) bool { return selfWords[word] })
	q.Terms = withPasted(q.Terms, pasted)
	return q
}

func hasTerm(terms []index.Term, term index.Term) bool {
	return slices.ContainsFunc(terms, func(known index.Term) bool { return known.Stem == term.Stem })
}

func asks(text string) bool { return strings.Contains(text, "?") || strings.Contains(text, "？") }

func roleIn(words []string) memory.Role {
	switch {
	case slices.Contains(words, "you") && !slices.Contains(words, "know") && !slices.Contains(words, "remember"):
		return memory.Assistant
	case slices.ContainsFunc(words, func(word string) bool { return ownWords[word] }):
		return memory.User
	default:
		return ""
	}
}

func (q *Question) findTimes(text string, words []string, now time.Time) {
	// "What should I cook tonight?" is not about what was said today.
	ahead := slices.ContainsFunc(words, func(word string) bool { return aheadWords[word] })
	if named, ok := period.Find(text, now); ok && (!ahead || named.Distance(now) != 0) {
		q.period, q.dateTerms = &named, index.Terms(text[named.Start:named.End])
	}
	opening := words[:min(len(words), 3)]
	q.asksWhen = words[0] == "when" || q.asks && slices.ContainsFunc(opening, func(word string) bool { return whenWords[word] })
	q.asksPresent = q.asks && q.period == nil && !slices.ContainsFunc(words, func(word string) bool { return pastWords[word] })
	q.asksLatest = q.period == nil && slices.ContainsFunc(words, func(word string) bool { return latestWords[word] })
}

func (q *Question) findSpeakers(blocks []*Block) {
	var kept []string
	// Someone who writes capitals at all gives a name one, so "rose" is no speaker then.
	careless := !strings.ContainsFunc(q.Gist, unicode.IsUpper)
	for field := range strings.FieldsSeq(q.Gist) {
		words := index.Words(field)
		first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(field, unicode.IsPunct))
		before := len(q.speakers)
		if (len(words) == 1 || len(words) == 2 && words[1] == "s") && !index.IsCommon(words[0]) && (careless || !unicode.IsLower(first)) {
			for _, block := range blocks {
				q.speakers = append(q.speakers, block.Index.Speakers(words[0], block.Client)...)
			}
		}
		if len(q.speakers) > before {
			q.nameTerms = append(q.nameTerms, index.Terms(words[0])...)
		} else {
			kept = append(kept, field)
		}
	}
	if len(q.nameTerms) > 0 && len(q.nameTerms) < len(q.Terms) {
		q.Gist = strings.Join(kept, " ")
	}
}

var timeTerms = index.Terms(`yesterday today tomorrow tonight ago last next recently since weekend week month year
	monday tuesday wednesday thursday friday saturday sunday january february march april june july
	august september october november december`)

// tellsTime reports whether a passage says when something happened.
func tellsTime(r *index.Reader, slot index.Slot) bool {
	return slices.ContainsFunc(timeTerms, func(term index.Term) bool { return r.Has(slot, term) })
}
