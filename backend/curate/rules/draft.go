package rules

import (
	"slices"
	"strings"
	"time"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// A draft is a clause on its way to being a candidate. The offsets of words are into text.
type draft struct {
	turn   curate.Turn
	clause prose.Clause
	text   string
	words  []prose.Word
	quotes []curate.Quote
	// troubled marks a turn that reports a fault.
	troubled bool
}

func newDraft(turn curate.Turn, index int, clause prose.Clause) *draft {
	quote := curate.Quote{Turn: index, Text: prose.Spelling(turn.Text, clause.Words)}
	return &draft{turn: turn, clause: clause, text: turn.Text, words: clause.Words, quotes: []curate.Quote{quote}}
}

// An antecedent is what a following "she" or "it" would stand for.
type antecedent struct {
	person, thing referent
}

type referent struct {
	name  string
	quote curate.Quote
}

// after returns the antecedent once a clause has been read. It is kept only while the talk stays with it.
func (a antecedent) after(text string, turn int, clause prose.Clause) antecedent {
	words := clause.Words
	if pronouns.Starts(words, 0) {
		return a
	}
	if clause.Mood == prose.Supposing {
		return antecedent{}
	}
	var next antecedent
	refer := func(from, to int) referent {
		quoted := prose.Spelling(text, words[from:to])
		return referent{quoted, curate.Quote{Turn: turn, Text: quoted}}
	}
	if kin := prose.Kin.Find(words); kin.Found() {
		from, to := kin.From, kin.To
		if prose.KeyAt(words, from-1) == "my" || prose.KeyAt(words, from-1) == "our" {
			from--
		}
		if name := naming.Skip(words, to); name < len(words) && words[name].Is(prose.Capital) && prose.Telling(words[name]) {
			if to = name + 1; name > kin.To {
				from = name
			}
		}
		if to-from > 1 || from != kin.From {
			next.person = refer(from, to)
		}
	}
	subject := prose.SubjectOf(words)
	if clause.Mood == prose.Stating && len(subject.Words) > 0 && subject.Rest <= 4 && subject.Rest < len(words) && next.person.name == "" {
		if next.thing = refer(0, subject.Rest); words[0].Is(prose.Capital) && prose.Telling(words[0]) {
			next.person = next.thing
		}
	}
	return next
}

// resolve puts the antecedent in place of a leading pronoun. It reports whether the draft then stands alone.
func (d *draft) resolve(a antecedent) bool {
	pronoun := pronouns.At(d.words, 0)
	if !pronoun.Found() {
		return true
	}
	meant := a.person
	if pronoun.Label == "thing" {
		meant = a.thing
	}
	if meant.name == "" || pronoun.Label == "vague" || len(d.words) < 3 {
		return false
	}
	rest := prose.Spelling(d.text, d.words[1:])
	if d.words[1].Text == "" {
		rest = "is " + prose.Spelling(d.text, d.words[2:])
	}
	if pronoun.Label == "owner" {
		meant.name += "'s"
	}
	d.text = meant.name + " " + rest
	d.words = prose.Words(d.text)
	d.quotes = append(d.quotes, meant.quote)
	return true
}

// dated returns the text with its relative dates made absolute, and the times that they give.
func (d *draft) dated(kind memory.Type) (text string, since, until time.Time) {
	past := looksBack(d.words)
	var out strings.Builder
	done := d.words[0].Start
	for _, date := range prose.Dates(d.words, d.turn.Time, past) {
		lead := prose.KeyAt(d.words, date.From-1)
		yearly := anniversaries.In(d.words)
		oneDay := kind == memory.Event || kind == memory.Task || past || dayLeads.Has(lead) && !recurring.In(d.words) && lead != "on"
		if yearly && date.Relative && prose.Month(d.words[date.To-1])+prose.Month(d.words[date.From]) > 0 ||
			!oneDay && prose.IsWeekday(d.words[date.From].Key) && (recurring.In(d.words) || kind != memory.Fact || lead != "on") {
			continue
		}
		switch {
		case yearly:
		case endings.Has(lead):
			until = date.End
		case since.IsZero() && (kind == memory.Event || kind != memory.Task && !date.Start.After(d.turn.Time) && (past || lead == "since")):
			since = date.Start
		}
		if date.Relative && d.words[date.From].Start >= done {
			out.WriteString(d.text[done:d.words[date.From].Start])
			out.WriteString(spellDate(d.words, date))
			done = d.words[date.To-1].End
		}
	}
	out.WriteString(d.text[done:d.words[len(d.words)-1].End])
	return out.String(), since, until
}

// spellDate words a date for its place in the sentence, and in the sentence's language.
func spellDate(words []prose.Word, date prose.Date) string {
	language := languageOf(words)
	spelling := dateWording[language]
	lead := map[string]string{"day": spelling.day, "week": spelling.week, "month": spelling.longer, "year": spelling.longer}[date.Unit]
	if before := prose.KeyAt(words, date.From-1); dayLeads.Has(before) {
		if lead = ""; date.Unit == "week" && language == "en" {
			lead = "the week of "
		}
	}
	if language == "zh" {
		return " " + date.ISO() + " " + lead
	}
	return lead + date.ISO()
}

func languageOf(words []prose.Word) string {
	if slices.ContainsFunc(words, func(w prose.Word) bool { return w.Is(prose.Unspaced) }) {
		return "zh"
	}
	if match := languageMarks.Find(words); match.Found() {
		return match.Label
	}
	return "en"
}

// looksBack reports whether a clause is about the past.
func looksBack(words []prose.Word) bool {
	if pastMarks.In(words) {
		return true
	}
	verb := verbAt(words, prose.SubjectOf(words).Rest)
	key := prose.KeyAt(words, verb)
	return prose.IsPast(key) && !forwardPasts.Has(key) && !presentCopulas.Starts(words, verb-1)
}

// verbAt returns the index of the main verb of a predicate, past adverbs and the "do" and "have" that help it.
func verbAt(words []prose.Word, at int) int {
	for {
		at = prose.Adverbs.Skip(words, at)
		key := prose.KeyAt(words, at)
		next := prose.KeyAt(words, prose.Adverbs.Skip(words, at+1))
		helps := (key == "have" || key == "has" || key == "had") && (prose.IsPast(next) || next == "been") && next != "got"
		if !helps && key != "not" && (key != "do" && key != "does" || next != "not") {
			return at
		}
		at++
	}
}
