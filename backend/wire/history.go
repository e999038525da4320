package wire

import (
	"time"

	"cairn/backend/ingest"
	"cairn/backend/memory"
)

// An InboxEntry is a conversation, or the notes of one file, that waits for its Block.
type InboxEntry struct {
	ID   memory.ID `json:"id"`
	Kind string    `json:"kind" enum:"conversation,notes"`
	// Title is the conversation's title or opening, or the name of the file.
	Title  string `json:"title"`
	Format string `json:"format,omitempty"`
	Folder string `json:"folder,omitempty"`
	// Project is the folder as a rule would name it.
	Project string `json:"project,omitempty"`
	// Items counts its messages or notes.
	Items int `json:"items"`
	// Time is when it was last added to.
	Time time.Time `json:"time,omitzero" required:"false"`
	// Sample is the start of a file's notes. A conversation has none, since its messages can be listed.
	Sample string `json:"sample,omitempty"`
	Suggestion

	Notes    []memory.ID `json:"-"`
	Telltale string      `json:"-"`
	OnBranch bool        `json:"-"`
	// Said is empty for notes.
	Said memory.Conversation `json:"-"`
}

// InboxList is the result of Inbox.
type InboxList struct {
	Entries []InboxEntry `json:"entries"`
}

// A SortRequest takes entries out of the inbox: those with the given IDs, or those suggested for one Block, or All.
type SortRequest struct {
	IDs       []string `json:"ids,omitempty"`
	Suggested string   `json:"suggested,omitempty"`
	All       bool     `json:"all,omitempty"`
	// Block is where they go. It defaults to each entry's suggestion.
	Block string `json:"block,omitempty"`
}

// Sorted is the result of SortInbox.
type Sorted struct {
	// Blocks counts the entries that moved, by Block.
	Blocks map[string]int `json:"blocks"`
	// Refused counts those that stay, because their Block refuses the personal data in them.
	Refused int `json:"refused"`
	// Moved is what ReturnToInbox takes to undo it.
	Moved Placed `json:"moved"`
}

// Placed lists what has left the inbox.
type Placed struct {
	Conversations []memory.ID `json:"conversations,omitempty"`
	Notes         []memory.ID `json:"notes,omitempty"`
}

// Discarded counts what DiscardKeptOut removed.
type Discarded struct {
	Conversations int `json:"conversations"`
	Messages      int `json:"messages"`
	Memories      int `json:"memories"`
}

// InboxProjects counts the conversations in the inbox by project, as a rule would name it.
type InboxProjects struct {
	Projects map[string]int `json:"projects"`
}

// Reasons why the service leaves out what a reader found.
const (
	SkipExcluded      = "its project is excluded by a rule"
	SkipDeletedBlock  = "its Block has been deleted"
	SkipArchivedBlock = "its Block is archived"
	SkipPrivate       = "it was marked <private>, or was Cairn's own output"
	SkipPersonal      = "its Block refuses personal data"
	SkipForgotten     = "it was forgotten"
	SkipErased        = "it was erased"
	SkipExpired       = "it was older than its Block keeps messages"
	SkipPaused        = "it was said while capture was paused"
	SkipRewound       = "it was rewound"
	SkipTooLarge      = "it is past a size limit"
	SkipMalformed     = "it has no valid role or key"
)

// IngestOptions say where a run puts what it is given.
type IngestOptions struct {
	// Block takes everything that is not excluded. Without it a conversation stays where it is, or
	// follows its project's rule, or goes to Fallback, or to the Block for repositories, or else to the inbox.
	Block    string `json:"block,omitempty"`
	Fallback string `json:"fallback,omitempty"`
	// Label names the run in the list of ingests.
	Label string `json:"label,omitempty"`
	// Automatic marks capture that the user did not start. It obeys the pause, and adds to the ongoing run of its Label.
	Automatic bool `json:"automatic,omitempty"`
	DryRun    bool `json:"dry_run,omitempty"`
}

// A Tally counts what a run has stored that was new.
type Tally struct {
	// Ingest is the id to undo the run by. It is empty when nothing was stored.
	Ingest        memory.ID `json:"ingest,omitempty"`
	Conversations int       `json:"conversations"`
	Messages      int       `json:"messages"`
	Memories      int       `json:"memories"`
	// Steps counts the commands, changed files and commits of episodes.
	Steps int `json:"steps"`
	// Known counts what the vault had already, and Extended the messages that had grown since.
	Known    int `json:"known"`
	Extended int `json:"extended"`
	// Retired counts the memories of notes files whose sections have been changed or deleted.
	Retired int `json:"retired"`
	// Blocks counts new items by Block, LeftOut items by reason, and Redacted removals by kind.
	Blocks   map[string]int `json:"blocks"`
	LeftOut  map[string]int `json:"left_out"`
	Redacted map[string]int `json:"redacted"`
}

