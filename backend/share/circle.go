package share

import (
	"fmt"
	"slices"
	"strings"

	"cairn/backend/memory"
)

// A Circle is the readers of a segment. The zero Circle is nobody but this device.
type Circle struct {
	// ID changes when the circle's records must be published again for them to reach the right devices.
	ID string

	kind       Kind
	recipients []string
}

const ownPrefix = "own-"

// IsOwn reports whether a circle's ID is that of one person's devices.
func IsOwn(circle string) bool { return strings.HasPrefix(circle, ownPrefix) }

// Everyone returns the circle of all members.
func (g *Group) Everyone() Circle { return Circle{"members", ForMembers, []string{g.Key()}} }

// Widest is Everyone, and on a hub also those who follow the Block.
func (g *Group) Widest() Circle {
	if g.OrgKey == "" {
		return g.Everyone()
	}
	return Circle{"hub", ForHub, []string{recipientOf(g.OrgKey)}}
}

// OwnDevices returns the circle of this person's devices.
func (g *Group) OwnDevices() Circle {
	return g.named(ownPrefix, func(m *Member) bool { return m.Person == g.Me().Person })
}

// Audience returns the circle of the named people and this person. A name that two people have stands for neither.
func (g *Group) Audience(names []string) Circle {
	seats, others := g.Seats(), false
	circle := g.named("named-", func(m *Member) bool {
		if m.Person == g.Me().Person {
			return true
		}
		named := slices.ContainsFunc(names, func(name string) bool { return SameName(name, m.Name) }) &&
			!slices.ContainsFunc(seats, func(other *Member) bool { return other.Person != m.Person && SameName(other.Name, m.Name) })
		others = others || named
		return named
	})
	if !others {
		return Circle{}
	}
	return circle
}

func (g *Group) named(prefix string, includes func(*Member) bool) Circle {
	circle := Circle{kind: ForNamed}
	var seats []ID
	for _, m := range g.Seats() {
		if includes(m) {
			seats, circle.recipients = append(seats, m.seat), append(circle.recipients, m.recipient)
		}
	}
	if len(seats) < 2 {
		return Circle{}
	}
	circle.ID = prefix + string(idOf(fmt.Append(nil, slices.Sorted(slices.Values(seats)))))
	return circle
}

// A Reach is who may read a version, beside its owner.
type Reach struct {
	// Tier is Private, Shared or Org.
	Tier memory.Visibility
	// Audience narrows Shared. Its names are folded and sorted.
	Audience []string
}

// ReachOf returns a version's reach in a shared Block. One that is sealed, or was made in another Block, is private.
func ReachOf(m *memory.Memory, block memory.ID) Reach {
	switch {
	case m.BlockID != block || len(m.Sealed) > 0:
	case m.Visibility == memory.Org || m.Visibility == memory.Public:
		return Reach{Tier: memory.Org}
	case m.Visibility == memory.Shared:
		var names []string
		for _, name := range m.Audience {
			names = append(names, memory.NameKey(name))
		}
		return Reach{memory.Shared, slices.Compact(slices.Sorted(slices.Values(names)))}
	}
	return Reach{Tier: memory.Private}
}

// Covers reports whether everyone in the other reach is in r.
func (r Reach) Covers(other Reach) bool {
	switch {
	case other.Tier == memory.Private || r.Tier == memory.Org:
		return true
	case r.Tier != other.Tier:
		return false
	}
	return len(r.Audience) == 0 ||
		len(other.Audience) > 0 && !slices.ContainsFunc(other.Audience, func(name string) bool {
			return !slices.Contains(r.Audience, name)
		})
}

// Equal reports whether two reaches are the same.
func (r Reach) Equal(other Reach) bool { return r.Covers(other) && other.Covers(r) }
