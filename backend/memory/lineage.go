package memory

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/google/uuid"
)

// Limits on one memory's history, where it comes from another vault.
const (
	MaxVersions = 10_000
	MaxHeads    = 64
)

// Forked is the first change of a memory that holds the other side of a concurrent edit.
const Forked Change = "forked"

// A Lineage is the versions of one memory, made on any number of devices. All that it says follows from
// which versions there are, never from the order in which they came, so vaults with the same versions agree.
type Lineage struct {
	// Versions has parents before their children, and the head last.
	Versions []Memory
	// Heads are the versions that nothing follows: the head first, then those made without knowing of it.
	Heads []*Memory

	byID map[ID]*Memory
}

// NewLineage takes one or more versions with distinct ids. A parent may be missing.
func NewLineage(versions []Memory) (*Lineage, error) {
	if len(versions) == 1 && len(versions[0].Version.Parents) == 0 {
		return &Lineage{Versions: versions, Heads: []*Memory{&versions[0]}}, nil
	}
	given := slices.Clone(versions)
	slices.SortFunc(given, func(a, b Memory) int { return cmp.Compare(a.Version.ID, b.Version.ID) })
	l := &Lineage{byID: make(map[ID]*Memory, len(given))}
	for i := range given {
		l.byID[given[i].Version.ID] = &given[i]
	}
	ordered, leaves := l.descend(given)
	if len(ordered) < len(given) {
		return nil, Errorf(Invalid, "The history of memory %s runs in a circle.", given[0].ID.Short())
	}
	l.Heads = l.rank(l.withoutPassed(leaves))
	for _, version := range ordered {
		if version != l.Heads[0] {
			l.Versions = append(l.Versions, *version)
		}
	}
	l.Versions = append(l.Versions, *l.Heads[0])
	return l, nil
}

// Head returns the version that the memory shows.
func (l *Lineage) Head() *Memory { return l.Heads[0] }

// descend puts parents before their children. It leaves out what is in a cycle.
func (l *Lineage) descend(versions []Memory) (ordered, leaves []*Memory) {
	waiting, children := map[*Memory]int{}, map[ID][]*Memory{}
	for i := range versions {
		version := &versions[i]
		for _, parent := range version.Version.Parents {
			if l.byID[parent] != nil {
				waiting[version]++
				children[parent] = append(children[parent], version)
			}
		}
		if waiting[version] == 0 {
			ordered = append(ordered, version)
		}
	}
	for i := 0; i < len(ordered); i++ {
		next := children[ordered[i].Version.ID]
		if len(next) == 0 {
			leaves = append(leaves, ordered[i])
		}
		for _, child := range next {
			if waiting[child]--; waiting[child] == 0 {
				ordered = append(ordered, child)
			}
		}
	}
	return ordered, leaves
}

// ancestry returns the ids of a version and of all before it, missing parents included.
func (l *Lineage) ancestry(version *Memory) map[ID]bool {
	seen := map[ID]bool{}
	for stack := []ID{version.Version.ID}; len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if known := l.byID[id]; known != nil && !seen[id] {
			stack = append(stack, known.Version.Parents...)
		}
		seen[id] = true
	}
	return seen
}

// withoutPassed leaves out a version that is older than a missing one on another line, which probably follows it.
func (l *Lineage) withoutPassed(leaves []*Memory) []*Memory {
	var missing []ID
	for _, version := range l.byID {
		for _, parent := range version.Version.Parents {
			if l.byID[parent] == nil {
				missing = append(missing, parent)
			}
		}
	}
	if len(missing) == 0 || len(leaves) > MaxHeads {
		return leaves
	}
	kept := slices.DeleteFunc(slices.Clone(leaves), func(leaf *Memory) bool {
		own := l.ancestry(leaf)
		return slices.ContainsFunc(missing, func(id ID) bool { return id > leaf.Version.ID && !own[id] })
	})
	if len(kept) == 0 {
		return leaves
	}
	return kept
}

// rank puts first what withholds the most, so that no concurrent edit undoes a forgetting or a restriction.
// Then a new wording comes before an old one, and then the later before the earlier.
func (l *Lineage) rank(heads []*Memory) []*Memory {
	outworded := map[*Memory]int{}
	readable := !slices.ContainsFunc(heads, (*Memory).IsSealed)
	for i := 0; i < len(heads) && len(heads) > 1 && len(heads) <= MaxHeads && readable; i++ {
		before := l.ancestry(heads[i])
		for _, other := range heads {
			if other.Text != heads[i].Text && before[l.wordedIn(other)] {
				outworded[other] = 1
			}
		}
	}
	slices.SortFunc(heads, func(a, b *Memory) int {
		return cmp.Or(
			cmp.Compare(slices.Index(States, b.State), slices.Index(States, a.State)),
			cmp.Compare(l.sealing(b), l.sealing(a)),
			cmp.Compare(reach(a.Visibility), reach(b.Visibility)),
			cmp.Compare(min(len(b.Audience), 1), min(len(a.Audience), 1)),
			cmp.Compare(len(b.DeniedClients), len(a.DeniedClients)),
			cmp.Compare(outworded[a], outworded[b]),
			b.Version.RecordedAt.Compare(a.Version.RecordedAt),
			cmp.Compare(b.Version.ID, a.Version.ID),
		)
	})
	return heads
}

