package index

import (
	"time"

	"cairn/backend/memory"
)

// An Item is a memory or a message as recall needs it. It does not change once it is in an index.
type Item struct {
	ID   memory.ID
	Text string
	// Time is when a message was sent, or since when a memory has held.
	Time time.Time
	// Exactly one of Memory and Conversation is set.
	Memory       *Facets
	Conversation *Conversation
	Role         memory.Role
	Speaker      string
	// SourceID is the id that the input file gave.
	SourceID string
	// Outdated marks a message that backs a superseded memory.
	Outdated bool
}

// Facets are the fields of a memory that recall filters by.
type Facets struct {
	Type               memory.Type
	State              memory.State
	Pinned             bool
	ValidTo, ExpiresAt time.Time
	DeniedClients      []string
}

// A Conversation is what the messages of one conversation share.
type Conversation struct {
	ID  memory.ID
	Key string
}

// Kind says whether the item is a memory or a message.
func (it *Item) Kind() memory.Kind {
	if it.Memory != nil {
		return memory.MemoryKind
	}
	return memory.MessageKind
}

// MemoryItem returns the item for m, or nil when m must not be searchable.
func MemoryItem(m *memory.Memory) *Item {
	if m.State != memory.Current && m.State != memory.Superseded || len(m.Sealed) > 0 {
		return nil
	}
	return &Item{
		ID: m.ID, Text: m.Text, Time: m.ValidFrom, SourceID: m.Origin.Ref,
		Memory: &Facets{
			Type: m.Type, State: m.State, Pinned: m.Pinned,
			ValidTo: m.ValidTo, ExpiresAt: m.ExpiresAt, DeniedClients: m.DeniedClients,
		},
	}
}

// MessageItem returns the item for what is visible of m, or nil when nothing is.
func MessageItem(m *memory.Message, conversation *Conversation) *Item {
	text := m.VisibleText()
	if m.Forgotten || text == memory.WithheldMark {
		return nil
	}
	return &Item{
		ID: m.ID, Text: text, Time: m.Time, Conversation: conversation,
		Role: m.Role, Speaker: m.Speaker, SourceID: m.SourceID, Outdated: m.Outdated,
	}
}
