package wire

import (
	"time"

	"cairn/backend/memory"
	"cairn/backend/recall"
)

// A BriefRequest is what a client's hook knows: that a conversation starts, or what was typed into it.
type BriefRequest struct {
	// Conversation is its id in the client.
	Conversation string `json:"conversation,omitempty"`
	Start        bool   `json:"start,omitempty"`
	// Resumed says that a conversation which starts still has what it was given before. One that was compacted has not.
	Resumed bool   `json:"resumed,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
}

// A Briefing is what to add to a conversation, which for most prompts is nothing.
type Briefing struct {
	Context string `json:"context"`

	Found    Recalled `json:"-"`
	Searched bool     `json:"-"`
}

// A ConversationInfo describes a conversation.
type ConversationInfo struct {
	memory.Conversation
	Block    string    `json:"block"`
	Messages int       `json:"messages"`
	LastTime time.Time `json:"last_time,omitzero" required:"false"`
	// Opening is the start of its first message.
	Opening string `json:"opening"`

	Opener memory.ID `json:"-"`
}

// ConversationList is the result of Conversations.
type ConversationList struct {
	Conversations []ConversationInfo `json:"conversations"`
}

// A MessagesRequest selects messages of one Block, or of one conversation wherever it is.
type MessagesRequest struct {
	Block        string `query:"block"`
	Conversation string `query:"conversation"`
	// Search keeps the messages that have all of these words, best first.
	Search string      `query:"search"`
	Role   memory.Role `query:"role"`
	// Work lists the steps of episodes too.
	Work bool `query:"work"`
	// Limit is the size of a page. Without one the list is whole.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A MessageInfo is one message. Conversation and SourceID are the ids that its file gave.
type MessageInfo struct {
	ID             memory.ID   `json:"id"`
	Conversation   string      `json:"conversation"`
	ConversationID memory.ID   `json:"conversation_id"`
	SourceID       string      `json:"source_id,omitempty"`
	Role           memory.Role `json:"role" enum:"user,assistant"`
	Speaker        string      `json:"speaker,omitempty"`
	Text           string      `json:"text"`
	Time           time.Time   `json:"time"`
	// Work says that Text is the steps that the assistant took, a line each.
	Work bool `json:"work,omitempty"`
	// Outdated says that it states what has been corrected or replaced.
	Outdated bool `json:"outdated,omitempty"`
}

// A MessageList is one page of messages.
type MessageList struct {
	Block    string        `json:"block"`
	Messages []MessageInfo `json:"messages"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// A HandoffRequest asks where the work in a project stands.
type HandoffRequest struct {
	// Project defaults to the one that the caller is working in, or else to whichever was worked in last.
	Project string `query:"project"`
	// Branch defaults to the one that is checked out.
	Branch string `query:"branch"`
	// Folder is where the owner is working.
	Folder string `query:"folder"`

	// CoreOnly leaves out the handoff, and SkipCore core. SkipConversation is the key of one that needs no telling of itself.
	CoreOnly, SkipCore bool   `json:"-"`
	SkipConversation   string `json:"-"`
}

// HandedOff is the result of Handoff.
type HandedOff struct {
	// Handoff is missing if no work is known. Context is core and the handoff, as a model is given them.
	Handoff *recall.Handoff `json:"handoff,omitempty"`
	Context string          `json:"context"`
	Tokens  int             `json:"tokens"`

	Sources []memory.ID `json:"-"`
}

// A RecapRequest names a conversation, or leaves it to a Block's latest.
type RecapRequest struct {
	Conversation string `query:"conversation"`
	Block        string `query:"block"`
	// Last is how many of its last messages to give.
	Last int `query:"last"`
}

// A Recap is what it takes to pick a conversation up again.
type Recap struct {
	Conversation ConversationInfo `json:"conversation"`
	Summary      string           `json:"summary"`
	// Memories are those drawn from it that still hold.
	Memories []MemoryInfo  `json:"memories"`
	Messages []MessageInfo `json:"messages"`
}