// sealing is 1 for a line that last sealed the memory, and -1 for one that unsealed it. The versions' own marks
// cannot tell, since a vault seals all of them or none.
func (l *Lineage) sealing(version *Memory) int {
	for ; version != nil; version = l.byID[version.Version.Parents[0]] {
		switch {
		case version.Version.Change == SealSet:
			return 1
		case version.Version.Change == SealLifted:
			return -1
		case len(version.Version.Parents) == 0:
			return 0
		}
	}
	return 0
}

// Sealed says what the changes that sealed or unsealed the memory come to, if there were any.
func (l *Lineage) Sealed() (sealed, decided bool) {
	for _, head := range l.Heads {
		sealing := l.sealing(head)
		sealed, decided = sealed || sealing > 0, decided || sealing != 0
	}
	return sealed, decided
}

func reach(v Visibility) int { return slices.Index([]Visibility{Private, Shared, Org, Public}, v) }

// wordedIn returns the version in which a version's text was written, or the missing one that it kept the text of.
// A fork's first version counts as missing: it never travels, so some vaults lack it.
func (l *Lineage) wordedIn(version *Memory) ID {
	for len(version.Version.Parents) > 0 {
		parent := l.byID[version.Version.Parents[0]]
		missing := parent == nil || parent.Version.Change == Forked
		if missing && version.Version.Change != Edited {
			return version.Version.Parents[0]
		}
		if missing || parent.Text != version.Text {
			break
		}
		version = parent
	}
	return version.Version.ID
}

// Follows reports whether a version is another, or was made after it.
func (l *Lineage) Follows(version, other *Memory) bool { return l.ancestry(version)[other.Version.ID] }

// knew reports whether a version was made after another's wording. Where that wording's beginning is missing, its text decides.
func (l *Lineage) knew(version, other *Memory) bool {
	before, worded := l.ancestry(version), l.wordedIn(other)
	return before[worded] || l.byID[worded] == nil && slices.ContainsFunc(l.Versions, func(v Memory) bool {
		return before[v.Version.ID] && v.Text == other.Text
	})
}

// A Fork is a wording that lost to a concurrent change, as a memory of its own. Every vault makes the same one.
type Fork struct {
	Memory
	// Loser is the version that it comes from, and Rival the one that it lost to.
	Loser, Rival *Memory
}

// Forks returns the wordings that lose to the head, and those that had lost when a later version joined the lines.
func (l *Lineage) Forks() (forks []Fork) {
	add := func(rival, loser *Memory) {
		if rival == nil || loser == nil || rival.State == Forgotten || loser.State != Current || len(rival.Sealed)+len(loser.Sealed) > 0 ||
			len(forks) >= MaxHeads || Statement(rival.Text) == Statement(loser.Text) || l.knew(rival, loser) {
			return
		}
		if fork := forkOf(rival, loser); !slices.ContainsFunc(forks, func(f Fork) bool { return f.ID == fork.ID }) {
			forks = append(forks, fork)
		}
	}
	for i := range l.Versions {
		for parents, j := l.Versions[i].Version.Parents, 1; j < len(parents); j++ {
			add(l.byID[parents[0]], l.byID[parents[j]])
		}
	}
	for _, loser := range l.Heads[1:] {
		add(l.Head(), loser)
	}
	return forks
}

// ForkID names the memory that holds a version's wording if that loses.
func ForkID(version ID) ID { return DerivedID(version, "fork") }

func forkOf(rival, loser *Memory) Fork {
	m, was := *loser, loser.Version
	m.ID, m.BlockID, m.Core = ForkID(was.ID), rival.BlockID, false
	m.DeniedClients = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.DeniedClients, rival.DeniedClients))))
	if reach(rival.Visibility) < reach(m.Visibility) || len(rival.Audience) > 0 && rival.Visibility == m.Visibility {
		m.Visibility, m.Audience = rival.Visibility, rival.Audience
	}
	m.Version = Version{
		ID: DerivedID(was.ID, string(Forked)), Device: was.Device, Actor: was.Actor, RecordedAt: was.RecordedAt,
		Change: Forked, Reason: "memory " + loser.ID.Short() + " was changed in two places at once",
	}
	return Fork{m, loser, rival}
}

// DerivedID returns an id that has the time of another, and is the same wherever it is made for the same purpose.
func DerivedID(from ID, purpose string) ID {
	const timeBytes = 8
	id, _ := uuid.Parse(string(from))
	sum := sha256.Sum256([]byte(string(from) + " " + purpose))
	copy(id[timeBytes:], sum[:])
	id[timeBytes] = id[timeBytes]&0x3f | 0x80
	return ID(id.String())
}

// Moment returns the beginning of a valid id, which those derived from it have too.
func (id ID) Moment() string { return string(id[:len("01234567-89ab-cdef")]) }

// Valid reports whether id is a UUID in the form that Cairn writes.
func (id ID) Valid() bool {
	for i := range len(id) {
		if c := id[i]; (i == 8 || i == 13 || i == 18 || i == 23) != (c == '-') || c != '-' && (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return len(id) == 36
}
