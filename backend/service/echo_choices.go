package service

import (
	"context"
	"maps"
	"slices"

	"cairn/backend/echo"
	"cairn/backend/memory"
)

// A WithholdRequest names messages and memories that say what the target says.
type WithholdRequest struct {
	Target
	// IDs defaults to all that ListEchoes calls possible.
	IDs []string `json:"ids,omitempty"`
}

// WithholdEchoes withholds more with a record that is forgotten, restricted or moved, until that is undone.
func (s *Service) WithholdEchoes(ctx context.Context, caller Caller, req WithholdRequest) (EchoList, error) {
	if err := firstError(caller.mustOwn(), inRange("number of ids", len(req.IDs), 0, maxBulk)); err != nil {
		return EchoList{}, err
	}
	err := s.withholding(ctx, caller, func(e *edit) error {
		r, err := e.find(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		chosen, err := e.chooseEchoes(ctx, r, req.IDs)
		if err != nil {
			return err
		}
		return each(chosen, e.takeChosen)
	})
	if err != nil {
		return EchoList{}, err
	}
	return s.ListEchoes(ctx, caller, EchoesRequest{Target: req.Target})
}

// takeChosen withholds an echo that the user has named, and what the curator drew from those words.
func (e *edit) takeChosen(one suspect) error {
	one.Verdict = echo.Verdict{Sure: one.Spans(), Level: echo.Certain}
	if err := e.tx.Unspare(one.id(), one.of.id()); err != nil {
		return err
	}
	if _, err := e.take(one.of, one.echoed); err != nil || one.message == nil {
		return err
	}
	drawn, err := drawnFrom(e.fullReader, []echoed{one.echoed})
	if err != nil {
		return err
	}
	delete(drawn, one.of.id())
	return each(slices.Sorted(maps.Keys(drawn)), func(id memory.ID) error {
		return e.withRecord(id, func(r record) error {
			whole := echoed{record: r}
			whole.Add(echo.Certain, memory.Span{End: len(r.text())})
			_, err := e.take(one.of, whole)
			return err
		})
	})
}

// chooseEchoes returns the possible echoes, or the named records: whole, where the search does not know them.
func (e *edit) chooseEchoes(ctx context.Context, of record, refs []string) ([]suspect, error) {
	watches, err := watchesOf(e.fullReader, of.id())
	if err != nil {
		return nil, err
	}
	if watches = slices.DeleteFunc(watches, func(w *watch) bool { return !w.Any() }); len(watches) == 0 {
		return nil, memory.Errorf(memory.Invalid, "Nothing can be withheld with %s, which is not withheld itself.", of.id().Short()).
			WithHint("Forget, deny, seal or move it first.")
	}
	possible, err := e.service.possibleEchoes(ctx, e.reader, of.id(), e.embedder)
	if err != nil || len(refs) == 0 {
		return possible, err
	}
	var chosen []suspect
	for _, ref := range refs {
		r, err := e.find(ref, memory.Read)
		if err != nil {
			return nil, err
		}
		if known := findIn(possible, func(one *suspect) bool { return one.id() == r.id() }); known != nil {
			chosen = append(chosen, *known)
			continue
		}
		at := slices.IndexFunc(watches, func(w *watch) bool { return w.within == r.block() })
		if r.id() == of.id() {
			continue
		}
		if at < 0 {
			return nil, memory.Errorf(memory.Invalid, "%s is not in a Block that %s is withheld from.", r.id().Short(), of.id().Short()).
				WithHint("Forget it by itself.")
		}
		whole := echoed{record: r}
		whole.Add(echo.Certain, memory.Span{End: len(r.text())})
		chosen = append(chosen, suspect{whole, watches[at]})
	}
	return chosen, nil
}

// spare shows a message that was taken for an echo, and keeps it from being taken for the same again.
func (e *edit) spare(r record) error {
	ties, err := e.Derived(r.id())
	if err != nil {
		return err
	}
	for _, d := range ties {
		if !d.Echo.Withholds() {
			continue
		}
		if err := e.tx.RemoveDerivation(d.ID); err != nil {
			return err
		}
		if err := e.tx.Spare(r.id(), d.DerivedID); err != nil {
			return err
		}
	}
	return e.refreshMessage(r.id())
}
