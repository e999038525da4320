package memory

import "time"

// An Action is what the curator decided to do.
type Action string

// The actions. Memory and Other are those of the CuratorDecision.
const (
	// ActAdd stores Memory, which was drawn from a conversation or a long note.
	ActAdd Action = "add"
	// ActMerge archives Memory, because Other says the same.
	ActMerge Action = "merge"
	// ActSupersede makes history of Memory, because Other has taken its place.
	ActSupersede Action = "supersede"
	// ActExpire ends Memory: Other says that it is over or, without an Other, its time has run out.
	ActExpire Action = "expire"
	// ActFlag asks the user whether Memory and Other disagree.
	ActFlag Action = "flag"
	// ActPromote puts Memory in core.
	ActPromote Action = "promote"
	// ActPrune archives Memory, which has grown weak.
	ActPrune Action = "prune"
)

// A CuratorDecision is one decision of the curator's. Each can be undone, and none is made twice.
type CuratorDecision struct {
	ID     ID     `json:"id"`
	Action Action `json:"action"`
	Memory ID     `json:"memory"`
	Other  ID     `json:"other,omitempty"`
	// Curator names the rules or the model that decided.
	Curator string `json:"curator"`
	Reason  string `json:"reason"`
	// Proposed marks a decision that waits for the user. Only vaults and bundles of release 0.1.0 bring any.
	Proposed  bool      `json:"proposed"`
	CreatedAt time.Time `json:"created_at"`
	UndoneAt  time.Time `json:"undone_at,omitzero"`
	// Pair is a keyed digest of what the two memories said, by which the same question is known again.
	Pair []byte `json:"-"`
}

// Stands reports whether the decision was applied, and has not been undone.
func (d CuratorDecision) Stands() bool { return !d.Proposed && d.UndoneAt.IsZero() }

// A Usage is what a memory's strength is worked out from.
type Usage struct {
	Uses int
	// Feedback is how many times it was called useful, less how many times it was not.
	Feedback int
	LastUsed time.Time
}
