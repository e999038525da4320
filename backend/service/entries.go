package service

import (
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

// Texts longer than entryBytes are cut to entryTokens, so that a page of long notes is no slower than any other.
const (
	entryBytes  = 1200
	entryTokens = 200
)

// An Entry is one row of a list: a memory or a message, with no more text than a glance takes in.
type Entry struct {
	ID    memory.ID   `json:"id"`
	Kind  memory.Kind `json:"kind" enum:"memory,message"`
	Block string      `json:"block"`
	Text  string      `json:"text"`
	// Time is since when a memory has held, or when a message was sent.
	Time   time.Time    `json:"time"`
	Actor  memory.Actor `json:"actor"`
	State  memory.State `json:"state"`
	Type   memory.Type  `json:"type,omitempty"`
	Tags   []string     `json:"tags,omitempty"`
	Pinned bool         `json:"pinned,omitempty"`
	Core   bool         `json:"core,omitempty"`

	Role         memory.Role `json:"role,omitempty"`
	Speaker      string      `json:"speaker,omitempty"`
	Conversation memory.ID   `json:"conversation,omitempty"`
	// Work says that Text is the steps of an episode.
	Work bool `json:"work,omitempty"`
}

// entriesOf reads from the vault only what no index holds: a page of scattered rows takes long to decrypt.
func (s *Service) entriesOf(v *fullReader, cards []*schema.Card, query string) ([]Entry, error) {
	entries := make([]Entry, 0, len(cards))
	for _, c := range cards {
		block := v.blockByID(c.Block)
		if entry, ok := s.indexedEntry(block, c.ID, query); ok {
			entries = append(entries, entry)
			continue
		}
		found, err := v.FindMemories(string(c.ID))
		if err != nil {
			return nil, err
		}
		for _, m := range found {
			entries = append(entries, Entry{
				ID: m.ID, Kind: memory.MemoryKind, Block: block.Name, Text: glanceAt(ownersText(&m), query), Time: m.ValidFrom,
				Actor: m.Origin.Actor, State: m.State, Type: m.Type, Tags: m.Tags, Pinned: m.Pinned, Core: m.Core,
			})
		}
	}
	return entries, nil
}

func (s *Service) indexedEntry(block *memory.Block, id memory.ID, query string) (Entry, bool) {
	var item *index.Item
	if ix, whole := s.indexSoFar(block.ID); whole {
		item = ix.Get(id)
	}
	if item == nil {
		return Entry{}, false
	}
	e := Entry{ID: id, Kind: item.Kind(), Block: block.Name, Text: glanceAt(item.Text, query), Time: item.Time}
	if m := item.Memory; m != nil {
		e.Actor, e.State, e.Type, e.Tags, e.Pinned = m.Actor, m.State, m.Type, m.Tags, m.Pinned
		e.Core = s.inCore(block.ID, id)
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
