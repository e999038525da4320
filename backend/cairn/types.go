package cairn

import (
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// The requests and results are also the JSON of the HTTP API, whose OpenAPI document describes their fields.
type (
	// ID identifies a memory, message or Block. Its last eight characters do as well.
	ID = memory.ID
	// Memory is one durable statement, with the name of its Block.
	Memory = wire.MemoryInfo
	// Block is one domain of the user's life.
	Block = wire.BlockInfo
	// Scope holds labels to filter by inside a Block.
	Scope = memory.Scope
	// Type says what kind of statement a memory is, such as "fact" or "decision".
	Type = memory.Type

	// RememberRequest offers one statement.
	RememberRequest = wire.RememberRequest
	// Remembered says what became of it.
	Remembered = wire.Remembered
	// RecallRequest asks a question.
	RecallRequest = wire.RecallRequest
	// RecallFilters narrow it.
	RecallFilters = wire.RecallFilters
	// Recalled has the results, best first, and a context within the budget.
	Recalled = wire.Recalled
	// ListRequest selects memories of one Block.
	ListRequest = wire.ListRequest
	// MemoryList is one page of them.
	MemoryList = wire.MemoryList
	// UpdateRequest changes the fields that it sets.
	UpdateRequest = wire.UpdateRequest
	// SaveConversationRequest offers messages.
	SaveConversationRequest = wire.SaveConversationRequest
	// Message is one of them.
	Message = wire.NewMessage
	// Saved counts those that were new.
	Saved = wire.Saved

	// Event tells a hook of a change or a query.
	Event = wire.Event
	// EventKind says which.
	EventKind = wire.EventKind
	// Right is what a grant allows.
	Right = memory.Right
	// Error is a failure that a person can act on: a code, a message and the next step.
	Error = memory.Error
)

// The kinds of event.
const (
	Add    = wire.AddEvent
	Update = wire.UpdateEvent
	Delete = wire.DeleteEvent
	Query  = wire.QueryEvent
)

// The rights. Write includes Read.
const (
	Read  = memory.Read
	Write = memory.Write
)
