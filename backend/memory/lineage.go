package memory

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Limits on one memory's history, where it comes from another vault.
const (
	MaxVersions = 10_000
	MaxHeads    = 64
)

// A Lineage is the versions of one memory, made on any number of devices.
type Lineage struct {
	// Versions has parents before their children, and the head last.
	Versions []Memory
	// Leaves are the ids of the versions that nothing follows, the head's first.
	Leaves []ID
}

// NewLineage takes one or more versions with distinct ids. A parent may be missing.
// The head is the one that is given last or, if another follows that, the newest that nothing follows.
func NewLineage(versions []Memory) (*Lineage, error) {
	head := versions[len(versions)-1].Version.ID
	if len(versions) == 1 && len(versions[0].Version.Parents) == 0 {
		return &Lineage{versions, []ID{head}}, nil
	}
	ordered, followed := parentsFirst(versions)
	if ordered == nil {
		return nil, Errorf(Invalid, "The history of memory %s runs in a circle.", versions[0].ID.Short())
	}
	if followed[head] {
		head = ordered[len(ordered)-1].Version.ID
	}
	l := &Lineage{Leaves: []ID{head}}
	var last Memory
	for _, version := range ordered {
		if version.Version.ID == head {
			last = *version
			continue
		}
		if l.Versions = append(l.Versions, *version); !followed[version.Version.ID] {
			l.Leaves = append(l.Leaves, version.Version.ID)
		}
	}
	l.Versions = append(l.Versions, last)
	return l, nil
}

// parentsFirst otherwise keeps to the order of the ids. It returns nil if there is a cycle.
func parentsFirst(versions []Memory) (ordered []*Memory, followed map[ID]bool) {
	byID, sorted := map[ID]*Memory{}, make([]*Memory, len(versions))
	for i := range versions {
		byID[versions[i].Version.ID], sorted[i] = &versions[i], &versions[i]
	}
	slices.SortFunc(sorted, func(a, b *Memory) int { return cmp.Compare(a.Version.ID, b.Version.ID) })
	followed, placed := map[ID]bool{}, map[*Memory]bool{}
	var place func(*Memory) bool
	place = func(version *Memory) bool {
		if done, begun := placed[version]; begun || version == nil {
			return done || version == nil
		}
		placed[version] = false
		for _, parent := range version.Version.Parents {
			if followed[parent] = true; !place(byID[parent]) {
				return false
			}
		}
		ordered, placed[version] = append(ordered, version), true
		return true
	}
	if slices.ContainsFunc(sorted, func(version *Memory) bool { return !place(version) }) {
		return nil, nil
	}
	return ordered, followed
}

// Head returns the version that the memory shows.
func (l *Lineage) Head() *Memory { return &l.Versions[len(l.Versions)-1] }

// Find returns one of the versions, or nil.
func (h History) Find(version ID) *Memory {
	for i := range h {
		if h[i].Version.ID == version {
			return &h[i]
		}
	}
	return nil
}

// Attribute sets WordedBy in opened versions, if another member made any. To tag, restore or choose words is not to write them.
func (h History) Attribute() {
	if !slices.ContainsFunc(h, func(v Memory) bool { return v.Version.Actor.Member() != "" }) {
		return
	}
	writers := map[string]Actor{}
	for i := range h {
		v := &h[i]
		writers[v.Text] = cmp.Or(writers[v.Text], v.Version.Actor)
		v.Version.WordedBy = writers[v.Text]
	}
}

// Ancestors returns the ids of the versions that some were made after, missing parents included.
func (h History) Ancestors(versions ...*Memory) map[ID]bool {
	parents, found := make(map[ID][]ID, len(h)), map[ID]bool{}
	for i := range h {
		parents[h[i].Version.ID] = h[i].Version.Parents
	}
	var stack []ID
	for _, v := range versions {
		stack = append(stack, v.Version.Parents...)
	}
	for len(stack) > 0 {
		id := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !found[id] {
			found[id], stack = true, append(stack, parents[id]...)
		}
	}
	return found
}

// SameState compares two versions of a memory, but for how they came to be.
func SameState(a, b Memory) bool {
	sameLists := slices.Equal(a.Tags, b.Tags) && slices.Equal(a.Audience, b.Audience) && slices.Equal(a.Rivals, b.Rivals) &&
		slices.Equal(a.DeniedClients, b.DeniedClients) && maps.Equal(a.Metadata, b.Metadata) && a.IsSealed() == b.IsSealed()
	a.Tags, a.Audience, a.Rivals, a.DeniedClients, a.Metadata = b.Tags, b.Audience, b.Rivals, b.DeniedClients, b.Metadata
	a.Version, a.Sealed = b.Version, b.Sealed
	return sameLists && reflect.DeepEqual(a, b)
}
