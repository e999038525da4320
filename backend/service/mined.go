package service

import (
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// minedFrom returns the memories of a note's Block that the curator drew from it.
func (e *edit) minedFrom(note *memory.Memory) (mined []*memory.Memory, err error) {
	err = e.eachDerived(note.ID, func(r record) error {
		isNew := !slices.ContainsFunc(mined, func(m *memory.Memory) bool { return m.ID == r.id() })
		if isNew && r.memory.Origin.Actor == memory.CuratorActor && r.block() == note.BlockID {
			mined = append(mined, r.memory)
		}
		return nil
	})
	return mined, err
}

// retireUnsupported archives what was drawn from words that an edit has taken out of a note.
func (e *edit) retireUnsupported(note *memory.Memory, before string) error {
	mined, err := e.minedFrom(note)
	if len(mined) == 0 {
		return err
	}
	was, is := index.New(), index.New()
	was.Put(&index.Item{Text: before})
	is.Put(&index.Item{Text: note.Text})
	for _, m := range mined {
		terms := index.Terms(m.Text)
		had, _ := was.Holders(terms)
		has, _ := is.Holders(terms)
		if err == nil && m.State == memory.Current && !slices.Equal(had, has) {
			err = e.archive(m, "the note that it was drawn from no longer says so")
		}
	}
	return err
}