// A MarksRequest asks how far files have been read into a Block or, without one, to wherever the rules say.
type MarksRequest struct {
	Block string `query:"block"`
	// Path narrows the answer to one file.
	Path string `query:"path"`
}

// Marks is the result of FileMarks.
type Marks struct {
	Marks map[string]memory.FileMark `json:"marks"`
}

// LastIngest stands for the newest run that the user started and has not undone.
const LastIngest = "last"

// IngestList is the result of Ingests.
type IngestList struct {
	Ingests []memory.Ingest `json:"ingests"`
}

// Undone counts what UndoIngest removed.
type Undone struct {
	Ingest        memory.ID `json:"ingest"`
	Conversations int       `json:"conversations"`
	Messages      int       `json:"messages"`
	Memories      int       `json:"memories"`
	// Kept counts the memories that stay because the user has changed them since, or other history supports them.
	Kept int `json:"kept"`
}

// A KeepRepositoriesRequest names the Block for the history of repositories, and the clients that work on code.
type KeepRepositoriesRequest struct {
	Block   string   `json:"block"`
	Clients []string `json:"clients,omitempty"`
}

// A RuleInfo says where a project's conversations go, and what its connections may reach.
type RuleInfo struct {
	Project  string `json:"project"`
	Block    string `json:"block,omitempty"`
	Excluded bool   `json:"excluded"`
	// Missing says that the folder is not there. If it has moved, the rule follows once a tool works in it.
	Missing bool `json:"missing,omitempty"`
}

// RuleList is the result of Rules and RemoveRule.
type RuleList struct {
	Rules []RuleInfo `json:"rules"`
}

// A RuleRequest gives the project of Folder a Block, or excludes it.
type RuleRequest struct {
	Folder  string `json:"folder"`
	Block   string `json:"block,omitempty"`
	Exclude bool   `json:"exclude,omitempty"`
}

// RuleSet is the result of SetRule.
type RuleSet struct {
	RuleInfo
	// Sorted is what the rule took out of the inbox, and Gathered what it brought from other Blocks.
	Sorted   Sorted `json:"sorted"`
	Gathered Sorted `json:"gathered"`
	// PartOf is the repository, if the rule is for only one of its folders.
	PartOf string `json:"part_of,omitempty"`
	// Waiting counts the entries in the inbox that are now kept out. DiscardKeptOut removes them.
	Waiting int `json:"waiting,omitempty"`
}

// A FolderRequest names a folder of a project.
type FolderRequest struct {
	Folder string `query:"folder"`
}

// A SaveConversationRequest offers messages to keep.
type SaveConversationRequest struct {
	Block string `json:"block,omitempty"`
	// Conversation is the caller's own name for it, to add to it later.
	Conversation string       `json:"conversation,omitempty"`
	Title        string       `json:"title,omitempty"`
	Messages     []NewMessage `json:"messages"`
}

// A NewMessage is one turn to save.
type NewMessage struct {
	Role    memory.Role `json:"role,omitempty"`
	Speaker string      `json:"speaker,omitempty"`
	Text    string      `json:"text"`
	Time    time.Time   `json:"time,omitzero" required:"false"`
}

// Saved is the result of SaveConversation.
type Saved struct {
	Tally
	Block        string `json:"block"`
	Conversation string `json:"conversation"`
}

// A Followed is a history that the service reads as it grows.
type Followed struct {
	ingest.Source
	// Problem says what went wrong when it was last read, if anything.
	Problem string `json:"problem,omitempty"`
}

// FollowedList is the result of Sources, Follow and Unfollow.
type FollowedList struct {
	Sources []Followed `json:"sources"`
}

// A FollowRequest gives a history as the caller found it. The service cannot look for itself: an IDE
// may have started it without the variables that say where histories are.
type FollowRequest struct {
	Source ingest.Source `json:"source"`
}

// A Suggestion is the Block that an inbox entry seems to belong in.
type Suggestion struct {
	Suggested string `json:"suggested"`
	Reason    string `json:"reason"`
	// Guess says that nothing pointed to any Block.
	Guess bool `json:"guess"`
	// KeptOut says that a rule keeps its project out of Cairn. It moves only if it is named.
	KeptOut bool `json:"kept_out,omitempty"`
}
