package modelled

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/llm"
	"cairn/backend/memory"
	"cairn/models"
)

const (
	noteTokens = 140
	// A note repeats a memory that has this share of its words.
	repeatedFrom = 0.7
	// A draft is a source of a note if it has this share of the note's words.
	sourceFrom = 0.3
	// A note is kept if the classifier gives this score, on average, to it and to its best source.
	// The model is the better judge of what people say of themselves.
	keepLessonFrom, keepFactFrom = 0.45, 0.3
)

// Extract adds the model's notes to what the classifier keeps word for word.
func (c curator) Extract(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
	drafts := rules.Weigh(ctx, passage)
	found := rules.Choose(drafts, passage)
	for _, e := range exchangesOf(passage, drafts) {
		fit, keepFrom := c.fit.Facts, keepFactFrom
		if e.work {
			fit, keepFrom = c.fit.Lessons, keepLessonFrom
		}
		if !fit {
			continue
		}
		notes, err := c.notesOn(ctx, e, passage)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			stems := sift.Stems(note.Text)
			repeats := func(old curate.Candidate) bool { return sift.ShareIn(stems, sift.Stems(old.Text)) >= repeatedFrom }
			// A small model writes something about nearly anything, and cannot tell which of its notes are any good.
			note.Confidence = (note.Confidence + reweigh(ctx, passage.Embedder, note)) / 2
			if note.Confidence >= keepFrom && !slices.ContainsFunc(found, repeats) {
				found = append(found, note)
			}
		}
	}
	return found, ctx.Err()
}

// reweigh scores a note as the classifier would a draft, but without the context that the draft had.
func reweigh(ctx context.Context, embedder curate.Embedder, note curate.Candidate) float64 {
	d := sift.Statement(note.Text)
	if note.Author == memory.Assistant {
		d.Lesson, d.Features = true, sift.LessonFeatures(note.Text, sift.Sentences(note.Text), "in a reply", "paragraph 0", "depth 0")
	}
	return rules.WeighOne(ctx, embedder, d).Score
}

// notesOn returns those of the model's lines that the exchange supports.
func (c curator) notesOn(ctx context.Context, e exchange, passage curate.Passage) (notes []curate.Candidate, err error) {
	request := llm.Request{System: models.FactsPrompt, User: e.question(), MaxTokens: noteTokens}
	if e.work {
		request.System = models.LessonsPrompt
	}
	reply, err := c.write(ctx, request)
	for line := range strings.Lines(reply) {
		text, listed := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if note, ok := e.supported(text, passage); ok && listed {
			notes = append(notes, note)
		}
	}
	return notes, err
}

// supported ties a note to the drafts that it was made from. Being a model's words, it never reaches core.
func (e exchange) supported(text string, passage curate.Passage) (note curate.Candidate, ok bool) {
	stems := sift.Stems(text)
	sources := slices.DeleteFunc(slices.Clone(e.drafts),
		func(d rules.Draft) bool { return sift.ShareIn(stems, sift.Stems(d.Text)) < sourceFrom })
	if len(sources) == 0 || len(text) > curate.MaxCandidateBytes {
		return note, false
	}
	var words string
	var quotes []curate.Quote
	var best float64
	for _, d := range sources {
		words, quotes, best = words+d.Text+"\n", append(quotes, d.Candidate(passage).Quotes...), max(best, d.Score)
	}
	// A report tells of what failed as well as what holds, so only a user's short words can be checked for a lost "not".
	if !drawsOn(text, e.request+"\n"+words, noteSupport) || !e.work && sift.Denies(text, words) {
		return note, false
	}
	last := sources[len(sources)-1]
	turn := passage.Turns[last.Turn]
	note = rules.Describe(text, turn.Time, last.Author())
	if note.Quotes, note.Lasting, note.Confidence = quotes, false, best; turn.Speaker != "" && !last.Lesson {
		note.Text = turn.Speaker + ": " + note.Text
	}
	return note, true
}
