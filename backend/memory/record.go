package memory

import "strings"

// OwnersText is what the owner is shown of a memory without asking for its seal to be opened.
func OwnersText(m *Memory) string {
	if m.IsSealed() {
		return SealedMark
	}
	return m.Text
}

// SameTag folds each spelling once, however many memories have it.
func SameTag(tag string) func(string) bool {
	key, known := NameKey(tag), map[string]bool{}
	return func(other string) bool {
		same, ok := known[other]
		if !ok {
			same = NameKey(other) == key
			known[other] = same
		}
		return same
	}
}

// A Record is a memory, or a message with its conversation.
type Record struct {
	Memory       *Memory
	Message      *Message
	Conversation *Conversation
}

// ID is the memory's or the message's.
func (r Record) ID() ID {
	if r.Memory != nil {
		return r.Memory.ID
	}
	return r.Message.ID
}

// Kind says which of the two it is.
func (r Record) Kind() Kind {
	if r.Memory != nil {
		return MemoryKind
	}
	return MessageKind
}

// Text is all of it, whatever is withheld.
func (r Record) Text() string {
	if r.Memory != nil {
		return r.Memory.Text
	}
	return r.Message.Text
}

// Block is the memory's, or that of the message's conversation.
func (r Record) Block() ID {
	if r.Memory != nil {
		return r.Memory.BlockID
	}
	return r.Conversation.BlockID
}

// IsForgotten is false for a message of which only some words are withheld.
func (r Record) IsForgotten() bool {
	return r.Memory != nil && r.Memory.State == Forgotten || r.Message != nil && r.Message.Forgotten
}

// VisibleText has marks in place of what is sealed, or withheld from a message.
func (r Record) VisibleText() string {
	if r.Memory != nil {
		return OwnersText(r.Memory)
	}
	return r.Message.VisibleText()
}

// HeadingOf returns the line that a section of a document begins with, or "" if it has none.
func HeadingOf(section *Memory) string {
	if heading, _, found := strings.Cut(section.Text, "\n\n"); found && !strings.Contains(heading, "\n") {
		return heading
	}
	return ""
}

// WordedTurn returns the parts of the key of a turn that is known only by its stored words.
func WordedTurn(c *Conversation, role Role, text string) []string {
	return []string{"worded turn", c.Format, c.Key, string(role), text}
}

// ShownText is OwnersText, but for a forgotten memory, which gives only a mark.
func ShownText(m *Memory) string {
	if m.State == Forgotten {
		return WithheldMark
	}
	return OwnersText(m)
}

// SortedReason tells a move that came with a conversation or a rule from one that the user made of that memory.
const SortedReason = "it went with its conversation or project"

// UndoReason is that of a version which puts an earlier one back.
const UndoReason = "you undid a change"
