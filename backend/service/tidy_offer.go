package service

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/backend/memory"
)

const (
	tidyDeclinedKey = "tidy-declined"
	tidyExamples    = 3
	// Status is asked for often, so a search that took longer than slowSearch stands for slowSearchKept.
	slowSearch     = 100 * time.Millisecond
	slowSearchKept = time.Minute
)

// A TidyOffer says how much Tidy would archive. It is empty once the user has declined.
type TidyOffer struct {
	Count    int     `json:"count"`
	Examples []Named `json:"examples"`
}

// An untouchedSearch keeps ids and no words, so that nothing forgotten or erased is shown from it.
type untouchedSearch struct {
	ids   []memory.ID
	until time.Time
}

type lastSearch struct {
	atomic.Pointer[untouchedSearch]
}

func (l *lastSearch) drop() { l.Store(nil) }

func (s *Service) offeredForTidying(ctx context.Context, c *catalog) (ids []memory.ID, err error) {
	if c.Settings[tidyDeclinedKey] != "" {
		return nil, nil
	}
	began := time.Now()
	if last := s.untouched.Load(); last != nil && began.Before(last.until) {
		return last.ids, nil
	}
	err = s.inspect(ctx, func(tx *fullReader) error {
		found, err := untouchedMemories(tx, c)
		for _, m := range found {
			ids = append(ids, m.ID)
		}
		return err
	})
	if err == nil && time.Since(began) > slowSearch {
		s.untouched.Store(&untouchedSearch{ids, time.Now().Add(slowSearchKept)})
	}
	return ids, err
}

func tidyWarnings(untouched int) []string {
	if untouched == 0 {
		return nil
	}
	what := humanize.Comma(int64(untouched)) + " memories"
	if untouched == 1 {
		what = "1 memory"
	}
	return []string{fmt.Sprintf("An earlier release's rules, which kept much that is of no use, drew %s that nobody has touched. "+
		"`cairn curator tidy` archives those, reversibly, and reads your conversations again. `cairn curator tidy --decline` ends this offer.", what)}
}

// OfferTidy counts what the old rules drew and nobody touched, with examples from across it.
func (s *Service) OfferTidy(ctx context.Context, caller Caller, _ Nothing) (offer TidyOffer, err error) {
	if err := caller.mustOwn(); err != nil {
		return offer, err
	}
	ids, err := s.offeredForTidying(ctx, s.currentCatalog())
	if err != nil {
		return offer, err
	}
	sample := make([]memory.ID, min(len(ids), tidyExamples))
	for i := range sample {
		sample[i] = ids[i*len(ids)/len(sample)]
	}
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		examples, err := stillUntouched(v, sample)
		offer = TidyOffer{Count: len(ids), Examples: nameAll(examples)}
		return err
	})
	return offer, err
}

// DeclineTidy ends the offer for good. Tidy still works when it is asked for.
func (s *Service) DeclineTidy(ctx context.Context, caller Caller, _ Nothing) (Nothing, error) {
	return Nothing{}, s.changeAsOwner(ctx, caller, func(e *edit) error { return e.putSetting(tidyDeclinedKey, "true") })
}
