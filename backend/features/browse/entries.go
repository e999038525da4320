package browse

import (
	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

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
		e.Actor, e.State, e.Role, e.Speaker, e.Conversation = item.Conversation.Actor, memory.Current, item.Role, item.Speaker, item.Conversation.ID
		e.Work = item.Work
	}
	return e, true
}

func glanceAt(text, query string) string {
	if len(text) > entryBytes {
		return recall.ExcerptFor(text, query, entryTokens)
	}
	return text
}
