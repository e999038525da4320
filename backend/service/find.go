package service

import (
	"strings"

	"cairn/backend/memory"
)

// A record is a memory, or a message with its conversation.
type record struct {
	memory       *memory.Memory
	message      *memory.Message
	conversation *memory.Conversation
}

func (r record) id() memory.ID {
	if r.memory != nil {
		return r.memory.ID
	}
	return r.message.ID
}

func (r record) kind() memory.Kind {
	if r.memory != nil {
		return memory.MemoryKind
	}
	return memory.MessageKind
}

// text is all of it, whatever is withheld.
func (r record) text() string {
	if r.memory != nil {
		return r.memory.Text
	}
	return r.message.Text
}

func (r record) block() memory.ID {
	if r.memory != nil {
		return r.memory.BlockID
	}
	return r.conversation.BlockID
}

func (r record) forgotten() bool {
	return r.memory != nil && r.memory.State == memory.Forgotten || r.message != nil && r.message.Forgotten
}

func (r record) visibleText() string {
	if r.memory != nil {
		return ownersText(r.memory)
	}
	return r.message.VisibleText()
}

// cleanRef accepts an id as it is printed in a context.
func cleanRef(ref string) string { return strings.ToLower(strings.Trim(ref, "[] \t\n")) }

// find looks up a memory or a message by id or short id. One that the caller may not see is not found.
func (v *reader) find(ref string, need memory.Right) (record, error) {
	ref = cleanRef(ref)
	found, err := v.all.lookUp(ref)
	if err != nil {
		return record{}, err
	}
	var visible []record
	var ids []string
	for _, r := range found {
		if v.shows(r) {
			visible, ids = append(visible, r), append(ids, string(r.id()))
		}
	}
	switch len(visible) {
	case 0:
		return record{}, errNoSuchID()
	case 1:
		return visible[0], v.allow(visible[0].block(), need)
	default:
		return record{}, errAmbiguous(ids)
	}
}

func (v *view) shows(r record) bool {
	return r.memory != nil && v.sees(r.memory) || r.message != nil && v.seesMessage(r.message, r.block())
}

// findMemory is find for a use case that a message makes no sense for. Only the owner finds a forgotten memory.
func (v *reader) findMemory(ref string, need memory.Right) (*memory.Memory, error) {
	r, err := v.find(ref, need)
	switch {
	case err != nil:
		return nil, err
	case r.forgotten() && !v.caller.IsOwner():
		return nil, errNoSuchID()
	case r.memory == nil:
		return nil, memory.Errorf(memory.Invalid, "%s is a message, which is kept as it was said.", r.id().Short()).
			WithHint("Remember the right statement instead, or forget the message.")
	}
	return r.memory, nil
}

func (v *reader) findConversation(ref string, need memory.Right) (*memory.Conversation, error) {
	found, err := v.all.FindConversations(strings.TrimSpace(ref))
	if err != nil {
		return nil, err
	}
	var match *memory.Conversation
	var ids []string
	for i := range found {
		if seen, err := v.seesConversation(&found[i]); err != nil {
			return nil, err
		} else if seen {
			match, ids = &found[i], append(ids, string(found[i].ID))
		}
	}
	switch len(ids) {
	case 0:
		return nil, memory.Errorf(memory.NotFound, "No conversation has that id.").WithHint("`cairn conversations` lists them.")
	case 1:
		return match, v.allow(match.BlockID, need)
	default:
		return nil, errAmbiguous(ids)
	}
}

func errNoSuchID() error {
	return memory.Errorf(memory.NotFound, "No memory has that id.").WithHint("Recall or list memories to get their ids.")
}

func errAmbiguous(ids []string) error {
	return memory.Errorf(memory.Invalid, "That id fits more than one record.").WithHint("Use one of: %s.", strings.Join(ids, ", "))
}

// lookUp checks no access.
func (tx *fullReader) lookUp(ref string) ([]record, error) {
	memories, err := tx.FindMemories(ref)
	if err != nil {
		return nil, err
	}
	messages, err := tx.FindMessages(ref)
	if err != nil {
		return nil, err
	}
	var found []record
	for i := range memories {
		found = append(found, record{memory: &memories[i]})
	}
	for i := range messages {
		conversation, err := tx.Conversation(messages[i].ConversationID)
		if err != nil {
			return nil, err
		}
		found = append(found, record{message: &messages[i], conversation: &conversation})
	}
	return found, nil
}
