package erase

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/internal/echoes"
	"cairn/backend/core/internal/vault"
	"cairn/backend/echo"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// An echoAim widens the erasure of a memory or a message to what repeats it.
type echoAim struct {
	*core.FullReader
	target *vault.Target
	// also are the echoes that the user has chosen to erase.
	also             []memory.ID
	likely, possible []echoes.Found
	// onlyList is for a conversation: it is the place that must go, and not what was said in it.
	onlyList bool
}

func (s *Service) aimAtEchoes(ctx context.Context, a *echoAim, embedder core.Embedder) error {
	roots := slices.Concat(slices.Collect(maps.Keys(a.target.Memories)), a.target.Messages)
	for _, conversation := range a.target.Conversations {
		drawn, err := a.DerivedFromConversation(conversation)
		if err != nil {
			return err
		}
		roots, a.onlyList = append(roots, drawn[:min(len(drawn), core.MostWeighedAtOnce)]...), true
	}
	for i := 0; i < len(roots); i++ {
		watches, err := a.watchesOver(roots[i])
		if err != nil {
			return err
		}
		for _, w := range watches {
			q, err := s.NewEchoSearch(ctx, a.Queries, w, embedder)
			if err != nil {
				return err
			}
			if err := a.takeIn(q); err != nil {
				return err
			}
		}
		derived, err := a.Derived(roots[i])
		if err != nil {
			return err
		}
		for _, d := range derived {
			if d.DerivedKind == memory.MemoryKind && !d.Mention && !slices.Contains(roots, d.DerivedID) {
				roots = append(roots, d.DerivedID)
			}
		}
	}
	return nil
}

// watchesOver returns the watches that a record would have if the owner forgot it now.
func (a *echoAim) watchesOver(id memory.ID) ([]*echoes.Watch, error) {
	found, err := a.LookUp(string(id))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	home, left, err := echoes.WatchOver(a.Queries, found[0])
	if err != nil || home == nil {
		return nil, err
	}
	home.Forgotten, home.Since, home.Corrections, home.ByTool = true, a.Now(), nil, false
	home.Local = home.Local && home.Message != nil
	if _, named := a.target.Memories[id]; named {
		for _, f := range home.Facts {
			a.target.Wordings = append(a.target.Wordings, f.Text, f.Gist())
		}
	}
	var all []*echoes.Watch
	for _, block := range append(left, home.Within) {
		if w := *home; a.BlockByID(block) != nil {
			w.Within = block
			all = append(all, &w)
		}
	}
	return all, nil
}

func (a *echoAim) takeIn(q *echoes.Search) error {
	found, err := q.Run()
	if err != nil {
		return err
	}
	// The memories that went with it when it was forgotten are in no index.
	for _, d := range q.Ties {
		if d.SourceKind != memory.MemoryKind || d.Echo != memory.Restates || a.onlyList {
			continue
		}
		history, err := a.OpenedHistory(d.SourceID)
		if err != nil {
			return err
		}
		if len(history) > 0 {
			f := echoes.Found{Record: memory.Record{Memory: &history[len(history)-1]}}
			text := echo.NewText(f.Text())
			if f.Add(echo.Certain, q.Restatements(text)...); f.Level == echo.Unrelated {
				f.Add(echo.Certain, echo.NewFact(q.Text()).Closest(text))
			}
			a.destroy(q.Watch, f)
		}
	}
	for _, f := range found {
		spared, err := a.Spared(f.ID(), q.ID())
		if err != nil {
			return err
		}
		switch level := q.Limit(f); {
		case slices.Contains(a.also, f.ID()):
			f.Verdict = echo.Verdict{Sure: f.Spans(), Level: echo.Certain}
			a.destroy(q.Watch, f)
		case spared || level == echo.Unrelated:
		case level == echo.Possible || a.onlyList:
			a.possible = append(a.possible, f)
		default:
			a.destroy(q.Watch, f)
		}
	}
	return nil
}

// destroy aims at the sure parts of an echo, and has one with doubtful parts forgotten.
func (a *echoAim) destroy(w *echoes.Watch, f echoes.Found) {
	if f.Message != nil && len(f.Sure) > 0 {
		// Beside words that surely say it, so do those that probably do.
		f.Sure, f.Doubtful = f.Spans(), nil
	}
	switch {
	case len(f.Sure) == 0:
		a.likely = append(a.likely, f)
	case f.Message != nil:
		a.target.Echoes = append(a.target.Echoes, w.TiesOf(f)...)
	case !echoes.SaysMore(f.Memory, f.Spans()):
		a.target.Repeats = append(a.target.Repeats, f.ID())
	default:
		a.target.Notes = append(a.target.Notes, f.ID())
		a.target.Wordings = append(a.target.Wordings, f.Quotations()...)
	}
}

// left returns the echoes that a plan does not reach.
func (a *echoAim) left(plan *vault.Plan) (likely []echoes.Found, report wire.ErasedEchoes) {
	seen := map[memory.ID]bool{}
	unreached := func(all []echoes.Found) (kept []echoes.Found, described []wire.Echo) {
		described = []wire.Echo{}
		for _, f := range all {
			if id := f.ID(); !seen[id] && !plan.Takes(id) && !f.IsForgotten() {
				seen[id], kept, described = true, append(kept, f), append(described, core.DescribeOpenly(a.View, f))
			}
		}
		return kept, described
	}
	likely, report.Forgotten = unreached(a.likely)
	_, report.Possible = unreached(a.possible)
	report.Possible = report.Possible[:min(len(report.Possible), core.MostPossible)]
	return likely, report
}

// forgetLikely hides what an erasure was not sure enough of to destroy.
func forgetLikely(w *core.Writer, likely []echoes.Found) error {
	return lists.Each(likely, func(f echoes.Found) error {
		return w.WithRecord(f.ID(), func(r memory.Record) error {
			if r.Memory != nil {
				return w.ForgetEcho(r.Memory, echoes.RestOf(f.Memory, f.Spans()))
			}
			return w.ForgetEchoingMessage(r)
		})
	})
}
