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

	// Withheld are the spans that back or repeat what is forgotten, sealed or moved away. The vault works them out from derivations.
	Withheld []Gap `json:"-"`
	// Restricted are, likewise, the spans that back memories which are denied to the DeniedClients.
	Restricted    []Span   `json:"-"`
	DeniedClients []string `json:"-"`
	// Outdated says, likewise, that the message says what has been corrected or superseded.
	Outdated bool `json:"-"`
}

// HiddenFrom reports whether the named client gets nothing of the message.
func (m *Message) HiddenFrom(client string) bool {
	return slices.Contains(m.DeniedClients, client) || m.WhollyWithheld()
}

// WhollyWithheld reports whether the withheld spans leave no word of the message.
func (m *Message) WhollyWithheld() bool {
	return len(m.Withheld) > 0 && !strings.ContainsFunc(Mask(m.Text, m.Withheld, " "), func(r rune) bool {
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

// Covers reports whether all of other lies in s.
func (s Span) Covers(other Span) bool {
	return s.Start <= other.Start && (s.End == 0 || other.End != 0 && other.End <= s.End)
}

// Within returns the span with both of its ends in a text.
func (s Span) Within(text string) Span {
	return Span{min(s.Start, len(text)), min(cmp.Or(s.End, len(text)), len(text))}
}

// WithheldMark stands for words that the user asked to forget, and MovedMark for those of a memory that is now in another Block.
const (
	WithheldMark = "[forgotten]"
	MovedMark    = "[moved]"
)

// A Gap is a span that is withheld, with the mark that stands for it.
type Gap struct {
	Span
	Mark string
}

// VisibleText returns the text without its withheld spans.
func (m *Message) VisibleText() string { return Mask(m.Text, m.Withheld, "") }

// Mask puts a mark in the place of each run of gaps: the one that is given, or else the first gap's own.
// A gap with no end covers all the rest.
func Mask(text string, gaps []Gap, mark string) string {
	if len(gaps) == 0 {
		return text
	}
	var visible strings.Builder
	done := 0
	for i, gap := range slices.SortedFunc(slices.Values(gaps), func(a, b Gap) int { return cmp.Compare(a.Start, b.Start) }) {
		span := gap.Within(text)
		if i == 0 || span.Start > done && strings.Trim(text[done:span.Start], " .") != "" {
			visible.WriteString(text[done:span.Start])
			visible.WriteString(cmp.Or(mark, gap.Mark))
		}
		done = max(done, span.End)
	}
	visible.WriteString(text[done:])
	return visible.String()
}

// Gaps returns a gap, with the mark of what is forgotten, for each span.
func Gaps(spans []Span) (gaps []Gap) {
	for _, span := range spans {
		gaps = append(gaps, Gap{span, WithheldMark})
	}
	return gaps
}
