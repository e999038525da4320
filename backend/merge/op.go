// Package merge works out what a memory is from the changes that were made to it in any number of vaults.
//
// Fold is a pure function of the set of operations: it has no clock and no I/O, and the order in which they are given does
// not matter. So two vaults that have the same operations of the epochs that both may read show the same for those epochs.
// docs/development/merging.md gives the rules.
package merge

import (
	"cmp"
	"slices"
	"time"

	"cairn/backend/memory"
)

// A Kind says what an operation does.
type Kind uint8

// The kinds.
const (
	// Edit has a whole version as its body, and goes to the readers of its epoch.
	Edit Kind = iota
	// SetLife forgets, restores, replaces or archives the memory, whatever the epoch. It has no words, and goes to everyone.
	SetLife
	// Close takes an epoch back from everyone but the owner, for good.
	Close
	// Erase destroys the memory if it is Final. Otherwise it forgets the memory, and destroys its author's own edits.
	Erase
)

// A Part is some fields of a memory that change together. Changes to different parts do not compete.
type Part string

// The parts.
const (
	Words   Part = "words"
	Details Part = "details"
	Life    Part = "life"
	// Place is the Block, and Standing the pin and the place in core. They and Denials are only the owner's to know.
	Place    Part = "place"
	Standing Part = "standing"
	Denials  Part = "denials"
)

func (p Part) isOwn() bool { return p == Place || p == Standing || p == Denials }

// A LifeState is the value of the part Life.
type LifeState struct {
	State        memory.State `json:"state"`
	SupersededBy memory.ID    `json:"superseded_by,omitempty"`
	ValidTo      time.Time    `json:"valid_to,omitzero"`
}

func lifeOf(m *memory.Memory) LifeState { return LifeState{m.State, m.SupersededBy, m.ValidTo} }

// A Header is what an operation says of itself. It has no words, and never changes.
type Header struct {
	// Epoch names a run of edits that have the same readers.
	Epoch memory.ID `json:"epoch,omitempty"`
	// Depth is greater than that of every operation which its author had seen.
	Depth int64  `json:"depth"`
	Sets  []Part `json:"sets,omitempty"`
	// Replaces has, for each part, the operations whose values its author saw and did away with.
	Replaces map[Part][]memory.ID `json:"replaces,omitempty"`
	// Keeps names rival wordings that stay open for the owner when their epoch is closed.
	Keeps []memory.ID `json:"keeps,omitempty"`
	// Reopens names those that had been settled, as when that is undone.
	Reopens []memory.ID `json:"reopens,omitempty"`
	Life    *LifeState  `json:"life,omitempty"`

	// Opens starts the epoch, for the readers that the body names, in place of the epochs that it Succeeds.
	Opens    bool        `json:"opens,omitempty"`
	Succeeds []memory.ID `json:"succeeds,omitempty"`
	// Sealed makes it one that no other member reads.
	Sealed bool `json:"sealed,omitempty"`

	// To is for the notice of a departure, which Fold does not read. It names the share of the memory's new Block, if that has one.
	To string `json:"to,omitempty"`
}

// ForOthers leaves out what is only the owner's to know.
func (h Header) ForOthers() Header {
	replaces := map[Part][]memory.ID{}
	for part, ids := range h.Replaces {
		if !part.isOwn() {
			replaces[part] = ids
		}
	}
	h.Sets, h.Replaces = slices.DeleteFunc(slices.Clone(h.Sets), Part.isOwn), replaces
	return h
}

const (
	// maxDepth keeps a depth exact in any reader of JSON.
	maxDepth = 1 << 53
	// freshDepth is beyond that of any operation of format 1, which is the time in its id.
	freshDepth = 1 << 48
	// maxIDs lets a header name every version of a memory in each of its lists.
	maxIDs = 8 * memory.MaxVersions
)

// WellFormed reports whether a header that came from elsewhere may be folded.
func (h Header) WellFormed() bool {
	ids := slices.Concat(h.Keeps, h.Reopens, h.Succeeds)
	for _, replaced := range h.Replaces {
		ids = append(ids, replaced...)
	}
	validOrNone := func(id memory.ID) bool { return id == "" || id.Valid() }
	return h.Depth >= 0 && h.Depth <= maxDepth && validOrNone(h.Epoch) && len(ids) <= maxIDs &&
		!slices.ContainsFunc(ids, func(id memory.ID) bool { return !id.Valid() }) &&
		(h.Life == nil || slices.Contains(memory.States, h.Life.State) && validOrNone(h.Life.SupersededBy))
}

// An Author is who signed an operation.
type Author struct {
	// Name is the same for all of a person's devices.
	Name string
	// IsOwner says that the memory is theirs.
	IsOwner bool
}

// An Op is one operation on a memory. Its Kind and ID name it.
type Op struct {
	Kind Kind
	// ID is that of its version, if it has one.
	ID memory.ID
	Header
	Author Author
	// Body is nil for an edit whose version is not here.
	Body  *memory.Memory
	Final bool
}

func (op *Op) sets(part Part) bool { return slices.Contains(op.Sets, part) }

// compare is a total order, in which an operation comes after all that its author had seen.
func compare(a, b *Op) int {
	return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Kind, b.Kind))
}

func idsOf(ops []*Op) (ids []memory.ID) {
	for _, op := range ops {
		ids = append(ids, op.ID)
	}
	return ids
}

func last[T any](list []*T) *T {
	if len(list) == 0 {
		return nil
	}
	return list[len(list)-1]
}
