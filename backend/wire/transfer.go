package wire

import (
	"time"

	"cairn/backend/bundle"
	"cairn/backend/memory"
)

// An ExportRequest asks for the whole vault, unless it narrows it.
type ExportRequest struct {
	// Format defaults to zip.
	Format bundle.Format `json:"format,omitempty"`
	Blocks []string      `json:"blocks,omitempty"`
	// User is that of a memory's scope, and the speaker of a message.
	User       string              `json:"user,omitempty"`
	Since      time.Time           `json:"since,omitzero"`
	Until      time.Time           `json:"until,omitzero"`
	Visibility []memory.Visibility `json:"visibility,omitempty"`
	// Redact takes out personal data.
	Redact bool `json:"redact,omitempty"`
}

// Exported says what an export holds.
type Exported struct {
	Format bundle.Format `json:"format"`
	bundle.Tally
	NarrowedBy []string `json:"narrowed_by"`
	// Redacted counts what was taken out, by kind.
	Redacted map[string]int `json:"redacted"`
}

// An ImportMode says what a bundle does to a Block that the vault has too.
type ImportMode string

// The modes.
const (
	// Merge adds what the Block lacks.
	Merge ImportMode = "merge"
	// Replace also archives the memories, and removes the messages, that the bundle lacks.
	Replace ImportMode = "replace"
	// AsNew leaves every Block alone, and makes new ones.
	AsNew ImportMode = "new"
)

// ImportOptions say how to import a bundle.
type ImportOptions struct {
	// Mode defaults to merge.
	Mode ImportMode `json:"mode,omitempty"`
	// Into names the Block that takes a bundle of one Block.
	Into   string `json:"into,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// ImportCounts count what an import changed.
type ImportCounts struct {
	// Added is the sum of Memories and Messages.
	Added         int `json:"added"`
	Memories      int `json:"memories"`
	Conversations int `json:"conversations"`
	Messages      int `json:"messages"`
	// Core counts the added memories that ask for a place in core.
	Core int `json:"core"`
	// Updated and Known count the memories and messages that were here already, with and without a change.
	Updated int `json:"updated"`
	Known   int `json:"known"`
	// Archived memories and Removed messages are those that a replacement lacked.
	Archived int `json:"archived"`
	Removed  int `json:"removed"`
}

// An ImportedBlock is what an import did to one Block.
type ImportedBlock struct {
	Name    string `json:"name"`
	New     bool   `json:"new"`
	Deleted bool   `json:"deleted,omitempty"`
	// Visibility and MessageDays are the settings of a new Block, if it does not keep what it is given private and for good.
	Visibility  memory.Visibility `json:"visibility,omitempty"`
	MessageDays int               `json:"message_days,omitempty"`
	// Readers are the clients that are granted it.
	Readers []string `json:"readers"`
	ImportCounts
}

// Imported is the result of Import.
type Imported struct {
	Mode   ImportMode   `json:"mode"`
	DryRun bool         `json:"dry_run"`
	Bundle bundle.About `json:"bundle"`
	ImportCounts
	Blocks []*ImportedBlock `json:"blocks"`
	// Rules and Settings are taken only by a vault that holds nothing yet.
	Rules    int `json:"rules"`
	Settings int `json:"settings"`
	// LeftOut counts memories and messages by reason, and Redacted what was taken out by kind.
	LeftOut  map[string]int `json:"left_out"`
	Redacted map[string]int `json:"redacted"`
}

// Changes reports whether any memory or message is affected.
func (c ImportCounts) Changes() bool { return c.Added+c.Updated+c.Archived+c.Removed > 0 }

// Add sums each count.
func (c *ImportCounts) Add(more ImportCounts) {
	*c = ImportCounts{
		c.Added + more.Added, c.Memories + more.Memories, c.Conversations + more.Conversations,
		c.Messages + more.Messages, c.Core + more.Core,
		c.Updated + more.Updated, c.Known + more.Known, c.Archived + more.Archived, c.Removed + more.Removed,
	}
}

// An ExportBlockRequest asks for a page of one Block.
type ExportBlockRequest struct {
	Block string `query:"block"`
	// Limit defaults to 200.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A BlockExport is a page of the current memories that the caller may read.
type BlockExport struct {
	Block    string `json:"block"`
	Memories int    `json:"memories"`
	// Lines are JSON Lines, which ImportBlock takes.
	Lines string `json:"lines"`
	Next  string `json:"next,omitempty"`

	Sources []memory.ID `json:"-"`
}

// An ImportBlockRequest offers up to 1,000 memories for one Block.
type ImportBlockRequest struct {
	Block string `json:"block,omitempty"`
	// Lines are JSON Lines, from ExportBlock or a bundle's memories.jsonl. Each needs only its text.
	Lines string `json:"lines"`
}

// A BlockImport is the result of ImportBlock.
type BlockImport struct {
	Block string `json:"block"`
	Added int    `json:"added"`
	// Known counts what the Block has or has had, and the lines that were not current.
	Known    int      `json:"known"`
	Redacted []string `json:"redacted,omitempty"`
}
