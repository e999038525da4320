package recall

import (
	"slices"

	"cairn/backend/memory"
)

// Projects says whose items a query gets, beside those that are of no project.
type Projects struct {
	// Only is empty for every project's.
	Only []*memory.Project
	// Own are those that the asker is working in. Items of any other are labelled, by what NameOf makes of their label.
	Own    []*memory.Project
	NameOf func(label string) string
}

// Accepts reports whether an item with this label is wanted.
func (p *Projects) Accepts(label string) bool {
	return len(p.Only) == 0 || anyHas(p.Only, label) || !memory.IsFolder(label)
}

func anyHas(projects []*memory.Project, label string) bool {
	return slices.ContainsFunc(projects, func(p *memory.Project) bool { return p.Has(label) })
}

// Foreign returns the name to show beside an item, or "" if it needs none.
func (p *Projects) Foreign(label string) string {
	if p.NameOf == nil || !memory.IsFolder(label) || len(p.Own) == 1 && p.Own[0].Has(label) {
		return ""
	}
	return p.NameOf(label)
}
