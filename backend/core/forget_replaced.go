package core

import (
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func NameAll(memories []*memory.Memory) []wire.Named {
	all := make([]wire.Named, len(memories))
	for i, m := range memories {
		all[i] = wire.Named{ID: m.ID, Text: memory.OwnersText(m)}
	}
	return all
}

func (w *Writer) SupersededBy(id memory.ID) (older []*memory.Memory, err error) {
	links, err := w.Links(id)
	for i := 0; i < len(links) && err == nil; i++ {
		if links[i].Type != memory.Supersedes || links[i].From != id {
			continue
		}
		err = w.WithRecord(links[i].To, func(r memory.Record) error {
			if m := r.Memory; m != nil && m.State == memory.Superseded && m.SupersededBy == id {
				older = append(older, m)
			}
			return nil
		})
	}
	return older, err
}
