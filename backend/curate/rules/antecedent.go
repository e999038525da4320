package rules

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
)

var (
	genders = prose.NewList(`
	male = he|his|him|husband|boyfriend|father|dad|brother|son|uncle|nephew|grandpa|grandfather|grandson|stepson
	female = she|her|wife|girlfriend|mother|mom|mum|sister|daughter|aunt|niece|grandma|grandmother|granddaughter|stepdaughter`)
	thirdPersons = prose.NewList(`his|him|her`)
)

// An antecedent is what a following "she" or "it" would stand for.
type antecedent struct {
	person, thing referent
	// kin marks a person who is surely one, unlike a subject with a capital.
	kin bool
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
	if kin := prose.Kin.Find(words); kin.Found() && !thirdPersons.Starts(words, kin.From-1) {
		from, to := kin.From, kin.To
		if possessors.Starts(words, from-1) {
			from--
		}
		if name := naming.Skip(words, to); name < len(words) && words[name].Is(prose.Capital) && prose.Telling(words[name]) {
			if to = name + 1; name > kin.To {
				from = name
			}
		}
		next.person, next.kin = refer(from, to), true
	}
	subject := prose.SubjectOf(words)
	if clause.Mood == prose.Stating && len(subject.Words) > 0 && subject.Rest <= 4 && prose.IsVerb(words, subject.Rest) && next.person.name == "" {
		if next.thing = refer(0, subject.Rest); (words[0].Is(prose.Capital) || subject.Rest == 1) && prose.Telling(words[0]) {
			next.person = next.thing
		}
	}
	if child := children.Find(words); child.Found() && child.From > 1 && words[child.From-2].Key == "my" && next.person.name == "" {
		next.person, next.kin = refer(child.From-2, child.To), true
	} else if title := titles.Find(words); title.Found() && title.To < len(words) && words[title.To].Is(prose.Capital) && next.person.name == "" {
		next.person = refer(title.From, title.To+1)
	} else if at := contacts.Find(words); at.Found() && at.To < len(words) && prose.Telling(words[at.To]) && next.person.name == "" {
		next.person = refer(at.To, at.To+1)
	}
	if clause.Mood == prose.Commanding || clause.Mood == prose.Instructing {
		if from, to := objectOf(words); to > from {
			next.thing = refer(from, to)
		}
	}
	// Someone who has been named stays in mind through a turn or two about other things.
	if next.person.name == "" && a.kin && turn-a.person.quote.Turn <= 2 {
		next.person, next.kin = a.person, true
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
	if !pronoun.Found() || pronoun.Label == "foreign owner" && languageOf(d.words) == "en" || pronoun.Label == "vague" && anchored.Starts(d.words, 0) {
		return d.resolveInside(a.person)
	}
	meant := a.person
	if pronoun.Label == "thing" {
		meant = a.thing
	}
	// Which thing is meant is a guess, and only a name, a number or a rule is worth the risk.
	definite := isSpecific(d.words[1:]) || lastingVerbs.In(d.words) || recurring.In(d.words) || obligations.In(d.words) || ownWork.In(d.words) || lifeMatters.In(d.words)
	if pronoun.Label == "thing" && (d.troubled || !definite) {
		return false
	}
	// "It" does not stand for several things.
	if d.words[0].Key == "it" && strings.HasSuffix(meant.name, "s") && !strings.HasSuffix(meant.name, "ss") && !kinds.Has(prose.Fold(meant.name)) {
		return false
	}
	if meant.name == "" && pronoun.Label == "thing" && (isCorrection(d.words) || describesWork(d.words)) {
		return true
	}
	if !meant.fits(d.words[0]) || pronoun.Label == "vague" || len(d.words) < 3 {
		return false
	}
	rest := prose.Spelling(d.text, d.words[1:])
	if d.words[1].Text == "" {
		rest = "is " + prose.Spelling(d.text, d.words[2:])
	}
	d.text, d.resolved = meant.name+" "+rest, pronoun.Label != "thing" && a.kin
	switch pronoun.Label {
	case "owner":
		d.text = meant.name + "'s " + rest
	case "foreign owner":
		d.text = meant.name + ", " + d.words[0].Text + " " + rest
	}
	d.words = prose.Words(d.text)
	d.quotes = append(d.quotes, meant.quote)
	return true
}

// fits reports whether a pronoun can stand for the referent: "he" is not one's mother.
func (r referent) fits(pronoun prose.Word) bool {
	wanted, _ := genders.Label(pronoun.Key)
	gender := genders.Find(prose.Words(r.name)).Label
	return r.name != "" && (wanted == "" || gender == "" || gender == wanted)
}

// resolveInside names whom "needs his approval" means. It reports whether the draft then stands alone.
func (d *draft) resolveInside(person referent) bool {
	at := thirdPersons.Find(d.words)
	before := d.words[:at.From]
	if !at.Found() || prose.Kin.In(before) || slices.ContainsFunc(before, func(w prose.Word) bool { return w.Is(prose.Capital) && prose.Telling(w) }) {
		return true
	}
	pronoun := d.words[at.From]
	if !person.fits(pronoun) || d.clause.Mood != prose.Stating {
		return false
	}
	if pronoun.Key != "him" && at.To < len(d.words) && prose.Telling(d.words[at.To]) {
		person.name += "'s"
	}
	d.text = d.text[d.words[0].Start:pronoun.Start] + person.name + d.text[pronoun.End:d.words[len(d.words)-1].End]
	d.words, d.quotes = prose.Words(d.text), append(d.quotes, person.quote)
	return true
}
