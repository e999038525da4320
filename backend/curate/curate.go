// Package curate proposes edits to a Block: memories drawn from messages, how two memories relate, and
// summaries. It stores nothing. Only the service applies what a Curator proposes.
package curate

import (
	"context"
	"time"

	"cairn/backend/memory"
)

// A Curator proposes, and answers for its proposals: each guards against its own kind of mistake.
type Curator interface {
	// Name is recorded with each decision.
	Name() string
	// Extract returns the lasting statements that the passage's new turns establish.
	Extract(ctx context.Context, passage Passage) ([]Candidate, error)
	// Judge says what a later statement means for an earlier one.
	Judge(ctx context.Context, earlier, later Statement) (Verdict, error)
	// Summarise returns the summary that follows from the previous one and what has been learnt since.
	Summarise(ctx context.Context, digest Digest) (string, error)
}

// A Turn is one message, as far as it is visible.
type Turn struct {
	Role    memory.Role
	Speaker string
	Time    time.Time
	Text    string
	// Work marks a turn whose text is steps, as package episode writes them. What tools printed there is untrusted.
	Work bool
}

// A Passage is a stretch of one conversation.
type Passage struct {
	// Project is the name of the project that the conversation took place in, if known.
	Project string
	Turns   []Turn
	// New is the index of the first turn that has not been read before. Earlier ones are context, and may be quoted.
	New int
	// Embedder is the vault's, or nil.
	Embedder Embedder
}

// An Embedder gives texts vectors of unit length.
type Embedder interface {
	ID() string
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// A Quote is words of one turn, exactly as they stand in it.
type Quote struct {
	// Turn is an index into Passage.Turns.
	Turn int
	Text string
}

// MaxCandidateBytes bounds a candidate's text.
const MaxCandidateBytes = 500

// A Candidate is a proposed memory: self-contained, in the user's language, with absolute dates.
type Candidate struct {
	Text                   string
	Type                   memory.Type
	Confidence, Importance float64
	// Since is when it began to hold, or when an event took place, if the words say. Otherwise it is zero.
	Since time.Time
	// Until is when it stops mattering, if the words say, as for "I am away until Friday".
	Until time.Time
	// Lasting marks a fact about the user, or a standing procedure, that is worth a place in core.
	Lasting bool
	// Author is Assistant when it rests on a reply or on work. It is then never Lasting, core or general.
	Author memory.Role
	Graph
	// Quotes support the text. At least one is from a new turn.
	Quotes []Quote
}

// A Graph is what a statement is about.
type Graph struct {
	Entities  []Entity
	Relations []Relation
}

// An Entity is a named person, organisation, project, technology, place or thing.
type Entity struct {
	Name    string
	Type    string
	Aliases []string
}

// A Relation ties two of a Graph's entities by name, as in From "depends on" To.
type Relation struct{ From, Label, To string }

// A Statement is a memory as a curator sees it.
type Statement struct {
	Text  string
	Type  memory.Type
	Since time.Time
	// Vector is its embedding by the embedder with the ID Model, if it has one yet.
	Vector memory.Vector
	Model  string
}

// A Finding is what a later statement means for an earlier one.
type Finding string

// The findings.
const (
	// Compatible statements can both be true, and each says something that the other does not.
	Compatible Finding = "compatible"
	// Same statements say one thing in other words: keeping only the earlier loses nothing.
	Same Finding = "same"
	// Extends means that the later says all that the earlier does, and more.
	Extends Finding = "extends"
	// Updates means that the later takes the earlier's place: they cannot both hold now.
	Updates Finding = "updates"
	// Ends means that the later says that the earlier is over: a task done, a habit given up.
	Ends Finding = "ends"
	// Doubtful statements may disagree. The user is asked.
	Doubtful Finding = "doubtful"
)

// A Verdict is a finding, after the reason that led to it.
type Verdict struct {
	Reason  string  `json:"reason"`
	Finding Finding `json:"finding"`
	// Sure is a model's confident agreement. Without it, nothing is retired: Updates and Ends only flag.
	Sure bool `json:"-"`
}

// A Digest is what a summary is made from.
type Digest struct {
	Previous string
	// Statements are what has been learnt since, oldest first.
	Statements []Statement
	// Tokens bounds the summary, as recall.Tokens counts them.
	Tokens int
}
