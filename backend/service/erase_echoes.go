package service

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/echo"
	"cairn/backend/memory"
	"cairn/backend/vault"
)

// ErasedEchoes are what may say the same as an erasure's target in other words. Erasure destroys only what surely does.
type ErasedEchoes struct {
	// Forgotten probably say it, and are forgotten. Possible stay as they are.
	Forgotten []Echo `json:"forgotten"`
	Possible  []Echo `json:"possible"`
}

// An echoAim widens the erasure of a memory or a message to what repeats it.
type echoAim struct {
	*fullReader
	target *vault.Target
	// also are the echoes that the user has chosen to erase.
	also             []memory.ID
	likely, possible []echoed
	// onlyList is for a conversation: it is the place that must go, and not what was said in it.
	onlyList bool
}

func (s *Service) aimAtEchoes(ctx context.Context, a *echoAim, embedder Embedder) error {
	roots := slices.Concat(slices.Collect(maps.Keys(a.target.Memories)), a.target.Messages)
	for _, conversation := range a.target.Conversations {
		drawn, err := a.DerivedFromConversation(conversation)
		if err != nil {
			return err
		}
		roots, a.onlyList = append(roots, drawn[:min(len(drawn), mostWeighedAtOnce)]...), true
	}
	for i := 0; i < len(roots); i++ {
		watches, err := a.watchesOver(roots[i])
		if err != nil {
			return err
		}
		for _, w := range watches {
			q, err := s.newEchoSearch(ctx, a.fullReader, w, embedder)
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
func (a *echoAim) watchesOver(id memory.ID) ([]*watch, error) {
	found, err := a.lookUp(string(id))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	home, left, err := watchOver(a.fullReader, found[0])
	if err != nil || home == nil {
		return nil, err
	}
	home.Forgotten, home.since, home.corrections, home.byTool = true, a.Now(), nil, false
	home.local = home.local && home.message != nil
	if _, named := a.target.Memories[id]; named {
		for _, f := range home.facts {
			a.target.Wordings = append(a.target.Wordings, f.Text, f.Gist())
		}
	}
	var all []*watch
	for _, block := range append(left, home.within) {
		if w := *home; a.blockByID(block) != nil {
			w.within = block
			all = append(all, &w)
		}
	}
	return all, nil
}

func (a *echoAim) takeIn(q *echoSearch) error {
	found, err := q.run()
	if err != nil {
		return err
	}
	// The memories that went with it when it was forgotten are in no index.
	for _, d := range q.ties {
		if d.SourceKind != memory.MemoryKind || d.Echo != memory.Restates || a.onlyList {
			continue
		}
		history, err := a.OpenedHistory(d.SourceID)
		if err != nil {
			return err
		}
		if len(history) > 0 {
			f := echoed{record: record{memory: &history[len(history)-1]}}
			text := echo.NewText(f.text())
			if f.Add(echo.Certain, q.restatements(text)...); f.Level == echo.Unrelated {
				f.Add(echo.Certain, echo.NewFact(q.text()).Closest(text))
			}
			a.destroy(q.watch, f)
		}
	}
	for _, f := range found {
		spared, err := a.Spared(f.id(), q.id())
		if err != nil {
			return err
		}
		switch level := q.limit(f); {
		case slices.Contains(a.also, f.id()):
			f.Verdict = echo.Verdict{Sure: f.Spans(), Level: echo.Certain}
			a.destroy(q.watch, f)
		case spared || level == echo.Unrelated:
		case level == echo.Possible || a.onlyList:
			a.possible = append(a.possible, f)
		default:
			a.destroy(q.watch, f)
		}
	}
	return nil
}

// destroy aims at the sure parts of an echo, and has one with doubtful parts forgotten.
func (a *echoAim) destroy(w *watch, f echoed) {
	if f.message != nil && len(f.Sure) > 0 {
		// Beside words that surely say it, so do those that probably do.
		f.Sure, f.Doubtful = f.Spans(), nil
	}
	switch {
	case len(f.Sure) == 0:
		a.likely = append(a.likely, f)
	case f.message != nil:
		a.target.Echoes = append(a.target.Echoes, w.tiesOf(f)...)
	case !saysMore(f.memory, f.Spans()):
		a.target.Repeats = append(a.target.Repeats, f.id())
	default:
		a.target.Notes = append(a.target.Notes, f.id())
		a.target.Wordings = append(a.target.Wordings, f.quotations()...)
	}
}

// left returns the echoes that a plan does not reach.
func (a *echoAim) left(plan *vault.Plan) (likely []echoed, report ErasedEchoes) {
	seen := map[memory.ID]bool{}
	unreached := func(all []echoed) (kept []echoed, described []Echo) {
		described = []Echo{}
		for _, f := range all {
			if id := f.id(); !seen[id] && !plan.Takes(id) && !f.forgotten() {
				seen[id], kept, described = true, append(kept, f), append(described, a.describeOpenly(f))
			}
		}
		return kept, described
	}
	likely, report.Forgotten = unreached(a.likely)
	_, report.Possible = unreached(a.possible)
	report.Possible = report.Possible[:min(len(report.Possible), mostPossible)]
	return likely, report
}

// forgetLikely hides what an erasure was not sure enough of to destroy.
func (e *edit) forgetLikely(likely []echoed) error {
	return each(likely, func(f echoed) error {
		return e.withRecord(f.id(), func(r record) error {
			if r.memory != nil {
				return e.forgetEcho(r.memory, restOf(f.memory, f.Spans()))
			}
			r.message.Forgotten = true
			return e.saveMessage(r.message, r.conversation)
		})
	})
}
