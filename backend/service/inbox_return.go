package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
)

// ReturnToInbox undoes a sorting. What a Block redacted on the way in stays redacted.
func (s *Service) ReturnToInbox(ctx context.Context, caller Caller, req Placed) (Nothing, error) {
	if err := caller.mustOwn(); err != nil {
		return Nothing{}, err
	}
	var entries []InboxEntry
	for _, id := range req.Conversations {
		entries = append(entries, InboxEntry{ID: id})
	}
	if len(req.Notes) > 0 {
		entries = append(entries, InboxEntry{notes: slices.Compact(slices.Sorted(slices.Values(req.Notes)))})
	}
	for i := range entries {
		entries[i].Suggested = memory.InboxBlock
	}
	_, err := s.moveEntries(ctx, entries)
	return Nothing{}, err
}
