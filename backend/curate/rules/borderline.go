package rules

import (
	"context"
	"slices"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/memory"
)

// The scores from which a draft is worth a chat model's time, and from which the model's note on it is kept.
var (
	ReadSaid, ReadLesson = 0.2, 0.3
	KeepSaid, KeepLesson = 0.5, 0.4
)

// A Draft is words of one turn that might last.
type Draft struct {
	Text   string
	Author memory.Role
	Turn   int
	Quotes []curate.Quote
	Score  float64
}

// Borderline returns the drafts that the classifier neither keeps nor rules out, in order.
func Borderline(ctx context.Context, passage curate.Passage) (drafts []Draft) {
	embedder := trainedOn(passage.Embedder)
	for _, d := range sift.Shipped().Drafts(passage) {
		score, keep := weigh(ctx, embedder, d)
		if keep || d.Lesson && score < ReadLesson || !d.Lesson && score < ReadSaid {
			continue
		}
		c := candidate(d, passage.Turns[d.Turn], score)
		drafts = append(drafts, Draft{d.Whole, c.Author, d.Turn, c.Quotes, score})
	}
	return slices.Clip(drafts)
}

// Stands reports whether a note in a model's words reads like something that lasts.
func Stands(ctx context.Context, embedder curate.Embedder, note curate.Candidate) bool {
	d, needs := sift.Draft{Text: note.Text, Features: sift.FeaturesOf(note.Text)}, KeepSaid
	if note.Author == memory.Assistant {
		d.Lesson, d.Features, needs = true, sift.LessonFeatures(note.Text, "in a reply"), KeepLesson
	}
	score, _ := weigh(ctx, trainedOn(embedder), d)
	Last = score
	return score >= needs
}

var Last float64
