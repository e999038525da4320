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

// An OpenRequest names a memory, a message, the work of an episode or a conversation.
type OpenRequest struct {
	Target
	// Page counts from 1. Only a text of over 40,000 bytes has more.
	Page int `query:"page"`
}

// Opened is the result of OpenItem.
type Opened struct {
	// Context is the item as a model is given it.
	Context string `json:"context"`
	Pages   int    `json:"pages"`

	Sources []memory.ID `json:"-"`
}

// A ProjectInfo is a project of a Block: a scope that its memories have, or an entity of that type.
type ProjectInfo struct {
	Name     string `json:"name"`
	Memories int    `json:"memories"`

	// Entity is the one that it is named after, if any.
	Entity memory.ID `json:"-"`
}

// ProjectList is the result of Projects.
type ProjectList struct {
	Projects []ProjectInfo `json:"projects"`
}

// A ProjectRequest names a project of a Block.
type ProjectRequest struct {
	Project string `query:"project"`
	Block   string `query:"block"`
}

// A ProjectDetail has a project's most important memories.
type ProjectDetail struct {
	Name     string       `json:"name"`
	Block    string       `json:"block"`
	Memories []MemoryInfo `json:"memories"`
}

// A Result is one recalled memory or message.
type Result struct {
	ID      memory.ID    `json:"id"`
	Kind    memory.Kind  `json:"kind" enum:"memory,message"`
	Block   string       `json:"block"`
	Text    string       `json:"text"`
	Time    time.Time    `json:"time"`
	Score   float32      `json:"score"`
	Source  SourceIDs    `json:"source"`
	Role    memory.Role  `json:"role,omitempty"`
	Speaker string       `json:"speaker,omitempty"`
	Type    memory.Type  `json:"type,omitempty"`
	State   memory.State `json:"state,omitempty"`
	// Work says that Text is the steps of an episode, a line each.
	Work bool `json:"work,omitempty"`
	// Project is the name of the one that it belongs to.
	Project string `json:"project,omitempty"`
	// Files are those that the matching passage speaks of, and that have since been changed or removed.
	Files recall.FileChanges `json:"files,omitzero" required:"false"`
	// Author is the member of a shared Block that a memory came from.
	Author string `json:"author,omitempty"`
	// Disputed marks a memory in an open conflict, and Outdated a message that backs a superseded one.
	Disputed bool `json:"disputed,omitempty"`
	Outdated bool `json:"outdated,omitempty"`
	// InContext says that the context shows it. Signals, if they were asked for, are what its score is made of.
	InContext bool           `json:"in_context,omitempty"`
	Signals   []recall.Share `json:"signals,omitempty"`
	// ConversationID comes with them, for a message.
	ConversationID memory.ID `json:"conversation_id,omitempty"`
}

// SourceIDs holds the ids that the input file gave.
type SourceIDs struct {
	Conversation string `json:"conversation"`
	Message      string `json:"message"`
}

// Recalled is the result of Recall.
type Recalled struct {
	Results []Result `json:"results"`
	Context string   `json:"context"`
	Tokens  int      `json:"tokens"`
	// Budget is what Tokens had to stay within. Unless one was asked for, it grows to hold a large core.
	Budget int `json:"budget,omitempty"`
	// CoreLeftOut counts the core entries that did not fit the budget that was asked for.
	CoreLeftOut int `json:"core_left_out,omitempty"`
	// Blocks are the ones that were searched.
	Blocks []string `json:"blocks"`
	// Unmatched says that the query found nothing, so that a context has only what every context has.
	Unmatched bool `json:"unmatched,omitempty"`
	// WordsOnly says that no embedder was at hand. Status says why.
	WordsOnly bool `json:"words_only,omitempty"`
	// Notes say which models could not help a thorough recall, and what to do about it.
	Notes []string `json:"notes,omitempty"`

	Built recall.Context `json:"-"`
	// Handoff says that the question was answered with one, and not by a search.
	Handoff bool `json:"-"`
}

// A RecallRequest asks a question. An empty one gets core and summaries.
type RecallRequest struct {
	Query string `json:"query"`
	// Blocks defaults to the caller's attached Blocks, which for the owner are all.
	Blocks []string `json:"blocks,omitempty"`
	// Project asks for the items of one project, or of all, beside the general ones. A client that is working in a project
	// gets that one's by default, and any other caller every project's.
	Project string `json:"project,omitempty"`
	// Limit bounds the results, and Budget the context's tokens.
	Limit  int `json:"limit,omitempty"`
	Budget int `json:"budget,omitempty"`
	// AsOf selects what held at a time, and KnownAt, for the owner, what the vault knew then.
	AsOf    time.Time `json:"as_of,omitzero" required:"false"`
	KnownAt time.Time `json:"known_at,omitzero" required:"false"`
	// Now is what "last March" in the query is counted from. It defaults to AsOf, KnownAt or the present.
	Now  time.Time `json:"now,omitzero" required:"false"`
	Only string    `json:"only,omitempty" enum:"memories,messages"`
	RecallFilters

	// Thorough looks further down the rankings, and has the reranker and the curator's model help where they are installed.
	Thorough bool `json:"thorough,omitempty"`
	// Mode picks one retriever, and Without leaves signals out.
	Mode    string   `json:"mode,omitempty" enum:"hybrid,words,meaning,graph"`
	Without []string `json:"without,omitempty"`
	// Typing says that the query's last word may be unfinished, and that only what matches by itself is wanted.
	Typing bool `json:"typing,omitempty"`
	// Explain gives each result its signals.
	Explain bool `json:"explain,omitempty"`

	Strategy string `json:"strategy,omitempty" enum:"relevance,graph,grouped"`
	// Last adds that many of the last messages of the latest conversation, or of the one that the scope names.
	Last int `json:"last,omitempty"`
	// ContextOnly leaves out the results.
	ContextOnly bool `json:"context_only,omitempty"`
	// SkipCore leaves core and summaries out of the context.
	SkipCore bool `json:"skip_core,omitempty"`
	// SkipConversation leaves out the messages of the conversation with this id in its source: its model has them already.
	SkipConversation string `json:"skip_conversation,omitempty"`

	// AsClient lets the owner see what a client would get, working in Folder. It is not recorded as that client's read.
	// Without it, Folder says only which project "." and a request for a handoff mean.
	AsClient string `json:"as_client,omitempty"`
	Folder   string `json:"folder,omitempty"`

	// Unasked is for a prompt, which gets only what is likely to help, and none of what its conversation has been given.
	Unasked bool        `json:"-"`
	Given   []memory.ID `json:"-"`
}

// RecallFilters narrow a recall before any limit. An item must have one of the Types, and all of the rest.
type RecallFilters struct {
	Types         []memory.Type     `json:"types,omitempty"`
	Tags          []string          `json:"tags,omitempty"`
	Metadata      map[string]string `json:"metadata,omitempty"`
	Scope         memory.Scope      `json:"scope,omitzero" required:"false"`
	MinConfidence float64           `json:"min_confidence,omitempty"`
	// ForUser leaves out the memories whose scope names another user.
	ForUser string `json:"for_user,omitempty"`
	// Client is who stored it: a client's name, "owner" or "curator".
	Client string    `json:"client,omitempty"`
	Since  time.Time `json:"since,omitzero" required:"false"`
	Until  time.Time `json:"until,omitzero" required:"false"`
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
