package memories

import (
	"slices"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// replacedBy returns what forgotten records, or memories forgotten with them, had superseded. It leaves out
// what the caller may not see, and what a later memory would still make outdated.
func replacedBy(w *core.Writer, forgotten ...memory.ID) ([]wire.Named, error) {
	var found []*memory.Memory
	var visit func(memory.Record) error
	seen := map[memory.ID]bool{}
	visit = func(r memory.Record) error {
		if seen[r.ID()] || !r.IsForgotten() {
			return nil
		}
		seen[r.ID()] = true
		if r.Memory != nil && r.Memory.SupersededBy == "" && w.Sees(r.Memory) {
			older, err := w.SupersededBy(r.ID())
			if err != nil {
				return err
			}
			found = append(found, older...)
		}
		return w.EachDerived(r.ID(), visit)
	}
	for _, id := range forgotten {
		if err := w.WithRecord(id, visit); err != nil {
			return nil, err
		}
	}
	return core.NameAll(slices.DeleteFunc(found, func(m *memory.Memory) bool { return !w.Sees(m) })), nil
}
