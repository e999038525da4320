package browse

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// A cardList keeps a card of every memory in RAM, so that lists can be counted, filtered and entered at any row without
// reading the vault through. It is built when first asked for, and catches up from the log.
type cardList struct {
	mu  sync.Mutex
	seq int
	// cards are newest first. The slice is replaced, never changed.
	cards []*schema.Card
}

func (r *cardList) catchUp(tx *core.FullReader) ([]*schema.Card, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	changes, err := tx.CardsSince(r.seq)
	if err != nil {
		return nil, err
	}
	if changes.Whole {
		r.cards = nil
	}
	if r.seq = changes.Seq; len(changes.Cards) > 0 {
		r.cards = withCards(r.cards, changes.Cards)
	}
	return r.cards, nil
}

func (r *cardList) reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seq, r.cards = 0, nil
}

func withCards(old []*schema.Card, changed []schema.Card) []*schema.Card {
	// Sorted in place, so that they lie in RAM in the order that they are gone through.
	slices.SortFunc(changed, func(a, b schema.Card) int { return newestFirst(&a, &b) })
	fresh, replaced := make([]*schema.Card, len(changed)), make(map[memory.ID]bool, len(changed))
	for i := range changed {
		fresh[i], replaced[changed[i].ID] = &changed[i], true
	}
	merged := make([]*schema.Card, 0, len(old)+len(fresh))
	for _, card := range old {
		for len(fresh) > 0 && newestFirst(fresh[0], card) < 0 {
			merged, fresh = append(merged, fresh[0]), fresh[1:]
		}
		if !replaced[card.ID] {
			merged = append(merged, card)
		}
	}
	return append(merged, fresh...)
}

func newestFirst(a, b *schema.Card) int {
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.ID, a.ID))
}

// lookAtCards is ReadAsOwner with the wanted cards of one Block, or with no name of all.
func (s *Service) lookAtCards(ctx context.Context, caller wire.Caller, block string, wanted func(*schema.Card) bool, read func(*core.FullReader, []*schema.Card) error) error {
	return s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		blocks, err := r.ReadableBlocks(block)
		if err != nil {
			return err
		}
		all, err := s.cards.catchUp(r)
		if err != nil {
			return err
		}
		cards := make([]*schema.Card, 0, len(all))
		var last memory.ID
		var within bool
		for _, c := range all {
			if c.Block != last {
				last, within = c.Block, slices.ContainsFunc(blocks, func(b *memory.Block) bool { return b.ID == c.Block })
			}
			if within && wanted(c) {
				cards = append(cards, c)
			}
		}
		return read(r, cards)
	})
}
