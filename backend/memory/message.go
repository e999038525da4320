package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A Role says whose words a text is.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Conversation groups messages. It alone says which Block they are in, so it moves as a whole.
type Conversation struct {
	ID      ID     `json:"id"`
	BlockID ID     `json:"block_id"`
	Format  string `json:"format"`
	// Key is the conversation's id in its source.
	Key       string    `json:"key"`
	Title     string    `json:"title,omitempty"`
	Folder    string    `json:"folder,omitempty"`
	Actor     Actor     `json:"actor"`
	CreatedAt time.Time `json:"created_at"`
	// Project is the label of its Folder's Project, and Remote that project's, by which another device knows it.
	Project string `json:"project,omitempty"`
	Remote  string `json:"remote,omitempty"`
	// Placed says that the user chose its Block, so that no rule moves it.
	Placed bool `json:"placed,omitempty"`
}

// A Message is one turn of a conversation, word for word but for redaction.
type Message struct {
	ID             ID  `json:"id"`
	ConversationID ID  `json:"conversation_id"`
	Position       int `json:"position"`
	// SourceID is the message's id in its source.
	SourceID   string    `json:"source_id,omitempty"`
	Role       Role      `json:"role"`
	Speaker    string    `json:"speaker,omitempty"`
	Text       string    `json:"text"`
	Time       time.Time `json:"time"`
	RecordedAt time.Time `json:"recorded_at"`
	Device     ID        `json:"device"`
	Ingest     ID        `json:"ingest,omitempty"`
	Forgotten  bool      `json:"forgotten,omitempty"`
	// Rewound says that the user went back over it in their client, which forgets it.
	Rewound bool `json:"rewound,omitempty"`
	// Work says that Text is not words but steps: the commands that the assistant ran and the files that it changed.
	Work   bool   `json:"work,omitempty"`
	Branch string `json:"branch,omitempty"`

	// Key and Digest are keyed digests of the turn's identity and of its first Length bytes as
	// they arrived. They recognise the turn again whatever redaction did to Text.
	Key    []byte `json:"turn_key,omitempty"`
	Digest []byte `json:"-"`
	Length int    `json:"-"`

	// Withheld are the spans that back forgotten or sealed memories. The vault works them out from derivations.
	Withheld []Span `json:"-"`
	// Restricted are, likewise, the spans that back memories which are denied to the DeniedClients.
	Restricted    []Span   `json:"-"`
	DeniedClients []string `json:"-"`
	// Outdated says, likewise, that the message backs a memory that has been superseded.
	Outdated bool `json:"-"`
}

// HiddenFrom reports whether the named client gets nothing of the message.
func (m *Message) HiddenFrom(client string) bool {
	return slices.Contains(m.DeniedClients, client) || m.WhollyWithheld()
}

// WhollyWithheld reports whether the withheld spans leave no word of the message.
func (m *Message) WhollyWithheld() bool {
	return len(m.Withheld) > 0 && !strings.ContainsFunc(strings.ReplaceAll(m.VisibleText(), WithheldMark, ""), func(r rune) bool {
		return !unicode.IsSpace(r) && !unicode.IsPunct(r)
	})
}

// A Span is a range of bytes in a text.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Overlaps reports whether two spans share a byte. A span with no end covers all the rest.
func (s Span) Overlaps(other Span) bool {
	return (s.End == 0 || other.Start < s.End) && (other.End == 0 || s.Start < other.End)
}

// WithheldMark stands in a message for words that the user asked to forget.
const WithheldMark = "[forgotten]"

// VisibleText returns the text without its withheld spans. A span with no end covers all the rest.
func (m *Message) VisibleText() string {
	if len(m.Withheld) == 0 {
		return m.Text
	}
	spans := slices.SortedFunc(slices.Values(m.Withheld), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var visible strings.Builder
	done := 0
	for i, span := range spans {
		start, end := min(span.Start, len(m.Text)), min(cmp.Or(span.End, len(m.Text)), len(m.Text))
		if i == 0 || start > done {
			visible.WriteString(m.Text[done:start])
			visible.WriteString(WithheldMark)
		}
		done = max(done, end)
	}
	visible.WriteString(m.Text[done:])
	return visible.String()
}
