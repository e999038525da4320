package core

import (
	"strings"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Find looks up a memory or a message by id or short id. One that the caller may not see is not found.
func (r *Reader) Find(ref string, need memory.Right) (memory.Record, error) {
	ref = wire.CleanRef(ref)
	found, err := r.all.LookUp(ref)
	if err != nil {
		return memory.Record{}, err
	}
	var visible []memory.Record
	var ids []string
	for _, record := range found {
		if r.Shows(record) {
			visible, ids = append(visible, record), append(ids, string(record.ID()))
		}
	}
	switch len(visible) {
	case 0:
		return memory.Record{}, wire.ErrNoSuchID()
	case 1:
		return visible[0], r.MustAllow(visible[0].Block(), need)
	default:
		return memory.Record{}, wire.ErrAmbiguous(ids)
	}
}

// FindMemory is Find for a use case that a message makes no sense for. Only the owner finds a forgotten memory.
func (r *Reader) FindMemory(ref string, need memory.Right) (*memory.Memory, error) {
	record, err := r.Find(ref, need)
	switch {
	case err != nil:
		return nil, err
	case record.IsForgotten() && !r.Caller.IsOwner():
		return nil, wire.ErrNoSuchID()
	case record.Memory == nil:
		return nil, memory.Errorf(memory.Invalid, "%s is a message, which is kept as it was said.", record.ID().Short()).
			WithHint("Remember the right statement instead, or forget the message.")
	}
	return record.Memory, nil
}

// FindConversation is Find for a conversation, which may also be named by its id in its source.
func (r *Reader) FindConversation(ref string, need memory.Right) (*memory.Conversation, error) {
	found, err := r.all.FindConversations(strings.TrimSpace(ref))
	if err != nil {
		return nil, err
	}
	var match *memory.Conversation
	var ids []string
	for i := range found {
		if seen, err := r.seesConversation(&found[i]); err != nil {
			return nil, err
		} else if seen {
			match, ids = &found[i], append(ids, string(found[i].ID))
		}
	}
	switch len(ids) {
	case 0:
		return nil, memory.Errorf(memory.NotFound, "No conversation has that id.").WithHint("`cairn conversations` lists them.")
	case 1:
		return match, r.MustAllow(match.BlockID, need)
	default:
		return nil, wire.ErrAmbiguous(ids)
	}
}
