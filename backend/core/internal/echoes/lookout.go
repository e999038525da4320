package echoes

import (
	"slices"

	"cairn/backend/echo"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// A Lookout tells whether a passage that has just been embedded calls for a new search.
type Lookout struct {
	Model   string
	Gauge   *echo.Gauge
	Sources []*memory.Message
}

func (w *Watch) Suspects(item *index.Item, vectors []memory.Vector) bool {
	const nearTurns = 6
	near := func(source *memory.Message) bool {
		after := int(item.Position) - source.Position
		return item.Conversation != nil && item.Conversation.ID == source.ConversationID && after > 0 && after <= nearTurns
	}
	if item.ID == w.ID() {
		return false
	}
	later := w.saidLater(item.Role, item.Time)
	return slices.ContainsFunc(w.Lookout.Sources, near) || !w.Local && w.Lookout.Gauge.Suspects(item, vectors, later || !w.told)
}
