package memories

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// ListEchoes returns what is withheld with a record, and what may say it too and is not.
func (s *Service) ListEchoes(ctx context.Context, caller wire.Caller, req wire.EchoesRequest) (list wire.EchoList, err error) {
	embedder, err := s.ReadyToWeigh(ctx, caller)
	if err != nil {
		return list, err
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		record, err := r.Find(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		if list.Withheld, err = r.WithheldWith(record, req.Reveal); err != nil {
			return err
		}
		possible, err := s.PossibleEchoes(ctx, r.Reader, record.ID(), embedder)
		list.Possible = core.DescribeEchoes(r.View, possible)
		return err
	})
	return list, err
}

// WithholdEchoes withholds more with a record that is forgotten, restricted or moved, until that is undone.
func (s *Service) WithholdEchoes(ctx context.Context, caller wire.Caller, req wire.WithholdRequest) (wire.EchoList, error) {
	if err := lists.FirstError(caller.MustOwn(), wire.InRange("number of ids", len(req.IDs), 0, memory.MaxBulk)); err != nil {
		return wire.EchoList{}, err
	}
	err := s.WriteWithholding(ctx, caller, func(w *core.Writer) error {
		r, err := w.Find(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		w.Undoable("Withheld more of what repeats", r.ID())
		chosen, err := w.ChooseEchoes(ctx, r, req.IDs)
		if err != nil {
			return err
		}
		return lists.Each(chosen, w.TakeChosen)
	})
	if err != nil {
		return wire.EchoList{}, err
	}
	return s.ListEchoes(ctx, caller, wire.EchoesRequest{Target: req.Target})
}
