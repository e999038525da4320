package browse

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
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

func (l *cardList) catchUp(r *core.FullReader) ([]*schema.Card, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	changes, err := r.CardsSince(l.seq)
	if err != nil {
		return nil, err
	}
	if changes.Whole {
		l.cards = nil
	}
	if l.seq = changes.Seq; len(changes.Cards) > 0 {
		l.cards = withCards(l.cards, changes.Cards)
	}
	return l.cards, nil
}

func (l *cardList) reset() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seq, l.cards = 0, nil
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

type (
	cardFilter func(*schema.Card) bool
	cardReader func(*core.FullReader, []*schema.Card) error
)

// readCards is ReadAsOwner with the wanted cards of one Block, or with no name of all.
func (s *Service) readCards(ctx context.Context, caller wire.Caller, block string, wanted cardFilter, read cardReader) error {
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

// Texts longer than entryBytes are cut to entryTokens, so that a page of long notes is no slower than any other.
const (
	entryBytes  = 1200
	entryTokens = 200
)

// entriesOf reads from the vault only what no index holds: a page of scattered rows takes long to decrypt.
func (s *Service) entriesOf(r *core.FullReader, cards []*schema.Card, query string) ([]wire.Entry, error) {
	entries := make([]wire.Entry, 0, len(cards))
	for _, c := range cards {
		block := r.BlockByID(c.Block)
		if entry, ok := s.indexedEntry(block, c.ID, query); ok {
			entries = append(entries, entry)
			continue
		}
		found, err := r.FindMemories(string(c.ID))
		if err != nil {
			return nil, err
		}
		for _, m := range found {
			entries = append(entries, wire.Entry{
				ID: m.ID, Kind: memory.MemoryKind, Block: block.Name, Text: glanceAt(memory.OwnersText(&m), query), Time: m.ValidFrom,
				Actor: m.Origin.Actor, State: m.State, Type: m.Type, Tags: m.Tags, Pinned: m.Pinned, Core: m.Core,
			})
		}
	}
	return entries, nil
}

func (s *Service) indexedEntry(block *memory.Block, id memory.ID, query string) (wire.Entry, bool) {
	var item *index.Item
	if ix, whole := s.IndexSoFar(block.ID); whole {
		item = ix.Get(id)
	}
	if item == nil {
		return wire.Entry{}, false
	}
	e := wire.Entry{ID: id, Kind: item.Kind(), Block: block.Name, Text: glanceAt(item.Text, query), Time: item.Time}
	if m := item.Memory; m != nil {
		e.Actor, e.State, e.Type, e.Tags, e.Pinned = m.Actor, m.State, m.Type, m.Tags, m.Pinned
		e.Core = s.InCore(block.ID, id)
	} else {
		e.Actor, e.Conversation = item.Conversation.Actor, item.Conversation.ID
		e.State, e.Role, e.Speaker, e.Work = memory.Current, item.Role, item.Speaker, item.Work
	}
	return e, true
}

func glanceAt(text, query string) string {
	if len(text) > entryBytes {
		return recall.ExcerptFor(text, query, entryTokens)
	}
	return text
}
