package history

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// DiscardKeptOut removes what waits in the inbox of the projects that rules keep out. Unlike an erasure it bars nothing,
// so their files can be read again if a rule is lifted.
func (s *Service) DiscardKeptOut(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Discarded, error) {
	entries, err := s.keptOutEntries(ctx, caller)
	if err != nil || len(entries) == 0 {
		return wire.Discarded{}, err
	}
	var done wire.Undone
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.NotUndoable("Discarded what is kept out")
		messages, memories, err := contentsOf(w, entries)
		if err != nil {
			return err
		}
		if err := takeBackMessages(w, messages, &done); err != nil {
			return err
		}
		return removeMemories(w, memories, &done)
	})
	return wire.Discarded{Conversations: done.Conversations, Messages: done.Messages, Memories: done.Memories}, err
}

func (s *Service) keptOutEntries(ctx context.Context, caller wire.Caller) ([]wire.InboxEntry, error) {
	entries, c, err := s.inboxEntries(ctx, caller)
	if err != nil {
		return nil, err
	}
	locate := c.Locator()
	return slices.DeleteFunc(entries, func(e wire.InboxEntry) bool { return !c.KeepsOut(c.WhereWas(&e.Said, locate(e.Folder))) }), nil
}

// contentsOf returns what some entries still have in the inbox. What was forgotten is left, so that no file can bring it back.
func contentsOf(w *core.Writer, entries []wire.InboxEntry) (messages []schema.Placement, memories []memory.Memory, err error) {
	var ids []memory.ID
	for _, entry := range entries {
		if ids = append(ids, entry.Notes...); entry.Notes != nil {
			continue
		}
		placed, err := waitingMessages(w, entry.ID)
		if err != nil {
			return nil, nil, err
		}
		drawn, err := w.DerivedFromConversation(entry.ID)
		if err != nil {
			return nil, nil, err
		}
		messages, ids = append(messages, placed...), append(ids, drawn...)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		found, err := w.FindMemories(string(id))
		if err != nil {
			return nil, nil, err
		}
		if len(found) > 0 && found[0].State != memory.Forgotten && w.BlockByID(found[0].BlockID).IsInbox() {
			memories = append(memories, found[0])
		}
	}
	return messages, memories, nil
}

func waitingMessages(w *core.Writer, conversation memory.ID) (placed []schema.Placement, err error) {
	c, err := w.ConversationByID(conversation)
	if err != nil || c == nil || !w.BlockByID(c.BlockID).IsInbox() {
		return nil, err
	}
	all, err := w.Messages(c.ID, -1)
	for _, m := range all {
		if !m.Forgotten || m.Rewound {
			placed = append(placed, schema.Placement{Block: c.BlockID, Conversation: c.ID, Message: m.ID, Said: !m.Work && !m.Forgotten})
		}
	}
	return placed, err
}
