package core

import (
	"context"
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// CarryRestrictions makes each memory of a restored vault at least as restricted as it is in a later one, with all that follows from that.
func CarryRestrictions(ctx context.Context, opts Options, restored, later *vault.Vault) error {
	s, err := Open(ctx, opts, restored)
	if err != nil {
		return err
	}
	defer s.stop()
	return later.Read(ctx, func(from *vault.Queries) error {
		restricted, err := from.AllRestricted()
		if err != nil {
			return err
		}
		if len(restricted) > 0 {
			s.loadIndexes(ctx) // a restriction spreads to what repeats its words
		}
		return s.WriteAsOwner(ctx, wire.Owner(), func(w *Writer) error {
			for i := range restricted {
				if err := lists.FirstError(w.bringQuoter(from, restricted[i]), w.Tighten(restricted[i].ID, &restricted[i])); err != nil {
					return err
				}
			}
			return w.narrowChanged(from)
		})
	})
}

// narrowChanged is for memories that have since been given a narrower visibility or audience.
func (w *Writer) narrowChanged(from *vault.Queries) error {
	changes, err := vault.ChangedMemories(w.Queries, from, nil)
	for i := 0; i < len(changes) && err == nil; i++ {
		if changes[i].BlockBefore != "" && changes[i].BlockAfter != "" {
			var found []memory.Memory
			if found, err = from.FindMemories(string(changes[i].ID)); err == nil {
				err = w.Tighten(changes[i].ID, &found[0])
			}
		}
	}
	return err
}

// bringQuoter adds a restricted memory that is newer than the snapshot, if it was drawn from something in it. Only
// through the memory is that source withheld.
func (w *Writer) bringQuoter(from *vault.Queries, m memory.Memory) error {
	have, haveErr := w.FindMemories(string(m.ID))
	sources, err := from.Ties(m.ID)
	if err := lists.FirstError(haveErr, err); err != nil || len(have) > 0 || !w.Reaches(m.BlockID) {
		return err
	}
	sources = slices.DeleteFunc(sources, func(d memory.Derivation) bool {
		here := false
		err = lists.FirstError(err, w.WithRecord(d.SourceID, func(memory.Record) error { here = true; return nil }))
		return !here
	})
	if err != nil || len(sources) == 0 {
		return err
	}
	if m, err = from.Opened(m); err != nil {
		return err
	}
	for _, d := range sources {
		err = lists.FirstError(err, w.tx.ReceiveDerivation(d))
	}
	r := w.NewReceiver(false)
	merge, _, planErr := r.PlanArrival(intake.Admitted{m})
	if err := lists.FirstError(err, planErr); err != nil {
		return err
	}
	return lists.FirstError(r.StoreMerge(merge), r.Finish())
}
