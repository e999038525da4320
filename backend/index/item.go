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
	// Recorded is when the vault learnt this version, in Unix milliseconds.
	Recorded int64
	// Exactly one of Memory and Conversation is set.
	Memory       *Facets
	Conversation *Conversation
	Role         memory.Role
	Speaker      string
	// SourceID is the id that the input file gave.
	SourceID string
	Position int32
	// Outdated marks a message that says what has been corrected or superseded.
	Outdated bool
	// Work marks a message that is an episode's steps.
	Work bool
}

// Facets are the fields of a memory that recall filters and ranks by.
type Facets struct {
	Type                   memory.Type
	State                  memory.State
	Actor                  memory.Actor
	Author                 string
	Pinned, Lesson         bool
	Confidence, Importance float32
	// Labels is never nil. Most memories have none, and share one.
	*Labels
}

// Labels are the facets that few memories have.
type Labels struct {
	ValidTo, ExpiresAt  time.Time
	Tags, DeniedClients []string
	Metadata            map[string]string
	Scope               memory.Scope
}

var noLabels Labels

// A Conversation is what the messages of one conversation share.
type Conversation struct {
	ID    memory.ID
	Key   string
	Actor memory.Actor
	// Project is a label, and Folder where the conversation took place.
	Project, Folder string
	// DeniedClients is set in a copy that one message has to itself, which keeps every other Item small.
	DeniedClients []string
}

// DeniedClients returns the clients that the item is kept from.
func (it *Item) DeniedClients() []string {
	switch {
	case it.Memory != nil:
		return it.Memory.DeniedClients
	case it.Conversation != nil:
		return it.Conversation.DeniedClients
	default:
		return nil
	}
}

// Project returns the label of the item's project, or "".
func (it *Item) Project() string {
	if it.Memory != nil {
		return it.Memory.Scope.Project
	}
	return it.Conversation.Project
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
	labels := &noLabels
	if !m.ValidTo.IsZero() || !m.ExpiresAt.IsZero() || len(m.Tags)+len(m.DeniedClients)+len(m.Metadata) > 0 || m.Scope != (memory.Scope{}) {
		labels = &Labels{m.ValidTo, m.ExpiresAt, m.Tags, m.DeniedClients, m.Metadata, m.Scope}
	}
	return &Item{
		ID: m.ID, Text: m.Text, Time: m.ValidFrom, Recorded: m.Version.RecordedAt.UnixMilli(), SourceID: m.Origin.Ref,
		Memory: &Facets{
			Type: m.Type, State: m.State, Actor: m.Origin.Actor, Author: m.Author(), Pinned: m.Pinned, Lesson: m.IsLesson(),
			Confidence: float32(m.Confidence), Importance: float32(m.Importance), Labels: labels,
		},
	}
}

// MessageItem returns the item for what is visible of m, or nil when nothing is.
func MessageItem(m *memory.Message, conversation *Conversation) *Item {
	if m.Forgotten || m.WhollyWithheld() {
		return nil
	}
	if len(m.DeniedClients) > 0 {
		conversation = new(*conversation)
		conversation.DeniedClients = m.DeniedClients
	}
	return &Item{
		ID: m.ID, Text: m.VisibleText(), Time: m.Time, Recorded: m.RecordedAt.UnixMilli(), Conversation: conversation,
		Role: m.Role, Speaker: m.Speaker, SourceID: m.SourceID, Position: int32(m.Position), Outdated: m.Outdated, Work: m.Work,
	}
}

// ConversationOf returns the part of a conversation that its messages' items share.
func ConversationOf(c *memory.Conversation) *Conversation {
	return &Conversation{ID: c.ID, Key: c.Key, Actor: c.Actor, Project: c.Project, Folder: c.Folder}
}

// Memories returns the current and superseded memories, in order of arrival.
func (ix *Index) Memories() (found []*Item) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	for slot, item := range ix.items {
		if item != nil && item.Memory != nil && (slot == 0 || ix.items[slot-1] != item) {
			found = append(found, item)
		}
	}
	return found
}
