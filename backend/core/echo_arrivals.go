package core

import (
	"slices"
	"strings"

	"cairn/backend/core/internal/echoes"
	"cairn/backend/echo"
	"cairn/backend/memory"
)

// A text that enters a Block is screened twice: by its words as it is stored, and by its meaning when it is embedded.

// ScreenMessage ties a message to the withheld and corrected memories that it repeats. Its neighbours are weighed before the write ends.
func (w *Writer) ScreenMessage(block memory.ID, m *memory.Message) error {
	near, err := w.WatchesNear(block, m.Text)
	if err != nil || len(near) == 0 {
		return err
	}
	text := echo.NewText(m.Text)
	for _, watched := range near {
		if watched.HidesFrom(w.Actor) || watched.ID() == m.ID {
			continue
		}
		f := echoes.Found{Record: memory.Record{Message: m}, Stale: watched.Stale(m, text, false)}
		if watched.Any() {
			f.Add(echo.Certain, watched.Restatements(text)...)
		}
		if len(f.Sure)+len(f.Stale) == 0 {
			continue
		}
		tied, err := w.tieMessage(watched, f)
		if err != nil {
			return err
		}
		if tied && len(f.Sure) > 0 && m.Role == memory.User {
			w.retrace(watched.ID())
		}
	}
	return nil
}

// screenMemory is for one that has come back by itself, and may repeat something else that is withheld.
func (w *Writer) screenMemory(m *memory.Memory) error {
	opened, err := w.Opened(*m)
	if err != nil {
		return err
	}
	near, err := w.WatchesNear(m.BlockID, opened.Text)
	if err != nil {
		return err
	}
	text := echo.NewText(opened.Text)
	for _, watched := range near {
		f := echoes.Found{Record: memory.Record{Memory: &opened}}
		if f.Add(echo.Certain, watched.Restatements(text)...); !watched.Gone() || watched.Limit(f) < echo.Likely {
			continue
		}
		taken, err := w.takeMemory(watched, f)
		if err != nil {
			return err
		}
		if taken {
			return w.EachDerived(m.ID, w.screenRest)
		}
	}
	return nil
}

// screenRest is for what was kept of a note, which may repeat yet another.
func (w *Writer) screenRest(r memory.Record) error {
	if r.IsForgotten() || r.Memory.Version.Reason != echoes.RestReason {
		return nil
	}
	return w.screenMemory(r.Memory)
}

// WithoutWithheld returns a text less the words of what its Block has forgotten, or has seen moved away.
func (w *Writer) WithoutWithheld(block memory.ID, text string) (string, error) {
	near, err := w.WatchesNear(block, text)
	if err != nil || len(near) == 0 {
		return text, err
	}
	// Quotes go first, so that the rest of their sentences can stay.
	for _, find := range []func(*echoes.Watch, *echo.Text) []memory.Span{(*echoes.Watch).Quotes, (*echoes.Watch).Restatements} {
		var spans []memory.Span
		searched := echo.NewText(text)
		for _, watched := range near {
			if watched.Gone() {
				spans = append(spans, find(watched, searched)...)
			}
		}
		text = memory.Mask(text, memory.Gaps(spans), "")
	}
	return text, nil
}

// WithholdSummary ties a Block's summary to the withheld memories that it repeats, which withholds it while they are.
func (w *Writer) WithholdSummary(block memory.ID) error {
	summary, err := w.Summary(block, "")
	if err != nil || summary.Text == "" {
		return err
	}
	near, err := w.WatchesNear(block, summary.Text)
	if err != nil {
		return err
	}
	text := echo.NewText(summary.Text)
	for _, watched := range near {
		if watched.Memory == nil || !watched.Any() || !watched.GivenAwayBy(summary, text) {
			continue
		}
		w.touch(block)
		d := memory.Derivation{
			DerivedKind: memory.SummaryKind, DerivedID: summary.ID, SourceKind: memory.MemoryKind, SourceID: watched.ID(),
		}
		if err := w.tx.PutDerivation(d); err != nil {
			return err
		}
	}
	return nil
}

// WatchesNear returns, in a fixed order, those of a Block's watches that a text may bear on.
func (w *Writer) WatchesNear(block memory.ID, text string) ([]*echoes.Watch, error) {
	list, err := w.store.watchlists.Of(w.FullReader.Queries, block)
	if err != nil {
		return nil, err
	}
	near := list.Sieve.Sift(text)
	slices.SortFunc(near, func(a, b *echoes.Watch) int { return strings.Compare(string(a.ID()), string(b.ID())) })
	return near, nil
}
