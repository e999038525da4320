package cairn

import (
	"cairn/backend/memory"
	"cairn/backend/service"
)

// The requests and results are also the JSON of the HTTP API, whose OpenAPI document describes their fields.
type (
	// ID identifies a memory, message or Block. Its last eight characters do as well.
	ID = memory.ID
	// Memory is one durable statement, with the name of its Block.
	Memory = service.MemoryInfo
	// Block is one domain of the user's life.
	Block = service.BlockInfo
	// Scope holds labels to filter by inside a Block.
	Scope = memory.Scope
	// Type says what kind of statement a memory is, such as "fact" or "decision".
	Type = memory.Type

	// RememberRequest offers one statement.
	RememberRequest = service.RememberRequest
	// Remembered says what became of it.
	Remembered = service.Remembered
	// RecallRequest asks a question.
	RecallRequest = service.RecallRequest
	// RecallFilters narrow it.
	RecallFilters = service.RecallFilters
	// Recalled has the results, best first, and a context within the budget.
	Recalled = service.Recalled
	// ListRequest selects memories of one Block.
	ListRequest = service.ListRequest
	// MemoryList is one page of them.
	MemoryList = service.MemoryList
	// UpdateRequest changes the fields that it sets.
	UpdateRequest = service.UpdateRequest
	// SaveConversationRequest offers messages.
	SaveConversationRequest = service.SaveConversationRequest
	// Message is one of them.
	Message = service.NewMessage
	// Saved counts those that were new.
	Saved = service.Saved

	// Event tells a hook of a change or a query.
	Event = service.Event
	// EventKind says which.
	EventKind = service.EventKind
	// Right is what a grant allows.
	Right = memory.Right
	// Error is a failure that a person can act on: a code, a message and the next step.
	Error = memory.Error
)

// The kinds of event.
const (
	Add    = service.AddEvent
	Update = service.UpdateEvent
	Delete = service.DeleteEvent
	Query  = service.QueryEvent
)

// The rights. Write includes Read.
const (
	Read  = memory.Read
	Write = memory.Write
)
