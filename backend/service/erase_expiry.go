package service

import (
	"context"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const maxMessageDays = 36_500

func checkMessageDays(days int) error { return inRange("number of days", days, 0, maxMessageDays) }

// expiring returns the messages that a Block would lose under a limit. One that the curator has yet to read gets a day for that.
func (s *Service) expiring(tx *fullReader, c *catalog, block memory.ID, days int) ([]schema.Placement, error) {
	if days == 0 {
		return nil, nil
	}
	return tx.ExpiredMessages(block, days, s.curatorMode(c) != switchedOff)
}

// limitMessages sets a Block's limit, and applies it.
func (e *edit) limitMessages(b *memory.Block, days int) error {
	if err := checkMessageDays(days); err != nil {
		return err
	}
	b.MessageDays = days
	expired, err := e.service.expiring(e.fullReader, e.catalog, b.ID, days)
	if err != nil || len(expired) == 0 {
		return err
	}
	for _, p := range expired {
		e.reindex(b.ID, p.Message, nil)
	}
	e.erased = true
	return firstError(e.tx.ExpireMessages(expired), e.purge(b.ID, false))
}

// expireMessages applies every Block's limit, a deleted Block's too.
func (s *Service) expireMessages(ctx context.Context) error {
	if findIn(s.currentCatalog().Blocks, func(b *memory.Block) bool { return b.MessageDays > 0 }) == nil {
		return nil
	}
	err := s.changeAsOwner(ctx, Owner(), func(e *edit) error {
		doubted, err := doubtsClock(e.ledger)
		if doubted {
			return err
		}
		for _, b := range e.Blocks {
			err = firstError(err, e.limitMessages(&b, b.MessageDays))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.finishErasures(ctx)
}

// An ExpiryRequest asks what a limit on the target Block would take.
type ExpiryRequest struct {
	Target
	Days int `query:"days"`
}

// Expiring is the result of PreviewExpiry.
type Expiring struct {
	Messages int `json:"messages"`
}

// PreviewExpiry counts the messages that are past a limit, and changes nothing.
func (s *Service) PreviewExpiry(ctx context.Context, caller Caller, req ExpiryRequest) (count Expiring, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		b, err := v.required(req.Ref, memory.Read)
		if err = firstError(err, checkMessageDays(req.Days)); err != nil || req.Days == 0 {
			return err
		}
		expired, err := v.ExpiredMessages(b.ID, req.Days, false)
		count.Messages = len(expired)
		return err
	})
	return count, err
}
