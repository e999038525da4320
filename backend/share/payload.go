package share

import (
	"bytes"
	"encoding/json"
	"time"

	"cairn/backend/memory"
	"cairn/backend/merge"
)

// MaxRecords bounds the records of one segment.
const MaxRecords = 5000

// A RecordKind says what a Record carries.
type RecordKind string

// The kinds that any member may be sent.
const (
	VersionRecord RecordKind = "version"
	// LifeRecord says whether a memory still counts. It has no words, and so goes to everyone.
	LifeRecord RecordKind = "life"
	// WithdrawalRecord takes one Line of a memory back from everyone but its owner.
	WithdrawalRecord RecordKind = "withdrawal"
	ErasureRecord    RecordKind = "erasure"
)

// The kinds that go only to the author's own devices.
const (
	// DepartureRecord says that a memory has left the Block. In format 1, Line names the last version that it took along.
	DepartureRecord  RecordKind = "departure"
	MessageRecord    RecordKind = "message"
	DerivationRecord RecordKind = "derivation"
	LinkRecord       RecordKind = "link"
	SummaryRecord    RecordKind = "summary"
	DigestKeyRecord  RecordKind = "digest-key"
	// NameRecord has the Block's name. Each renaming is a revision.
	NameRecord RecordKind = "name"
	// SettingRecord has one of the Block's settings, in the same way.
	SettingRecord RecordKind = "setting"
)

// IsNotice reports whether the kind is an operation on a memory that has no body.
func (k RecordKind) IsNotice() bool {
	return k == LifeRecord || k == WithdrawalRecord || k == ErasureRecord || k == DepartureRecord
}

// A Record is one change. Records can be applied in any order, and any number of times.
type Record struct {
	Kind RecordKind `json:"kind"`
	ID   memory.ID  `json:"id"`
	// Subject is the memory or conversation that it belongs to.
	Subject memory.ID `json:"subject"`
	// Revision is 0 until a record is changed in place, as when words are erased from it. The highest holds.
	Revision int64 `json:"revision,omitempty"`
	// Author made the record, and Owner the memory.
	Author string `json:"author"`
	Owner  string `json:"owner,omitempty"`
	// Admin says that Author is an admin.
	Admin bool `json:"admin,omitempty"`
	// Line is the epoch that a withdrawal closes, or that of a version which goes to other members.
	Line memory.ID `json:"line,omitempty"`
	// Header makes a version, a life or a departure an operation. A record of format 1 has none.
	Header *merge.Header `json:"header,omitempty"`
	// Sealed says, in format 1, that the receiver must seal the version under a key of its own.
	Sealed bool `json:"sealed,omitempty"`
	// AlsoWhole says that the author's own devices are sent the version with nothing left out, and should wait for that.
	AlsoWhole bool `json:"also_whole,omitempty"`
	// Remote is the address of the repository that a version is about, by which the receiver finds its own clone.
	Remote string `json:"remote,omitempty"`

	// Erased says that a message which has been removed was erased.
	Erased bool `json:"erased,omitempty"`

	// One of these is set, but for a notice and for a record that has been removed.
	Version    *memory.Memory  `json:"version,omitempty"`
	Message    *Message        `json:"message,omitempty"`
	Derivation *Derivation     `json:"derivation,omitempty"`
	Link       *memory.Link    `json:"link,omitempty"`
	Summary    *Summary        `json:"summary,omitempty"`
	DigestKey  []byte          `json:"digest_key,omitempty"`
	Name       string          `json:"name,omitempty"`
	Setting    json.RawMessage `json:"setting,omitempty"`
}

