package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Type says what kind of statement a memory is.
type Type string

// The types.
const (
	Fact       Type = "fact"
	Preference Type = "preference"
	Event      Type = "event"
	EntityNote Type = "entity"
	Relation   Type = "relation"
	Decision   Type = "decision"
	Task       Type = "task"
	Procedure  Type = "procedure"
)

// Types lists every Type.
var Types = []Type{Fact, Preference, Event, EntityNote, Relation, Decision, Task, Procedure}

// A State says whether a memory still counts.
type State string

// The states.
const (
	Current    State = "current"
	Superseded State = "superseded"
	Archived   State = "archived"
	Forgotten  State = "forgotten"
)

// States lists every State.
var States = []State{Current, Superseded, Archived, Forgotten}

// A Visibility says who, beyond the owner and the clients granted its Block, can get a memory.
type Visibility string

// The visibility tiers, narrowest first.
const (
	Private Visibility = "private"
	Shared  Visibility = "shared"
	Org     Visibility = "org"
	Public  Visibility = "public"
)

// An Origin says where a memory first came from. No later version changes it.
type Origin struct {
	// Actor is who stored it, and Author whose words it is.
	Actor  Actor `json:"actor"`
	Author Role  `json:"author"`
	// Source and Ref name the file that held it and its id there.
	Source string `json:"source,omitempty"`
	Ref    string `json:"ref,omitempty"`
	// Ingest is the run that brought it in.
	Ingest ID `json:"ingest,omitempty"`
}

// IsLesson reports whether the curator drew m from an assistant's words or work, and not from the user's.
func (m *Memory) IsLesson() bool {
	return m.Origin.Actor == CuratorActor && m.Origin.Author == Assistant
}

// An Actor is who made a change: the owner, the curator, "client:" and a client's name, or "member:" and a member's.
type Actor string

// The actors that are not clients.
const (
	OwnerActor   Actor = "owner"
	CuratorActor Actor = "curator"
)

// ClientActor returns the Actor for a client's name.
func ClientActor(name string) Actor { return Actor("client:" + name) }

const memberPrefix = "member:"

// MemberActor returns the Actor for a member of a shared Block.
func MemberActor(name string) Actor { return Actor(memberPrefix + name) }

// Member returns the name of the member that a is, or "".
func (a Actor) Member() string {
	if name, ok := strings.CutPrefix(string(a), memberPrefix); ok {
		return name
	}
	return ""
}

// A Change says what a version did to its parent.
type Change string

// The changes.
const (
	Added    Change = "added"
	Edited   Change = "edited"
	Moved    Change = "moved"
	Replaced Change = "superseded"
	Forgot   Change = "forgotten"
	Restored Change = "restored"
	Demoted  Change = "demoted"
	Promoted Change = "promoted"
	Shelved  Change = "archived"

	AccessSet  Change = "access"
	SealSet    Change = "sealed"
	SealLifted Change = "unsealed"

	// Forked began a memory that release 0.1.0 made of a wording which lost to a concurrent one.
	Forked Change = "forked"
	// Upgraded says again what a shared memory is, in the present format of shares.
	Upgraded Change = "upgraded"
	// Combined joins changes that were made without knowing of one another. Nobody makes it: it follows from them.
	Combined Change = "combined"
)

// A Version identifies one state of a memory and how it came about.
type Version struct {
	ID      ID     `json:"id"`
	Parents []ID   `json:"parents,omitempty"`
	Device  ID     `json:"device"`
	Actor   Actor  `json:"actor"`
	Change  Change `json:"change"`
	Reason  string `json:"reason,omitempty"`
	// WordedBy is who first wrote its words, in a memory that another member has had a hand in.
	WordedBy Actor `json:"worded_by,omitempty"`
	// RecordedAt is when the vault learnt this version: the second of the two clocks.
	RecordedAt time.Time `json:"recorded_at"`
}

// A Memory is one durable statement, as of one Version. Versions never change once written.
type Memory struct {
	ID      ID     `json:"id"`
	BlockID ID     `json:"block_id"`
	Text    string `json:"text"`
	Type    Type   `json:"type"`
	State   State  `json:"state"`

	Confidence float64           `json:"confidence"`
	Importance float64           `json:"importance"`
	Tags       []string          `json:"tags,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	Scope      Scope             `json:"scope,omitzero"`
	Pinned     bool              `json:"pinned"`

	// A core memory is in every context of its Block. When core is full, the lowest Priority leaves first.
	Core     bool   `json:"core"`
	Label    string `json:"label,omitempty"`
	Priority int    `json:"priority,omitempty"`

	Visibility Visibility `json:"visibility"`
	// Audience narrows a shared memory to named members.
	Audience      []string `json:"audience,omitempty"`
	DeniedClients []string `json:"denied_clients,omitempty"`
	// Sealed is the ciphertext of a memory kept under its own key, whose Text is then empty.
	Sealed []byte `json:"-"`

	// ValidFrom and ValidTo are when the statement held: the first of the two clocks.
	ValidFrom    time.Time `json:"valid_from"`
	ValidTo      time.Time `json:"valid_to,omitzero"`
	ExpiresAt    time.Time `json:"expires_at,omitzero"`
	SupersededBy ID        `json:"superseded_by,omitempty"`

	// Rivals are the versions whose wordings were made without knowing of this one. They stay until a person settles that.
	Rivals []ID `json:"rivals,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	Origin    Origin    `json:"origin"`
	Version   Version   `json:"version"`
}

// Author names the member of a shared Block whose words these are. It is "" for the user's own.
func (m *Memory) Author() string {
	if m.Version.WordedBy != "" {
		return m.Version.WordedBy.Member()
	}
	return m.Contributor()
}

// Contributor names another member who has a hand in a version, if one has: by its words, by a change, or as its owner.
func (m *Memory) Contributor() string {
	return cmp.Or(m.Version.WordedBy.Member(), m.Version.Actor.Member(), m.Origin.Actor.Member())
}

// InForce reports whether the memory is current, and has neither ended nor expired.
func (m *Memory) InForce(now time.Time) bool {
	return m.State == Current && (m.ValidTo.IsZero() || m.ValidTo.After(now)) && (m.ExpiresAt.IsZero() || m.ExpiresAt.After(now))
}

// HiddenFrom reports whether the memory is kept from the named client.
func (m *Memory) HiddenFrom(client string) bool {
	return m.IsSealed() || slices.Contains(m.DeniedClients, client)
}

// Readers returns the audience for a memory of the user's that is to reach the same people. Another's owner reads it unnamed.
func (m *Memory) Readers() []string {
	if owner := m.Origin.Actor.Member(); owner != "" && len(m.Audience) > 0 && !slices.Contains(m.Audience, owner) {
		return append(slices.Clone(m.Audience), owner)
	}
	return m.Audience
}

// IsAnothers reports whether a memory is another member's.
func IsAnothers(m *Memory) bool { return m.Origin.Actor.Member() != "" }

// ByMember reports whether another member has a hand in a version, which then enters core only with the user's consent.
func ByMember(m *Memory) bool { return m.Contributor() != "" }
