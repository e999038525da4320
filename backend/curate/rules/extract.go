package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/index"
)

// A bar is the scores that a statement needs. They come from the trainer's cross-validation, as does lessonFrom.
type bar struct {
	// embed is the plain score that is worth a vector, and embedded the score that it then needs.
	embed, embedded float64
	// plain is the score that it needs where there is no vector.
	plain float64
}

var (
	saidBar  = bar{embed: 0.1, embedded: 0.55, plain: 0.5}
	askedBar = bar{embed: 1, plain: 0.1}
	workBar  = bar{embed: 0.3, embedded: 0.8, plain: 0.8}
)

const (
	lessonFrom = 0.45
	// Below these, a statement is small talk. People make much more of that with one another.
	newsFrom, newsAmongPeople = 0.35, 0.55
	// A lesson repeats a better one that has this share of its words.
	repeatedFrom = 0.6
	// A longer message, or one of several paragraphs, may hold a paste that nothing gave away, so nothing in it reaches core.
	lastingBytes = 600
)

// A Draft is words of one turn that might last, with the classifier's word on them.
type Draft struct {
	sift.Draft
	Score float64
	Keep  bool
}

func (curator) Extract(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
	return Choose(Weigh(ctx, passage), passage), ctx.Err()
}

// Weigh returns the drafts of a passage, in order. A sentence that is not kept whole is followed by its clauses.
func Weigh(ctx context.Context, passage curate.Passage) (all []Draft) {
	for drafts := sift.Shipped().Drafts(passage); len(drafts) > 0 && ctx.Err() == nil; {
		d := WeighOne(ctx, passage.Embedder, drafts[0])
		if all, drafts = append(all, d), drafts[1:]; !d.Keep {
			drafts = append(d.Parts, drafts...)
		}
	}
	return all
}

// WeighOne embeds only what the features leave a chance. With another embedder, or one that fails, they decide alone.
func WeighOne(ctx context.Context, embedder curate.Embedder, d sift.Draft) Draft {
	if d.Lesson {
		score := sift.Shipped().Lesson.Score(d.Features, nil)
		return Draft{d, score, score >= lessonFrom}
	}
	if d.Leans && !d.Asked {
		return Draft{Draft: d}
	}
	needs := saidBar
	if d.Asked {
		needs = askedBar
	} else if d.AmidWork {
		needs = workBar
	}
	var vector []float32
	m := sift.Shipped()
	score, from := m.Said.Score(d.Features, nil), needs.plain
	if embedder != nil && trainedFor(embedder.ID()) && score >= needs.embed {
		if vectors, err := embedder.Embed(ctx, []string{d.Text}); err == nil && len(vectors) == 1 {
			vector = vectors[0]
			score, from = m.Said.Score(d.Features, vector), needs.embedded
		}
	}
	// A draft that has failed is weighed too, so that a chat model is not given small talk to read.
	if !d.Asked && (d.Chatting || d.AmongPeople) {
		if news := m.News.Score(sift.WithKinds(d.Features, d.Text), vector); news < newsFrom || d.AmongPeople && news < newsAmongPeople {
			return Draft{d, min(score, news), false}
		}
	}
	return Draft{d, score, score >= from}
}

// Choose returns the drafts to be kept as candidates, in order. Of those that say the same, it takes the best.
func Choose(drafts []Draft, passage curate.Passage) (found []curate.Candidate) {
	kept := slices.DeleteFunc(slices.Clone(drafts), func(d Draft) bool { return !d.Keep })
	best := Distinct(kept)
	for _, d := range kept {
		if i := slices.IndexFunc(best, func(b Draft) bool { return b.Turn == d.Turn && b.Text == d.Text }); i >= 0 {
			found, best = append(found, d.Candidate(passage)), slices.Delete(best, i, i+1)
		}
	}
	return found
}

// Distinct returns the drafts that repeat no better one, the best first.
func Distinct(drafts []Draft) (best []Draft) {
	for _, d := range slices.SortedStableFunc(slices.Values(drafts), func(a, b Draft) int { return cmp.Compare(b.Score, a.Score) }) {
		if !slices.ContainsFunc(best, d.Repeats) {
			best = append(best, d)
		}
	}
	return best
}

// Repeats reports whether d adds little to another draft. Lessons overlap, and are often told again in a commit.
func (d Draft) Repeats(other Draft) bool {
	if !d.Lesson || !other.Lesson {
		return d.Text == other.Text
	}
	overlaps := d.Turn == other.Turn && slices.ContainsFunc(d.Quotes, func(q string) bool { return slices.Contains(other.Quotes, q) })
	return overlaps || sift.ShareIn(sift.Stems(d.Text), sift.Stems(other.Text)) >= repeatedFrom
}

// Candidate returns d as a memory, with its quotations.
func (d Draft) Candidate(passage curate.Passage) curate.Candidate {
	turn := passage.Turns[d.Turn]
	c := Describe(capitalise(d.Text), turn.Time, d.Author())
	c.Confidence = float64(50+int(40*d.Score)) / 100
	c.Lasting = c.Lasting && turn.Speaker == "" && len(turn.Text) <= lastingBytes && !strings.Contains(strings.TrimSpace(turn.Text), "\n\n")
	if turn.Speaker != "" && !d.Lesson {
		c.Text = turn.Speaker + ": " + c.Text
	}
	if d.Subject.Text != "" {
		c.Quotes, c.Lasting = []curate.Quote{d.Subject}, false
	}
	for _, quote := range d.Quotes {
		c.Quotes = append(c.Quotes, curate.Quote{Turn: d.Turn, Text: quote})
	}
	return c
}

// capitalise leaves alone a first word whose case may matter, such as "npm".
func capitalise(text string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(text, "'", " "), " ")
	if !index.IsCommon(first) && !slices.Contains([]string{"always", "never", "let", "im", "use"}, first) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
