package wire

import (
	"time"

	"cairn/backend/memory"
	"cairn/backend/recall"
)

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

// AllProjects is what a request can ask for in place of one project.
const AllProjects = "all"
