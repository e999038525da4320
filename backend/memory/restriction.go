package memory

import "slices"

// Visibilities lists every Visibility, narrowest first.
var Visibilities = []Visibility{Private, Shared, Org, Public}

// Wider reports whether v reaches people that other does not.
func (v Visibility) Wider(other Visibility) bool {
	return slices.Index(Visibilities, v) > slices.Index(Visibilities, other)
}

// SealedMark stands for the text of a sealed memory in what the owner is shown.
const SealedMark = "[sealed]"

// A Restriction says which clients a memory is kept from, whatever their grants.
type Restriction struct {
	// Denied is sorted.
	Denied []string
	Sealed bool
}

// Restriction returns the memory's.
func (m *Memory) Restriction() Restriction {
	return Restriction{Sealed: m.IsSealed()}.With(Restriction{Denied: m.DeniedClients})
}

// IsSealed reports whether the memory is kept under its own key.
func (m *Memory) IsSealed() bool { return len(m.Sealed) > 0 }

// MarkSealed has the vault seal a version, which holds its text, when it is stored.
func (m *Memory) MarkSealed() { m.Sealed = []byte{0} }

// IsRestricted reports whether the memory is sealed, or denied to any client.
func (m *Memory) IsRestricted() bool { return m.IsSealed() || len(m.DeniedClients) > 0 }

// With returns the restriction that keeps out all whom either does.
func (r Restriction) With(other Restriction) Restriction {
	return Restriction{slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Denied, other.Denied)))), r.Sealed || other.Sealed}
}

// Equal reports whether two restrictions are the same.
func (r Restriction) Equal(other Restriction) bool {
	return r.Sealed == other.Sealed && slices.Equal(r.Denied, other.Denied)
}

// Bars reports whether the restriction keeps out an actor. It keeps out only clients.
func (r Restriction) Bars(actor Actor) bool {
	return actor != OwnerActor && actor != CuratorActor &&
		(r.Sealed || slices.ContainsFunc(r.Denied, func(name string) bool { return ClientActor(name) == actor }))
}

// A Withholding says from whom a record is kept, and so the words that back or repeat it.
type Withholding struct {
	// Moved is for the words that stay in the Block which a memory has left.
	Forgotten, Moved bool
	Restriction
}

// Any reports whether it keeps the words from anyone.
func (w Withholding) Any() bool { return w.Gone() || w.Sealed || len(w.Denied) > 0 }

// Gone reports whether the words have left their Block, rather than being kept from some of its readers.
func (w Withholding) Gone() bool { return w.Forgotten || w.Moved }

// Withhold keeps a span from those whom w names. A client that is denied loses the whole
// message, so that the index needs one text for it, and no gap shows that client where to look.
func (m *Message) Withhold(span Span, w Withholding) {
	switch {
	case w.Forgotten:
		m.Withheld = append(m.Withheld, Gap{span, WithheldMark})
	case w.Sealed:
		m.Withheld = append(m.Withheld, Gap{span, SealedMark})
	case w.Moved:
		m.Withheld = append(m.Withheld, Gap{span, MovedMark})
	case len(w.Denied) > 0:
		m.Restricted, m.DeniedClients = append(m.Restricted, span), w.With(Restriction{Denied: m.DeniedClients}).Denied
	}
}

// OpenText is the text less all that is kept from anyone, with one mark for all of that.
func (m *Message) OpenText() string {
	return Mask(m.Text, slices.Concat(m.Withheld, Gaps(m.Restricted)), WithheldMark)
}
