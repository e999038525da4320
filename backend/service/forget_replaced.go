package service

import (
	"slices"

	"cairn/backend/memory"
)

// Named is a memory as a reply mentions it.
type Named struct {
	ID   memory.ID `json:"id"`
	Text string    `json:"text"`
}

func nameAll(memories []*memory.Memory) []Named {
	all := make([]Named, len(memories))
	for i, m := range memories {
		all[i] = Named{m.ID, ownersText(m)}
	}
	return all
}

// replacedBy returns what forgotten records, or memories forgotten with them, had superseded. It leaves out
// what the caller may not see, and what a later memory would still make outdated.
func (e *edit) replacedBy(forgotten ...memory.ID) ([]Named, error) {
	var found []*memory.Memory
	var visit func(record) error
	seen := map[memory.ID]bool{}
	visit = func(r record) error {
		if seen[r.id()] || !r.forgotten() {
			return nil
		}
		seen[r.id()] = true
		if r.memory != nil && r.memory.SupersededBy == "" && e.sees(r.memory) {
			older, err := e.supersededBy(r.id())
			if err != nil {
				return err
			}
			found = append(found, older...)
		}
		return e.eachDerived(r.id(), visit)
	}
	for _, id := range forgotten {
		if err := e.withRecord(id, visit); err != nil {
			return nil, err
		}
	}
	return nameAll(slices.DeleteFunc(found, func(m *memory.Memory) bool { return !e.sees(m) })), nil
}

func (e *edit) supersededBy(id memory.ID) (older []*memory.Memory, err error) {
	links, err := e.Links(id)
	for i := 0; i < len(links) && err == nil; i++ {
		if links[i].Type != memory.Supersedes || links[i].From != id {
			continue
		}
		err = e.withRecord(links[i].To, func(r record) error {
			if m := r.memory; m != nil && m.State == memory.Superseded && m.SupersededBy == id {
				older = append(older, m)
			}
			return nil
		})
	}
	return older, err
}
