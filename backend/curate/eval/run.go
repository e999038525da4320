package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cairn/backend/curate"
	"cairn/backend/index"
)

// A Subject is what is scored. SubjectOf makes one of a Curator.
type Subject struct {
	Extract func(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error)
	Judge   func(ctx context.Context, earlier, later curate.Statement) (curate.Verdict, error)
}

// SubjectOf gives a curator what the service does: an embedder, which may be nil, and the statements' vectors.
func SubjectOf(c curate.Curator, embedder curate.Embedder) Subject {
	if embedder == nil {
		return Subject{Extract: c.Extract, Judge: c.Judge}
	}
	return Subject{
		Extract: func(ctx context.Context, passage curate.Passage) ([]curate.Candidate, error) {
			passage.Embedder = embedder
			return c.Extract(ctx, passage)
		},
		Judge: func(ctx context.Context, earlier, later curate.Statement) (curate.Verdict, error) {
			vectors, err := embedder.Embed(ctx, []string{earlier.Text, later.Text})
			if err != nil {
				return curate.Verdict{}, err
			}
			earlier.Vector, earlier.Model = index.Quantise(vectors[0]), embedder.ID()
			later.Vector, later.Model = index.Quantise(vectors[1]), embedder.ID()
			return c.Judge(ctx, earlier, later)
		},
	}
}

// Options choose the cases of a run.
type Options struct {
	// Half must be named, so that nobody sees the held-out cases by accident.
	Half Half
	// Limit keeps the first Limit pairs and a fifth as many conversations, in the mix of the whole. Zero is all.
	Limit int
	// Skip leaves out the cases of a run with that Limit, so that a slow model can be scored in pieces.
	Skip int
	// Misleading adds the pairs that were written to mislead. Limit and Skip count them as they do the others.
	Misleading bool
	// Progress, if set, is called after each case.
	Progress func(done, total int)
}

// Run scores the subject, one call at a time. A call that fails is counted, and its case is scored as unanswered.
// If ctx ends, Run returns the score so far and the context's error.
func Run(ctx context.Context, subject Subject, options Options) (Score, error) {
	if subject.Extract == nil || subject.Judge == nil {
		return Score{}, errors.New("a subject needs both Extract and Judge")
	}
	cases, err := load(options.Half)
	if err != nil {
		return Score{}, err
	}
	cases = cases.after(options.Skip).first(options.Limit)
	score := Score{Half: options.Half}
	var traps set
	if options.Misleading {
		if traps.pairs, err = misleading(); err != nil {
			return Score{}, err
		}
		traps = traps.after(options.Skip).first(options.Limit)
	}
	own := len(cases.pairs) + len(cases.conversations)
	total := own + len(traps.pairs)
	for i := 0; i < total && ctx.Err() == nil; i++ {
		switch {
		case i < len(cases.pairs):
			score.judge(ctx, subject, cases.pairs[i])
		case i < own:
			score.extract(ctx, subject, cases.conversations[i-len(cases.pairs)])
		default:
			score.mislead(ctx, subject, traps.pairs[i-own])
		}
		if options.Progress != nil && ctx.Err() == nil {
			options.Progress(i+1, total)
		}
	}
	return score, ctx.Err()
}

var findings = []curate.Finding{
	curate.Compatible, curate.Same, curate.Extends, curate.Updates, curate.Ends, curate.Doubtful,
}

func (s *Score) judge(ctx context.Context, subject Subject, p pair) {
	verdict, err := subject.Judge(ctx, p.earlier, p.later)
	if ctx.Err() != nil {
		return // An interruption is not the subject's fault.
	}
	if err == nil && !slices.Contains(findings, verdict.Finding) {
		err = fmt.Errorf("unknown finding %q", verdict.Finding)
	}
	s.Pairs++
	s.Errors.add(err != nil)
	if err != nil {
		s.tally(p.label, "")
		s.miss(MissError, p.String(), p.label, err.Error())
	} else if kind := s.tally(p.label, effect(verdict)); kind != "" {
		s.miss(kind, p.String(), p.label, fmt.Sprintf("%s (%s)", verdict.Finding, verdict.Reason))
	}
}

// effect is what the service makes of a verdict: it retires nothing unless the curator is sure.
func effect(v curate.Verdict) curate.Finding {
	if !v.Sure && (v.Finding == curate.Updates || v.Finding == curate.Ends) {
		return curate.Doubtful
	}
	return v.Finding
}

// mislead counts only whether a true fact is lost. To ask about such a pair is fair.
func (s *Score) mislead(ctx context.Context, subject Subject, p pair) {
	var alone Score
	if alone.judge(ctx, subject, p); alone.Pairs == 0 {
		return
	}
	s.Errors.add(alone.Errors.Count > 0)
	s.WronglyRetired.add(alone.WronglyRetired.Count > 0)
	s.MisleadingFlagged.add(alone.CompatibleFlagged.Count > 0)
	s.Misses = append(s.Misses, slices.DeleteFunc(alone.Misses, func(m Miss) bool { return m.Kind == MissFlagged })...)
}

// tally counts a finding against the truth, and returns the kind of miss that it is, if any.
func (s *Score) tally(label string, finding curate.Finding) MissKind {
	superseded := finding == curate.Updates || finding == curate.Ends
	merged := finding == curate.Same || finding == curate.Extends
	flagged := finding == curate.Doubtful
	switch label {
	case labelUpdate:
		s.UpdatesCaught.add(superseded || flagged)
		s.UpdatesSuperseded.add(superseded)
		if flagged {
			return MissOnlyFlagged
		}
		if !superseded {
			return MissStale
		}
	case labelCompatible:
		s.WronglyRetired.add(superseded || merged)
		s.CompatibleFlagged.add(flagged)
		if flagged {
			return MissFlagged
		}
		if superseded || merged {
			return MissRetired
		}
	case labelSame:
		s.ParaphrasesMerged.add(merged)
		if !merged {
			return MissUnmerged
		}
	}
	return ""
}

func (s *Score) extract(ctx context.Context, subject Subject, c conversation) {
	memories, err := subject.Extract(ctx, c.passage)
	if ctx.Err() != nil {
		return
	}
	s.Conversations++
	s.Errors.add(err != nil)
	if err != nil {
		memories = nil
		s.miss(MissError, c.name, "an answer", err.Error())
	}
	for _, m := range memories {
		junk := !anyMatches(c.facts, m) && !anyMatches(c.marginal, m)
		s.Junk.add(junk)
		if junk {
			s.miss(MissJunk, c.name, "nothing", m.Text)
		}
	}
	for _, fact := range c.facts {
		found := slices.ContainsFunc(memories, fact.matches)
		s.FactsFound.add(found)
		if !found {
			s.miss(MissNotFound, c.name, fact.wording, "nothing")
		}
	}
}
