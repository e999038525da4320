package service

import (
	"context"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/project"
)

// Discarded counts what DiscardKeptOut removed.
type Discarded struct {
	Conversations int `json:"conversations"`
	Messages      int `json:"messages"`
	Memories      int `json:"memories"`
}

// DiscardKeptOut removes what waits in the inbox of the projects that rules keep out. Unlike an erasure it bars nothing,
// so their files can be read again if a rule is lifted.
func (s *Service) DiscardKeptOut(ctx context.Context, caller Caller, _ Nothing) (Discarded, error) {
	entries, err := s.keptOutEntries(ctx, caller)
	if err != nil || len(entries) == 0 {
		return Discarded{}, err
	}
	var done Undone
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		messages, memories, err := e.contentsOf(entries)
		if err != nil {
			return err
		}
		if err := e.takeBackMessages(messages, &done); err != nil {
			return err
		}
		return e.removeMemories(memories, &done)
	})
	return Discarded{done.Conversations, done.Messages, done.Memories}, err
}

func (s *Service) keptOutEntries(ctx context.Context, caller Caller) ([]InboxEntry, error) {
	entries, c, err := s.inboxEntries(ctx, caller)
	if err != nil {
		return nil, err
	}
	locate := c.locator()
	return slices.DeleteFunc(entries, func(e InboxEntry) bool { return !c.keepsOut(c.whereWas(&e.said, locate(e.Folder))) }), nil
}

func (c *catalog) keepsOut(at project.Location) bool {
	rule := at.Rule(c.Rules)
	return rule != nil && rule.BlockID == ""
}

// contentsOf returns what some entries still have in the inbox. What was forgotten is left, so that no file can bring it back.
func (e *edit) contentsOf(entries []InboxEntry) (messages []schema.Placement, memories []memory.Memory, err error) {
	var ids []memory.ID
	for _, entry := range entries {
		if ids = append(ids, entry.notes...); entry.notes != nil {
			continue
		}
		placed, err := e.waitingMessages(entry.ID)
		if err != nil {
			return nil, nil, err
		}
		drawn, err := e.DerivedFromConversation(entry.ID)
		if err != nil {
			return nil, nil, err
		}
		messages, ids = append(messages, placed...), append(ids, drawn...)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		found, err := e.FindMemories(string(id))
		if err != nil {
			return nil, nil, err
		}
		if len(found) > 0 && found[0].State != memory.Forgotten && e.blockByID(found[0].BlockID).IsInbox() {
			memories = append(memories, found[0])
		}
	}
	return messages, memories, nil
}

func (e *edit) waitingMessages(conversation memory.ID) (placed []schema.Placement, err error) {
	c, err := e.ConversationByID(conversation)
	if err != nil || c == nil || !e.blockByID(c.BlockID).IsInbox() {
		return nil, err
	}
	all, err := e.Messages(c.ID, -1)
	for _, m := range all {
		if !m.Forgotten || m.Rewound {
			placed = append(placed, schema.Placement{Block: c.BlockID, Conversation: c.ID, Message: m.ID, Said: !m.Work && !m.Forgotten})
		}
	}
	return placed, err
}
