package rules

import (
	"slices"
	"strings"
	"time"

	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// dated returns the text with its relative dates made absolute, and the times that they give.
func (d *draft) dated(kind memory.Type) (text string, since, until time.Time) {
	past := looksBack(d.words) || timelessPasts.Starts(d.words, 0)
	once := kind == memory.Event || kind == memory.Task || past || prospects.In(d.words)
	var out strings.Builder
	done := d.words[0].Start
	for _, date := range prose.Dates(d.words, d.turn.Time, past) {
		lead := prose.KeyAt(d.words, date.From-1)
		if d.words[date.From].Key == "hier" && languageOf(d.words) != "fr" {
			continue // In German it means "here".
		}
		// "Standup is on Monday" and "her birthday is 2 August" come round again.
		if date.Relative && namesDay(d.words[date.From:date.To]) && (anniversaries.In(d.words) || recurring.In(d.words) || !once && !fixingLeads.Has(lead) && !fixingLeads.Starts(d.words, date.From)) {
			continue
		}
		switch {
		case endings.Has(lead):
			until = date.End
		case since.IsZero() && (kind == memory.Event || kind != memory.Task && !date.Start.After(d.turn.Time) && (past || lead == "since")):
			since = date.Start
		}
		if date.Relative && d.words[date.From].Start >= done {
			from, spelling := d.spell(date)
			out.WriteString(d.text[done:max(done, d.words[from].Start)] + spelling)
			done = d.words[date.To-1].End
		}
	}
	out.WriteString(d.text[done:d.words[len(d.words)-1].End])
	return out.String(), since, until
}

func namesDay(words []prose.Word) bool {
	return slices.ContainsFunc(words, func(w prose.Word) bool { return prose.Month(w) > 0 || prose.IsWeekday(w.Key) })
}

// spell words a date for its place in the sentence, in the sentence's language. It replaces the words from the index returned.
func (d *draft) spell(date prose.Date) (from int, spelling string) {
	language, said := languageOf(d.words), d.words[date.From:date.To]
	wording := dateWording[language]
	from, spelling = date.From, date.ISO()
	lead := map[string]string{"day": wording.day, "week": wording.week, "month": wording.longer, "year": wording.longer}[date.Unit]
	switch last := said[len(said)-1]; {
	case language == "zh":
		return from, " " + spelling + " " + lead
	case prose.IsWeekday(last.Key):
		spelling = last.Text + " " + spelling
	case namesDay(said):
		spelling = prose.Spelling(d.text, said) + date.Start.Format(" 2006")
		if key := prose.KeyAt(d.words, from-1); key != "next" && key != "last" && key != "this" {
			return from, spelling
		}
		from--
	case date.Unit == "month" && language == "en":
		spelling = date.Start.Format("January 2006")
	}
	if dayLeads.Starts(d.words, from-1) {
		if lead = ""; date.Unit == "week" && language == "en" {
			lead = "the week of "
		}
	}
	return from, lead + spelling
}

func languageOf(words []prose.Word) string {
	if slices.ContainsFunc(words, func(w prose.Word) bool { return w.Is(prose.Unspaced) }) {
		return "zh"
	}
	if match := languageMarks.Find(words); match.Found() {
		return match.Label
	}
	if romanceGlue.In(words) {
		return "es"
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
		if strings.HasSuffix(key, "ly") && prose.IsPast(prose.KeyAt(words, at+1)) {
			return at + 1
		}
		next := prose.KeyAt(words, prose.Adverbs.Skip(words, at+1))
		helps := (key == "have" || key == "has" || key == "had") && (prose.IsPast(next) || next == "been") && next != "got"
		if !helps && key != "not" && (key != "do" && key != "does" || next != "not") {
			return at
		}
		at++
	}
}
