package rules

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/curate"
	"cairn/backend/curate/rules/sift"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// A bar is the scores that a draft needs. They come from the trainer's cross-validation.
type bar struct {
	// embed is the plain score that is worth a vector, and embedded the score that it then needs.
	embed, embedded float64
	// plain is the score that it needs where there is no vector.
	plain float64
}

var (
	saidBar   = bar{embed: 0.2, embedded: 0.6, plain: 0.5}
	askedBar  = bar{embed: 1, plain: 0.1}
	lessonBar = bar{embed: 0.45, embedded: 0.7, plain: 0.7}
)

// A longer message, or one of several paragraphs, may hold a paste that nothing gave away, so nothing in it reaches core.
const lastingBytes = 600

func (curator) Extract(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
	embedder := trainedOn(passage.Embedder)
	var found []curate.Candidate
	for drafts := sift.Shipped().Drafts(passage); len(drafts) > 0 && ctx.Err() == nil; {
		d := drafts[0]
		score, keep := weigh(ctx, embedder, d)
		if drafts = drafts[1:]; !keep {
			drafts = append(d.Parts, drafts...)
		} else if c := candidate(d, passage.Turns[d.Turn], score); !repeats(c, found) {
			found = append(found, c)
		}
	}
	return found, ctx.Err()
}

// trainedOn returns nil for an embedder whose vectors the weights do not know.
func trainedOn(embedder curate.Embedder) curate.Embedder {
	if embedder != nil && trainedFor(embedder.ID()) {
		return embedder
	}
	return nil
}

// weigh embeds only what the features leave a chance. If the embedder fails, they decide alone.
func weigh(ctx context.Context, embedder curate.Embedder, d sift.Draft) (score float64, keep bool) {
	judge, needs := &sift.Shipped().Said, saidBar
	if d.Lesson {
		judge, needs = &sift.Shipped().Lesson, lessonBar
	} else if d.Asked {
		needs = askedBar
	}
	if score = judge.Plain.Score(d.Features, nil); embedder != nil && score >= needs.embed {
		if vectors, err := embedder.Embed(ctx, []string{d.Text}); err == nil && len(vectors) == 1 {
			score = judge.Embedded.Score(d.Features, vectors[0])
			return score, score >= needs.embedded
		}
	}
	return score, score >= needs.plain
}

func candidate(d sift.Draft, turn curate.Turn, score float64) curate.Candidate {
	author := memory.User
	if d.Lesson {
		author = memory.Assistant
	}
	c := Describe(capitalise(d.Whole), turn.Time, author)
	c.Confidence = float64(50+int(40*score)) / 100
	c.Lasting = c.Lasting && turn.Speaker == "" && len(turn.Text) <= lastingBytes && !strings.Contains(strings.TrimSpace(turn.Text), "\n\n")
	if turn.Speaker != "" && !d.Lesson {
		c.Text = turn.Speaker + ": " + c.Text
	}
	for _, quote := range d.Quotes {
		c.Quotes = append(c.Quotes, curate.Quote{Turn: d.Turn, Text: quote})
	}
	return c
}

// repeats reports whether c was found already. A lesson is often told twice, in a reply and in a commit.
func repeats(c curate.Candidate, found []curate.Candidate) bool {
	stems := sift.Stems(c.Text)
	return slices.ContainsFunc(found, func(old curate.Candidate) bool {
		if c.Author == memory.User || old.Author == memory.User {
			return old.Text == c.Text
		}
		held := sift.Stems(old.Text)
		fresh := slices.DeleteFunc(slices.Clone(stems), func(stem string) bool { return slices.Contains(held, stem) })
		return 4*len(fresh) < len(stems)
	})
}

// capitalise leaves alone a first word whose case may matter, such as "npm".
func capitalise(text string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(text, "'", " "), " ")
	if !index.IsCommon(first) && !slices.Contains([]string{"always", "never", "let", "im", "use"}, first) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
