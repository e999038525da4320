package wire

import (
	"time"

	"cairn/backend/memory"
)

// A BrowseRequest asks for any stretch of a list of memories, newest first, or with a Query for the best matches.
type BrowseRequest struct {
	// Block defaults to all.
	Block string `query:"block"`
	Query string `query:"query"`
	// Only narrows a search, which otherwise finds messages too.
	Only string      `query:"only" enum:"memories,messages"`
	Type memory.Type `query:"type"`
	Tag  string      `query:"tag"`
	// Actor is who stored it: "owner", "curator", or "client:" and a name.
	Actor  memory.Actor `query:"actor"`
	Pinned bool         `query:"pinned"`
	// State defaults to current.
	State  memory.State `query:"state"`
	Since  time.Time    `query:"since"`
	Until  time.Time    `query:"until"`
	Offset int          `query:"offset"`
	Limit  int          `query:"limit"`
}

// An EntryList is a stretch of a list of Total entries.
type EntryList struct {
	Entries []Entry `json:"entries"`
	Total   int     `json:"total"`
	// WordsOnly says that a search did not go by meaning.
	WordsOnly bool `json:"words_only,omitempty"`
}

// An Entry is one row of a list: a memory or a message, with no more text than a glance takes in.
type Entry struct {
	ID    memory.ID   `json:"id"`
	Kind  memory.Kind `json:"kind" enum:"memory,message"`
	Block string      `json:"block"`
	Text  string      `json:"text"`
	// Time is since when a memory has held, or when a message was sent.
	Time   time.Time    `json:"time"`
	Actor  memory.Actor `json:"actor"`
	State  memory.State `json:"state"`
	Type   memory.Type  `json:"type,omitempty"`
	Tags   []string     `json:"tags,omitempty"`
	Pinned bool         `json:"pinned,omitempty"`
	Core   bool         `json:"core,omitempty"`

	Role         memory.Role `json:"role,omitempty"`
	Speaker      string      `json:"speaker,omitempty"`
	Conversation memory.ID   `json:"conversation,omitempty"`
	// Work says that Text is the steps of an episode.
	Work bool `json:"work,omitempty"`
}

// A RepositoryInfo is a project in which something has been said.
type RepositoryInfo struct {
	// Label is what its items carry, and names it in other requests.
	Label  string `json:"label"`
	Name   string `json:"name"`
	Root   string `json:"root"`
	Remote string `json:"remote,omitempty"`
	// Missing says that Root is not on this machine.
	Missing       bool      `json:"missing,omitempty"`
	Blocks        []string  `json:"blocks"`
	Conversations int       `json:"conversations"`
	LastTime      time.Time `json:"last_time"`
}

// RepositoryList is the result of Repositories.
type RepositoryList struct {
	Repositories []RepositoryInfo `json:"repositories"`
}

// An EpisodesRequest selects a project's episodes, the latest first or, with Search, the best.
type EpisodesRequest struct {
	Project string `query:"project"`
	Search  string `query:"search"`
	Cursor  string `query:"cursor"`
}

// An EpisodeInfo is one request and the work that answered it.
type EpisodeInfo struct {
	// ID is that of its request. Message is the one to show first: that, or the one that a search found.
	ID           memory.ID `json:"id"`
	Message      memory.ID `json:"message"`
	Conversation memory.ID `json:"conversation"`
	Tool         string    `json:"tool"`
	Branch       string    `json:"branch,omitempty"`
	Time         time.Time `json:"time"`
	Request      string    `json:"request"`
	Reply        string    `json:"reply,omitempty"`
	// Match is the text that a search found, which Work says is steps.
	Match    string   `json:"match,omitempty"`
	Work     bool     `json:"work,omitempty"`
	Files    []string `json:"files"`
	Commits  []string `json:"commits"`
	Commands int      `json:"commands"`
	Failures int      `json:"failures"`
}

// An EpisodeList is one page of episodes.
type EpisodeList struct {
	Episodes []EpisodeInfo `json:"episodes"`
	Next     string        `json:"next,omitempty"`
}

// A FacetValue is one value that a list can be filtered by, with the number of memories that have it.
type FacetValue struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// Facets count a list's memories, the commonest value first. All but States count current memories only.
type Facets struct {
	Types  []FacetValue `json:"types"`
	Tags   []FacetValue `json:"tags"`
	Actors []FacetValue `json:"actors"`
	States []FacetValue `json:"states"`
	Pinned int          `json:"pinned"`
}

// A GrowthPoint is how many of today's memories already held at a time.
type GrowthPoint struct {
	Time     time.Time `json:"time"`
	Memories int       `json:"memories"`
}

// An Overview sums up the current memories of every Block.
type Overview struct {
	// Latest are the last to have been learnt, whatever their dates.
	Latest []Entry      `json:"latest"`
	Types  []FacetValue `json:"types"`
	// Growth runs in even steps up to now, and its last point counts every memory.
	Growth []GrowthPoint `json:"growth"`
}

// A TimelineRequest asks how a Block stood at a moment, by the clock of when its statements held.
type TimelineRequest struct {
	Block string `query:"block"`
	// At defaults to now.
	At   time.Time   `query:"at"`
	Type memory.Type `query:"type"`
	// Only narrows the entries to those that held at that moment, or to those that had ended by then.
	Only   string `query:"only" enum:"held,ended"`
	Offset int    `query:"offset"`
	Limit  int    `query:"limit"`
}

// A Timeline spans a Block's whole life, and lists what had begun by the moment asked for, latest first.
type Timeline struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Bars count the memories that began in each of equal parts of that span.
	Bars    []int           `json:"bars"`
	Held    int             `json:"held"`
	Ended   int             `json:"ended"`
	Entries []TimelineEntry `json:"entries"`
	// Next is the offset of the next page, if there is one.
	Next int `json:"next,omitempty"`
}

// A TimelineEntry is a memory, in its present words, with the time for which it held.
type TimelineEntry struct {
	ID   memory.ID   `json:"id"`
	Text string      `json:"text"`
	Type memory.Type `json:"type"`
	From time.Time   `json:"from"`
	// To is when it ended or will, if that is known. Held says that it had not at the moment asked for.
	To   time.Time `json:"to,omitzero" required:"false"`
	Held bool      `json:"held"`
	// Successor is the text of the memory that took its place.
	Successor string `json:"successor,omitempty"`
}
