package wire

import (
	"time"

	"cairn/backend/core/schema"
)

// Status describes the running service.
type Status struct {
	PID      int            `json:"pid"`
	Version  string         `json:"version"`
	Started  time.Time      `json:"started"`
	Home     string         `json:"home"`
	Vault    schema.Info    `json:"vault"`
	Keys     KeyStatus      `json:"keys"`
	Embedder EmbedderStatus `json:"embedder"`
	Index    IndexStatus    `json:"index"`
	Curator  CuratorStatus  `json:"curator"`

	// Locked says that the vault is locked, and so that little else here is filled in.
	Locked bool `json:"locked"`

	// SuggestedEmbedder is set when the vault holds much text that the embedder in use cannot read.
	SuggestedEmbedder *ModelSuggestion `json:"suggested_embedder,omitempty"`

	// Untouched counts the memories that Tidy is offered for.
	Untouched int `json:"untouched,omitempty"`

	ActiveBlock    string        `json:"active_block"`
	WaitingClients []string      `json:"waiting_clients"`
	CapturePaused  bool          `json:"capture_paused"`
	Process        ProcessStatus `json:"process"`
	// Warnings are what the user should know, each with its next step.
	Warnings []string `json:"warnings"`
}

// ProcessStatus is what the vault's owner holds, by which a leak shows.
type ProcessStatus struct {
	Goroutines int `json:"goroutines"`
	// HeapBytes is what was in use at the last collection.
	HeapBytes int64 `json:"heap_bytes"`
}

// IndexStatus counts the searchable items of all Blocks.
type IndexStatus struct {
	// Loading says that some Block is still being read, and is not counted in full.
	Loading  bool `json:"loading"`
	Items    int  `json:"items"`
	Embedded int  `json:"embedded"`
	// SetAside are the items that the embedder failed on twice. They are found by their words.
	SetAside int `json:"set_aside"`
}

// KeyFileWarning is what Status says of a vault whose key is not in a keychain.
const KeyFileWarning = "No keychain answered, so the vault's key is in an owner-only key file beside it. " +
	"That keeps out other accounts, but is no protection against a stolen disk or backup: " +
	"set a passphrase with `cairn passphrase set`, or use disk encryption."

// A VerifyRequest asks for a check of the vault.
type VerifyRequest struct {
	// AcceptLog first takes the log as it now is for the true one, after an older vault was put back on purpose.
	AcceptLog bool `json:"accept_log,omitempty"`
}
