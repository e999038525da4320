package curate

import (
	"context"
	"slices"

	"cairn/backend/index"
)

// Checked returns a curator that spends c's time only on what is worth it, and passes on only what the
// guards accept. The service and the evaluation both use a curator through it.
func Checked(c Curator) Curator { return checked{c} }

type checked struct{ Curator }

// WorthReading reports whether any new turn of the passage could establish something lasting.
func WorthReading(passage Passage) bool {
	for turn := passage.New; turn < len(passage.Turns); turn++ {
		if Worth(passage, turn) {
			return true
		}
	}
	return false
}

func (c checked) Extract(ctx context.Context, passage Passage) ([]Candidate, error) {
	if !WorthReading(passage) {
		return nil, nil
	}
	proposed, err := c.Curator.Extract(ctx, passage)
	if err != nil {
		return nil, err
	}
	var supported []Candidate
	for _, candidate := range proposed {
		if candidate, err := Check(passage, candidate); err == nil {
			supported = append(supported, candidate)
		}
	}
	return supported, nil
}

func (c checked) Judge(ctx context.Context, earlier, later Statement) (Verdict, error) {
	verdict, err := c.Curator.Judge(ctx, earlier, later)
	if err != nil {
		return Verdict{}, err
	}
	verdict = Guard(earlier, later, verdict)
	if verdict.Finding == Same && !keepsWords(earlier, later) || verdict.Finding == Extends && !keepsWords(later, earlier) {
		verdict.Finding = Compatible
	}
	return verdict, nil
}

// keepsWords reports whether a merge would leave most of the dropped statement's words to be found by.
// Two statements side by side do no harm, so a loose paraphrase stays.
func keepsWords(kept, dropped Statement) bool {
	held := map[string]bool{"user": true}
	for _, term := range index.Terms(kept.Text) {
		held[term.Stem] = true
	}
	terms := index.Terms(dropped.Text)
	lost := len(slices.DeleteFunc(slices.Clone(terms), func(term index.Term) bool { return held[term.Stem] }))
	return 4*lost <= len(terms)
}
