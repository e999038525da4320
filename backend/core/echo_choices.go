package core

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/core/internal/echoes"
	"cairn/backend/echo"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// TakeChosen withholds an echo that the user has named, and what the curator drew from those words.
func (w *Writer) TakeChosen(one Suspect) error {
	one.Verdict = echo.Verdict{Sure: one.Spans(), Level: echo.Certain}
	if err := w.tx.Unspare(one.ID(), one.of.ID()); err != nil {
		return err
	}
	if _, err := w.take(one.of, one.Found); err != nil || one.Message == nil {
		return err
	}
	drawn, err := echoes.DrawnFrom(w.FullReader.Queries, []echoes.Found{one.Found})
	if err != nil {
		return err
	}
	delete(drawn, one.of.ID())
	return lists.Each(slices.Sorted(maps.Keys(drawn)), func(id memory.ID) error {
		return w.WithRecord(id, func(r memory.Record) error {
			_, err := w.take(one.of, wholly(r))
			return err
		})
	})
}

// wholly takes all of a record for an echo.
func wholly(r memory.Record) echoes.Found {
	whole := echoes.Found{Record: r}
	whole.Add(echo.Certain, memory.Span{End: len(r.Text())})
	return whole
}

// ChooseEchoes returns the possible echoes, or the named records: whole, where the search does not know them.
func (w *Writer) ChooseEchoes(ctx context.Context, of memory.Record, refs []string) ([]Suspect, error) {
	watches, err := echoes.WatchesOf(w.FullReader.Queries, of.ID())
	if err != nil {
		return nil, err
	}
	if watches = slices.DeleteFunc(watches, func(watched *echoes.Watch) bool { return !watched.Any() }); len(watches) == 0 {
		return nil, memory.Errorf(memory.Invalid, "Nothing can be withheld with %s, which is not withheld itself.", of.ID().Short()).
			WithHint("Forget, deny, seal or move it first.")
	}
	possible, err := w.store.PossibleEchoes(ctx, w.Reader, of.ID(), w.embedder)
	if err != nil || len(refs) == 0 {
		return possible, err
	}
	var chosen []Suspect
	for _, ref := range refs {
		r, err := w.Find(ref, memory.Read)
		if err != nil {
			return nil, err
		}
		if known := lists.Find(possible, func(one *Suspect) bool { return one.ID() == r.ID() }); known != nil {
			chosen = append(chosen, *known)
			continue
		}
		at := slices.IndexFunc(watches, func(watched *echoes.Watch) bool { return watched.Within == r.Block() })
		if r.ID() == of.ID() {
			continue
		}
		if at < 0 {
			return nil, memory.Errorf(memory.Invalid, "%s is not in a Block that %s is withheld from.", r.ID().Short(), of.ID().Short()).
				WithHint("Forget it by itself.")
		}
		chosen = append(chosen, Suspect{wholly(r), watches[at]})
	}
	return chosen, nil
}

// Spare shows a message that was taken for an echo, and keeps it from being taken for the same again.
func (w *Writer) Spare(r memory.Record) error {
	ties, err := w.Derived(r.ID())
	if err != nil {
		return err
	}
	for _, d := range ties {
		if !d.Echo.Withholds() {
			continue
		}
		if err := w.tx.RemoveDerivation(d.ID); err != nil {
			return err
		}
		if err := w.tx.Spare(r.ID(), d.DerivedID); err != nil {
			return err
		}
	}
	return w.RefreshMessage(r.ID())
}
