package project

import (
	"slices"
	"time"

	"cairn/backend/memory"
)

// AsOf returns the location as it was at a time. A repository that was made later may only have taken the place of another,
// whose history and rules it must not take too.
func (l Location) AsOf(when time.Time, known []memory.Project) Location {
	if l.repo == nil || when.IsZero() {
		return l
	}
	at := slices.IndexFunc(known, func(p memory.Project) bool { return p.Label != l.Project.Label && stoodAt(&p, l.Top) })
	if at < 0 || !l.repo.made().After(when) {
		return l
	}
	return l.In(&known[at], known)
}

// In returns the location as a folder of a project that it is known to have been part of, whatever stands there now.
func (l Location) In(p *memory.Project, known []memory.Project) Location {
	if l.Project == nil || l.Project.Label == p.Label || !stoodAt(p, l.Top) {
		return l
	}
	was := Location{Project: p, Top: p.Root, Within: l.Within}
	was.addNames(known)
	return was
}

func stoodAt(p *memory.Project, top string) bool {
	return len(p.Marks) > 0 && (p.Root == top || slices.Contains(p.Folders, top))
}
