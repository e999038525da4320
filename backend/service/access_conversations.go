package service

import (
	"slices"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

// seesConversation reports whether the caller may know that a conversation exists: not if restrictions take all of its messages.
func (v *view) seesConversation(tx *vault.Tx, c *memory.Conversation) (bool, error) {
	if !v.reaches(c.BlockID) || v.caller.owner {
		return v.reaches(c.BlockID), nil
	}
	hidden, err := tx.HiddenMessages(c.BlockID, v.caller.Client)
	if err != nil || hidden[c.ID] == 0 {
		return err == nil, err
	}
	extent, err := tx.Extent(c.ID)
	return err == nil && extent.Messages > hidden[c.ID], err
}

// titleOf returns a conversation's title, unless anything in it is kept from the caller: a title may repeat any of it.
func (v *view) titleOf(tx *vault.Tx, c *memory.Conversation) (string, error) {
	title, err := tx.ShownTitle(c)
	if err != nil || title == "" || v.caller.owner {
		return title, err
	}
	hidden, err := tx.HiddenMessages(c.BlockID, v.caller.Client)
	if err != nil || hidden[c.ID] > 0 {
		return "", err
	}
	return title, nil
}

// extentOf measures the messages of a conversation that the caller sees.
func (v *view) extentOf(tx *vault.Tx, c *memory.Conversation) (vault.Extent, error) {
	if v.caller.owner {
		return tx.Extent(c.ID)
	}
	messages, err := tx.Messages(c.ID, -1)
	messages = slices.DeleteFunc(messages, func(m memory.Message) bool { return m.Forgotten || !v.seesMessage(&m, c.BlockID) })
	extent := vault.Extent{Messages: len(messages), NextPosition: len(messages)}
	for i := range messages {
		if messages[i].Time.After(extent.LastTime) {
			extent.LastTime = messages[i].Time
		}
	}
	return extent, err
}

// disputes returns the memories that the caller may know to be in a conflict: not with one that it cannot see.
func (v *view) disputes(sh *shelf, current *standing) map[memory.ID]bool {
	hidden := func(c memory.Conflict) bool {
		earlier, later := sh.index.Get(c.Earlier), sh.index.Get(c.Later)
		return earlier == nil || later == nil || !v.seesItem(earlier) || !v.seesItem(later)
	}
	if v.caller.owner || !sh.index.Hides(v.caller.Client) {
		return current.disputed
	}
	disputed := map[memory.ID]bool{}
	for _, c := range current.conflicts {
		if !hidden(c) {
			disputed[c.Earlier], disputed[c.Later] = true, true
		}
	}
	return disputed
}
