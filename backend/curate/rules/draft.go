package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
)

// A draft is a clause on its way to being a candidate. The offsets of words are into text.
type draft struct {
	turn   curate.Turn
	clause prose.Clause
	text   string
	words  []prose.Word
	quotes []curate.Quote
	// troubled marks a turn that reports a fault, and requesting one that opens by asking for work.
	troubled, requesting bool
	// replying marks any turn but the first, answering a reply to a question about the user, and listing one
	// to a question about what they have or do.
	replying, answering, listing bool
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
		next.person = refer(from, to)
	}
	subject := prose.SubjectOf(words)
	if clause.Mood == prose.Stating && len(subject.Words) > 0 && subject.Rest <= 4 && subject.Rest < len(words) && next.person.name == "" {
		if next.thing = refer(0, subject.Rest); (words[0].Is(prose.Capital) || subject.Rest == 1) && prose.Telling(words[0]) {
			next.person = next.thing
		}
	}
	if child := children.Find(words); child.Found() && child.From > 1 && words[child.From-2].Key == "my" && next.person.name == "" {
		next.person = refer(child.From-2, child.To)
	} else if at := contacts.Find(words); at.Found() && at.To < len(words) && prose.Telling(words[at.To]) && next.person.name == "" {
		next.person = refer(at.To, at.To+1)
	}
	if clause.Mood == prose.Commanding || clause.Mood == prose.Instructing {
		if from, to := objectOf(words); to > from {
			next.thing = refer(from, to)
		}
	}
	return next
}

// objectOf finds the one thing that a command names: "the vendor folder" in "don't touch the vendor folder".
func objectOf(words []prose.Word) (from, to int) {
	from = len(words)
	for from > 0 && prose.Telling(words[from-1]) {
		from--
	}
	switch lead := prose.KeyAt(words, from-1); {
	case from == len(words):
	case (lead == "the" || lead == "my" || lead == "our") && from <= 5:
		return from - 1, len(words)
	case lead == "not" && len(words)-from > 1:
		return from + 1, len(words)
	}
	return 0, 0
}

// resolve puts the antecedent in place of a leading pronoun. It reports whether the draft then stands alone.
func (d *draft) resolve(a antecedent) bool {
	pronoun := pronouns.At(d.words, 0)
	if !pronoun.Found() || pronoun.Label == "vague" && anchored.Starts(d.words, 0) {
		return true
	}
	meant := a.person
	if pronoun.Label == "thing" {
		meant = a.thing
	}
	// "It" does not stand for several things.
	if d.words[0].Key == "it" && strings.HasSuffix(meant.name, "s") && !strings.HasSuffix(meant.name, "ss") && !kinds.Has(prose.Fold(meant.name)) {
		return false
	}
	if meant.name == "" && pronoun.Label == "thing" && (isCorrection(d.words) || describesWork(d.words)) {
		return true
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

// isCorrection finds "it's MariaDB, not MySQL", which names what it is about by what it denies.
func isCorrection(words []prose.Word) bool {
	not := slices.IndexFunc(words, func(w prose.Word) bool { return w.Key == "not" })
	return not > 2 && words[0].Key == "it" && words[1].Key == "is" && kinds.In(words[:not]) && kinds.At(words, not+1).Label == kinds.Find(words).Label
}

// isPartOfBrief reports whether an instruction is one of the details of a long request, and says nothing of the future.
func (d *draft) isPartOfBrief() bool {
	const briefBytes = 120
	return len(d.turn.Text) > briefBytes && !d.clause.Noted && !prose.Stands(d.words) && !answerStyle.In(d.words) && (d.requesting || len(d.turn.Text) > 3*briefBytes)
}

func (d *draft) isDated() bool { return len(prose.Dates(d.words, d.turn.Time, true)) > 0 }
