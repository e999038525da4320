package sift

import (
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/episode"
	"cairn/backend/memory"
)

// playFrom is how sure it must be that make-believe has begun.
const playFrom = 0.35

const inProject, amidWork = "in a project", "amid work"

// A Draft is words that could be a memory.
type Draft struct {
	Text string
	Turn int
	// Subject is what Text takes from elsewhere, if anything: a heading, a question or a person. Quotes are the rest of it.
	Subject curate.Quote
	Quotes  []string
	// Lesson is set for the assistant's words.
	Lesson bool
	// Asked is set where the user asked for it to be remembered, and AmidWork where it may be about the task in hand.
	Asked, AmidWork bool
	// Chatting is set away from any project, for what is no rule, choice or change: to miss one of those leaves a wrong memory standing.
	// AmongPeople is set where it is said to a person.
	Chatting, AmongPeople bool
	// Leans is set where it makes no sense alone.
	Leans    bool
	Features Features
	// Parts are clauses that may last where the whole sentence does not.
	Parts []Draft
}

// Author is whose words a draft is.
func (d Draft) Author() memory.Role {
	if d.Lesson {
		return memory.Assistant
	}
	return memory.User
}

func (d *Draft) place(at int, turn curate.Turn) {
	d.Turn, d.AmongPeople = at, turn.Speaker != ""
	for i := range d.Parts {
		d.Parts[i].place(at, turn)
	}
}

// Drafts returns those of a passage's new turns, in order.
func (m *Model) Drafts(passage curate.Passage) (drafts []Draft) {
	worked := slices.ContainsFunc(passage.Turns, func(t curate.Turn) bool { return t.Work })
	awaited, playing, asked, changed := false, false, false, false
	var said listener
	for i, turn := range passage.Turns {
		var found []Draft
		switch {
		case turn.Work:
			found, changed = commitDrafts(turn.Text), changed || edits(turn.Text)
		case turn.Role == memory.User:
			asked, changed = strings.Contains(turn.Text, "?"), false
			own, handsOver := m.Own(turn.Text)
			// In a project, what is presented is mostly a file or a picture, and not the next message.
			pasted := awaited && !worked
			awaited, playing = handsOver, playing || !worked && m.startsPlay(turn.Text)
			if pasted || playing || takenAsPaste(passage.Turns, i) {
				continue
			}
			context := setting(passage, turn.Text, worked)
			if found = said.drafts(i, own, context); i > 0 && !worked && passage.Turns[i-1].Role == memory.Assistant {
				found = append(found, answerDraft(curate.Quote{Turn: i - 1, Text: passage.Turns[i-1].Text}, own, context)...)
			}
		case worked:
			// Away from work, a reply is general knowledge or a guess about the user.
			found = replyDrafts(turn.Text, flag("asked", asked)+" reply", flag("changed", changed)+" files",
				flag("closes", closes(passage.Turns, i))+" turn", flag("asks", endsIn(turn.Text, "?"))+" back")
		}
		for _, d := range found {
			if i >= passage.New && !strings.Contains(d.Text, "[redacted:") && !strings.Contains(d.Text, memory.WithheldMark) {
				if d.place(i, turn); d.Lesson {
					d.Subject.Turn = i
				}
				drafts = append(drafts, d)
			}
		}
	}
	return drafts
}

// takenAsPaste goes by the reply, since nothing in a paste itself need give it away.
func takenAsPaste(turns []curate.Turn, i int) bool {
	const shortest = 120
	return len(turns[i].Text) >= shortest && i+1 < len(turns) && turns[i+1].Role == memory.Assistant && !turns[i+1].Work &&
		received().MatchString(memory.Head(turns[i+1].Text, 2*handoverBytes))
}

func (m *Model) startsPlay(text string) bool {
	line, _, _ := strings.Cut(memory.Head(text, 2*handoverBytes), "\n")
	return slices.ContainsFunc(Sentences(line), func(s string) bool { return m.Play.Score(HandoverFeatures(s), nil) >= playFrom })
}

// setting is what a statement's context adds to its features. Amid work, most of what is said is about the work in hand.
func setting(passage curate.Passage, text string, worked bool) (context []string) {
	if passage.Project != "" {
		context = append(context, inProject)
	}
	if worked && len(passage.Turns) > 4 {
		context = append(context, amidWork)
	}
	if len(text) > 400 && len(passage.Turns) > 1 {
		context = append(context, "in a long message")
	}
	return context
}

// edits tells a reply that reports what was done from one that only thinks aloud.
func edits(work string) bool {
	return slices.ContainsFunc(slices.Collect(episode.Steps(work)), func(s episode.Step) bool { return s.Verb.Edits() })
}

// closes reports whether an assistant's turn reports on its work, and does not just lead up to the next step.
func closes(turns []curate.Turn, i int) bool {
	const reportBytes = 600
	text := turns[i].Text
	return !endsIn(text, ":") && (i+1 == len(turns) || turns[i+1].Role == memory.User || len(text) > reportBytes)
}
