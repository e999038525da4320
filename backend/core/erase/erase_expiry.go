package erase

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// ExpireMessages applies every Block's limit, a deleted Block's too.
func (s *Service) ExpireMessages(ctx context.Context) error {
	if lists.Find(s.Catalog().Blocks, func(b *memory.Block) bool { return b.MessageDays > 0 }) == nil {
		return nil
	}
	err := s.WriteAsOwner(ctx, wire.Owner(), func(w *core.Writer) error {
		doubted, err := doubtsClock(w.Ledger)
		if doubted {
			return err
		}
		for _, b := range w.Blocks {
			err = lists.FirstError(err, w.LimitMessages(&b, b.MessageDays))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.finishErasures(ctx)
}

// PreviewExpiry counts the messages that are past a limit, and changes nothing.
func (s *Service) PreviewExpiry(ctx context.Context, caller wire.Caller, req wire.ExpiryRequest) (count wire.Expiring, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		b, err := r.NamedBlock(req.Ref, memory.Read)
		if err = lists.FirstError(err, core.CheckMessageDays(req.Days)); err != nil || req.Days == 0 {
			return err
		}
		expired, err := r.ExpiredMessages(b.ID, req.Days, false)
		count.Messages = len(expired)
		return err
	})
	return count, err
}
