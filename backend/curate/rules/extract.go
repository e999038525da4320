package rules

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/prose"
	"cairn/backend/memory"
)

// maxPerTurn bounds what one pasted book can add, and the work of checking it.
const maxPerTurn = 200

// An extraction is one reading of a passage.
type extraction struct {
	passage curate.Passage
	checker *curate.Checker
	found   []curate.Candidate
	seen    map[string]bool
	// last carries over from the user's turn before.
	last  antecedent
	scene scene
	// troubled is whether the user's turn before reported a fault, and note whether no assistant takes part.
	troubled, note bool
}

func (curator) Extract(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
	e := extraction{passage: passage, checker: curate.NewChecker(passage), seen: map[string]bool{}}
	e.note = !slices.ContainsFunc(passage.Turns, func(t curate.Turn) bool { return t.Role == memory.Assistant })
	e.scene.atWork = passage.Project != "" || e.note
	for i, turn := range passage.Turns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		switch {
		case turn.Role != memory.User:
		case i >= passage.New:
			e.readTurn(i)
		default:
			for _, clause := range e.checker.Clauses(i) {
				e.scene, e.last = e.scene.after(clause), e.last.after(turn.Text, i, clause)
			}
		}
	}
	return e.found, nil
}

func (e *extraction) readTurn(index int) {
	turn, before := e.passage.Turns[index], len(e.found)
	chose := e.readAssent(index)
	clauses := e.checker.Clauses(index)
	// Beside a report of a fault, most of what is said describes the fault.
	troubled := slices.ContainsFunc(clauses[:min(len(clauses), 6)], reportsFault) && len(clauses) <= 6
	troubled = troubled || index == 0 && len(clauses) == 1 && e.isRepairedAfter(index)
	question := e.questionBefore(index)
	e.last.thing = referent{}
	defer func() { e.troubled = troubled }()
	keptLast := false
	for i, clause := range clauses {
		if len(e.found)-before >= maxPerTurn {
			return
		}
		if retractions.In(clause.Words) && keptLast {
			e.found = e.found[:len(e.found)-1]
		}
		keptLast = false
		if clause.Holds() && (!chose || i > 0 && prose.Ordinal(clause.Words) == 0 || !isChoice(clause.Words) && len(clause.Words) > 6) {
			draft := newDraft(turn, index, clause)
			draft.troubled, draft.requesting = troubled, clauses[0].Mood == prose.Commanding
			draft.debugging, draft.inProject, draft.inNote = e.troubled, e.scene.atWork, e.note
			draft.clause.Aside = clause.Aside || i == len(clauses)-1 && e.isNotedAfter(index)
			draft.replying, draft.answering, draft.listing = index > 0, addressee.In(question), inventories.In(question)
			keptLast = draft.resolve(e.last) && !e.scene.explains(draft) && (e.propose(draft) || e.proposeOpening(draft)) ||
				i == 0 && !e.scene.play && e.readAnswer(index, question, clause)
		}
		e.scene, e.last = e.scene.after(clause), e.last.after(turn.Text, index, clause)
	}
}

// questionBefore returns the question with which the assistant ended the turn before, if it did.
func (e *extraction) questionBefore(index int) []prose.Word {
	if index == 0 || e.passage.Turns[index-1].Role != memory.Assistant {
		return nil
	}
	return prose.ClosingQuestion(e.passage.Turns[index-1].Text)
}

// isRepairedAfter reports whether the assistant took a turn for the report of a fault.
func (e *extraction) isRepairedAfter(index int) bool {
	turns := e.passage.Turns
	return index+1 < len(turns) && turns[index+1].Role == memory.Assistant && repairs.In(prose.Words(memory.Head(turns[index+1].Text, 200)))
}

// isNotedAfter reports whether the assistant took a turn for something to know, and not to do.
func (e *extraction) isNotedAfter(index int) bool {
	turns := e.passage.Turns
	return index+1 < len(turns) && turns[index+1].Role == memory.Assistant && notings.Starts(prose.Words(memory.Head(turns[index+1].Text, 40)), 0)
}

func reportsFault(c prose.Clause) bool {
	balks := balkings.Find(c.Words)
	// "My printer won't connect" has no object, unlike "my son won't eat peas".
	return (faults.In(c.Words) || balks.Found() && balks.To == len(c.Words)-1) && !objections.Starts(c.Words, 0)
}

// proposeOpening gives a second chance to a statement that was spoilt by the remark after it.
func (e *extraction) proposeOpening(d *draft) bool {
	end := afterthoughts.Find(d.words[min(3, len(d.words)):]).From + 3
	if !afterthoughts.Starts(d.words, end) || d.troubled || prose.Auxiliaries.Starts(d.words, end-1) || d.clause.Mood != prose.Stating || settings.Starts(d.words, 0) || retractions.In(d.words) || passing.In(d.words) && d.words[end].Key != "and" {
		return false
	}
	opening := *d
	opening.words = d.words[:end]
	return e.propose(&opening)
}

func (e *extraction) propose(d *draft) bool {
	worth, ok := weigh(d)
	if !ok {
		return false
	}
	c := curate.Candidate{Type: worth.kind, Confidence: worth.confidence, Quotes: d.quotes}
	c.Text, c.Since, c.Until = d.dated(worth.kind)
	c.Importance = importance(d.words, worth.kind)
	c.Lasting = d.turn.Speaker == "" && isLasting(d.words, worth.kind)
	return e.keep(c, d.turn)
}

// keep finishes a candidate, and adds it if it is new and passes the guard.
func (e *extraction) keep(c curate.Candidate, turn curate.Turn) bool {
	c.Text = capitalise(strings.Join(strings.Fields(c.Text), " "))
	if turn.Speaker != "" {
		c.Text = turn.Speaker + ": " + c.Text
	}
	if e.seen[c.Text] {
		return false
	}
	c.Graph = GraphOf(c.Text)
	checked, err := e.checker.Check(c)
	if err != nil {
		return false
	}
	e.seen[c.Text] = true
	e.found = append(e.found, checked)
	return true
}

// capitalise leaves alone a first word whose case may matter, such as "npm".
func capitalise(text string) string {
	first, _, _ := strings.Cut(text, " ")
	first, _, _ = strings.Cut(first, "'")
	if first == "" || kinds.Has(first) || strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func importance(words []prose.Word, kind memory.Type) float64 {
	switch {
	case vitals.In(words):
		return 0.9
	case kind == memory.Procedure || kind == memory.Decision || isLasting(words, kind):
		return 0.7
	case kind == memory.Event:
		return 0.4
	}
	return 0.5
}

// isLasting picks for core: who the user is, and how they want to be answered.
func isLasting(words []prose.Word, kind memory.Type) bool {
	switch kind {
	case memory.Procedure:
		return standingRules.In(words)
	case memory.Fact, memory.Preference, memory.Relation:
		return identities.In(words) && (prose.SubjectOf(words).Self || prose.KeyAt(words, 1) == "name")
	default:
		return false
	}
}
