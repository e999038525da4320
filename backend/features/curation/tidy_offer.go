package curation

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	tidyDeclinedKey = "tidy-declined"
	tidyExamples    = 3
	// Status is asked for often, so a search that took longer than slowSearch stands for slowSearchKept.
	slowSearch     = 100 * time.Millisecond
	slowSearchKept = time.Minute
)

// An untouchedSearch keeps ids and no words, so that nothing forgotten or erased is shown from it.
type untouchedSearch struct {
	ids   []memory.ID
	until time.Time
}

// OfferedForTidying returns the memories that Tidy would archive, unless the user has declined that.
func (s *Service) OfferedForTidying(ctx context.Context, c *access.Catalog) (ids []memory.ID, err error) {
	if c.Settings[tidyDeclinedKey] != "" {
		return nil, nil
	}
	began := time.Now()
	if last := s.untouched.Load(); last != nil && began.Before(last.until) {
		return last.ids, nil
	}
	err = s.Inspect(ctx, func(r *core.FullReader) error {
		found, err := untouchedMemories(r)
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

// TidyWarnings makes the offer in words.
func TidyWarnings(untouched int) []string {
	if untouched == 0 {
		return nil
	}
	what := humanize.Comma(int64(untouched)) + " " + english.PluralWord(untouched, "memory", "memories")
	return []string{"An earlier release's rules, which kept much that is of no use, drew " + what + " that nobody has touched. " +
		"`cairn curator tidy` archives those, reversibly, and reads your conversations again. " +
		"`cairn curator tidy --decline` ends this offer."}
}

// OfferTidy counts what the old rules drew and nobody touched, with examples from across it.
func (s *Service) OfferTidy(ctx context.Context, caller wire.Caller, _ wire.Nothing) (offer wire.TidyOffer, err error) {
	if err := caller.MustOwn(); err != nil {
		return offer, err
	}
	ids, err := s.OfferedForTidying(ctx, s.Catalog())
	if err != nil {
		return offer, err
	}
	sample := make([]memory.ID, min(len(ids), tidyExamples))
	for i := range sample {
		sample[i] = ids[i*len(ids)/len(sample)]
	}
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		examples, err := stillUntouched(r, sample)
		offer = wire.TidyOffer{Count: len(ids), Examples: core.NameAll(examples)}
		return err
	})
	return offer, err
}

// DeclineTidy ends the offer for good. Tidy still works when it is asked for.
func (s *Service) DeclineTidy(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Nothing, error) {
	return wire.Nothing{}, s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.Undoable("Declined to tidy")
		return w.PutSetting(tidyDeclinedKey, "true")
	})
}
