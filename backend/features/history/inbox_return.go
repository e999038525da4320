package history

import (
	"context"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// ReturnToInbox undoes a sorting. What a Block redacted on the way in stays redacted.
func (s *Service) ReturnToInbox(ctx context.Context, caller wire.Caller, req wire.Placed) (wire.Nothing, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Nothing{}, err
	}
	var entries []wire.InboxEntry
	for _, id := range req.Conversations {
		entries = append(entries, wire.InboxEntry{ID: id})
	}
	if len(req.Notes) > 0 {
		entries = append(entries, wire.InboxEntry{Notes: slices.Compact(slices.Sorted(slices.Values(req.Notes)))})
	}
	for i := range entries {
		entries[i].Suggested = memory.InboxBlock
	}
	_, err := s.moveEntries(ctx, entries)
	return wire.Nothing{}, err
}
