package service

import (
	"slices"
	"time"

	"cairn/backend/memory"
)

// seesConversation reports whether the caller may know that a conversation exists: not if restrictions take all of its messages.
func (v *reader) seesConversation(c *memory.Conversation) (bool, error) {
	if !v.reaches(c.BlockID) || v.caller.IsOwner() {
		return v.reaches(c.BlockID), nil
	}
	hidden, err := v.all.HiddenMessages(c.BlockID, v.caller.Client)
	if _, some := hidden[c.ID]; err != nil || !some {
		return err == nil, err
	}
	extent, err := v.all.Extent(c.ID)
	return err == nil && extent.Messages > hidden[c.ID], err
}

// hiddenMessages counts, by conversation, the messages of a Block that are kept from the caller.
func (v *reader) hiddenMessages(block memory.ID) (map[memory.ID]int, error) {
	if v.caller.IsOwner() {
		return nil, nil
	}
	return v.all.HiddenMessages(block, v.caller.Client)
}

// withoutHidden describes a conversation by the messages that the caller sees. It has no title, which may repeat any of the others.
func (v *reader) withoutHidden(info ConversationInfo) (ConversationInfo, []memory.Message, error) {
	messages, err := v.all.Messages(info.ID, -1)
	messages = slices.DeleteFunc(messages, func(m memory.Message) bool { return m.Forgotten || m.Work || !v.seesMessage(&m, info.BlockID) })
	info.Title, info.Messages, info.LastTime = "", len(messages), time.Time{}
	for i := range messages {
		if messages[i].Time.After(info.LastTime) {
			info.LastTime = messages[i].Time
		}
	}
	return info, messages, err
}

// disputes returns the memories that the caller may know to be in a conflict: not with one that it cannot see.
func (v *view) disputes(sh *shelf, current *standing) map[memory.ID]bool {
	hidden := func(c memory.Conflict) bool {
		earlier, later := sh.index.Get(c.Earlier), sh.index.Get(c.Later)
		return earlier == nil || later == nil || !v.seesItem(earlier) || !v.seesItem(later)
	}
	if v.caller.IsOwner() || !sh.index.Hides(v.caller.Client) {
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
