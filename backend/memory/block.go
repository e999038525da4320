package memory

import (
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Names of the Blocks that Cairn makes itself.
const (
	FirstBlock = "personal"
	// CodeBlock is where set-up keeps the history of repositories.
	CodeBlock = "code"
	// InboxBlock holds what no rule places. No client can be granted it.
	InboxBlock = "inbox"
)

// PersonalData is what a Block does with emails, phone numbers and the like.
type PersonalData string

// The choices.
const (
	KeepPersonal   PersonalData = "keep"
	RedactPersonal PersonalData = "redact"
	RefusePersonal PersonalData = "refuse"
)

// A Block is one domain of the user's life. Nothing crosses between Blocks unless the user moves it.
type Block struct {
	ID          ID     `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Everywhere attaches the Block to every connection of a client that is granted it.
	Everywhere   bool         `json:"everywhere"`
	CoreCap      int          `json:"core_cap"`
	Visibility   Visibility   `json:"visibility"`
	PersonalData PersonalData `json:"personal_data"`
	// Endpoint lets the OpenAI-compatible endpoint curate the Block, and so read it.
	Endpoint   bool      `json:"endpoint"`
	CreatedAt  time.Time `json:"created_at"`
	ArchivedAt time.Time `json:"archived_at,omitzero"`
	DeletedAt  time.Time `json:"deleted_at,omitzero"`
	// MessageDays is how long the Block's messages are kept. With 0 they are kept for good.
	MessageDays int `json:"message_days,omitempty"`
}

// NewBlock returns a Block with the default settings.
func NewBlock(name string, now time.Time) Block {
	return Block{
		ID: NewID(), Name: name, CreatedAt: now,
		CoreCap: DefaultCoreCap, Visibility: Private, PersonalData: KeepPersonal,
	}
}

// IsInbox reports whether b is the inbox.
func (b *Block) IsInbox() bool { return strings.EqualFold(b.Name, InboxBlock) }

// IsArchived reports whether b is read-only, and out of every client's reach.
func (b *Block) IsArchived() bool { return !b.ArchivedAt.IsZero() }

// NameKey returns the form in which names are compared: case and surrounding space do not count.
func NameKey(name string) string {
	return norm.NFC.String(cases.Fold().String(strings.TrimSpace(name)))
}

// A Rule places a project in a Block, or keeps it out of Cairn when BlockID is empty.
type Rule struct {
	ID ID `json:"id"`
	// Project is a git root, or a folder that stands for everything under it.
	Project   string    `json:"project"`
	BlockID   ID        `json:"block_id,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}