// A Message comes with its conversation, so that it needs no other record.
type Message struct {
	Conversation memory.Conversation `json:"conversation"`
	Position     int                 `json:"position"`
	SourceID     string              `json:"source_id,omitempty"`
	Role         memory.Role         `json:"role"`
	Speaker      string              `json:"speaker,omitempty"`
	Text         string              `json:"text"`
	Time         time.Time           `json:"time,omitzero"`
	RecordedAt   time.Time           `json:"recorded_at"`
	Device       memory.ID           `json:"device"`
	Forgotten    bool                `json:"forgotten,omitempty"`
	Key          []byte              `json:"key,omitempty"`
	Work         bool                `json:"work,omitempty"`
	Branch       string              `json:"branch,omitempty"`
}

// A Derivation ties its record's subject, or a summary, to a source.
type Derivation struct {
	DerivedKind memory.Kind `json:"derived_kind"`
	Derived     memory.ID   `json:"derived"`
	SourceKind  memory.Kind `json:"source_kind"`
	Source      memory.ID   `json:"source"`
	Start       int         `json:"start,omitempty"`
	End         int         `json:"end,omitempty"`
	Mention     bool        `json:"mention,omitempty"`
	Echo        memory.Echo `json:"echo,omitempty"`
}

// A Summary is one that the user wrote.
type Summary struct {
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

// A Heading is the first line of a segment's content.
type Heading struct {
	// Author repeats the signer, so that nobody can sign another's ciphertext as their own.
	Author ID `json:"author"`
	// Circle is the ID of the Circle that it was written for.
	Circle string `json:"circle"`
	// Replaces makes the segment a checkpoint: what still holds of these segments has been published again.
	Replaces []ID `json:"replaces,omitempty"`
}

// A Payload is what a segment holds: JSON Lines, the heading first.
type Payload struct {
	Heading
	Records []Record
}

// Encode returns the record's line.
func (r *Record) Encode() ([]byte, error) {
	line, err := json.Marshal(r)
	return append(line, '\n'), err
}

func parsePayload(plain []byte) (*Payload, error) {
	first, rest, _ := bytes.Cut(plain, []byte("\n"))
	var p Payload
	if bytes.Count(rest, []byte("\n")) > MaxRecords || json.Unmarshal(first, &p.Heading) != nil || len(p.Circle) > 2*len(p.Author) {
		return nil, ErrDamaged
	}
	for line := range bytes.Lines(rest) {
		var r Record
		if json.Unmarshal(line, &r) != nil || !r.wellFormed() {
			return nil, ErrDamaged
		}
		p.Records = append(p.Records, r)
	}
	return &p, nil
}

func (r *Record) wellFormed() bool {
	if !r.ID.Valid() || !r.Subject.Valid() || r.Line != "" && !r.Line.Valid() ||
		r.Revision < 0 || r.Revision > 1<<53 || !validName(r.Author) ||
		r.Header != nil && !r.Header.WellFormed() || len(r.Remote) > memory.MaxLabelBytes {
		return false
	}
	return r.Kind != VersionRecord ||
		r.Version != nil && r.Version.ID == r.Subject && r.Version.Version.ID == r.ID && validName(r.Owner)
}

// ForOthers returns a version as other members get it. It lists what goes, so that a new field stays behind.
func ForOthers(m *memory.Memory) *memory.Memory {
	scope, change := m.Scope.Shareable(), m.Version.Change
	if change == memory.Moved {
		change = memory.Added
	}
	return &memory.Memory{
		ID: m.ID, Text: m.Text, Type: m.Type, State: m.State, Confidence: m.Confidence, Importance: m.Importance,
		Tags: m.Tags, Metadata: m.Metadata, Scope: scope, Core: m.Core, Visibility: m.Visibility, Audience: m.Audience,
		ValidFrom: m.ValidFrom, ValidTo: m.ValidTo, ExpiresAt: m.ExpiresAt, SupersededBy: m.SupersededBy, CreatedAt: m.CreatedAt,
		Origin:  memory.Origin{Author: m.Origin.Author},
		Version: memory.Version{ID: m.Version.ID, Parents: m.Version.Parents, Change: change, RecordedAt: m.Version.RecordedAt},
	}
}
