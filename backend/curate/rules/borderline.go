package rules

import (
	"context"
	"slices"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/memory"
)

// The scores from which a draft is worth a chat model's time.
const readSaid, readLesson = 0.1, 0.08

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
	worked := slices.ContainsFunc(passage.Turns, func(t curate.Turn) bool { return t.Work })
	for _, d := range sift.Shipped().Drafts(passage) {
		score, keep := weigh(ctx, embedder, d)
		// Amid work, what a user says and the classifier doubts is mostly an order, or a pasted review.
		if keep || d.Lesson && score < readLesson || !d.Lesson && (worked || score < readSaid) {
			continue
		}
		c := candidate(d, passage.Turns[d.Turn], score)
		drafts = append(drafts, Draft{d.Whole, c.Author, d.Turn, c.Quotes, score})
	}
	return drafts
}

// Reweigh scores a note in a model's words as it would a draft, but without the context that the draft had.
func Reweigh(ctx context.Context, embedder curate.Embedder, note curate.Candidate) float64 {
	d := sift.Draft{Text: note.Text, Features: sift.FeaturesOf(note.Text)}
	if note.Author == memory.Assistant {
		d.Lesson, d.Features = true, sift.LessonFeatures(note.Text, "in a reply")
	}
	score, _ := weigh(ctx, trainedOn(embedder), d)
	return score
}
