package core

import (
	"slices"

	"cairn/backend/core/internal/blockindex"
	"cairn/backend/index"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// DrawnFromNote returns the memories of a note's Block that the curator drew from it.
func (w *Writer) DrawnFromNote(note *memory.Memory) (mined []*memory.Memory, err error) {
	err = w.EachDerived(note.ID, func(r memory.Record) error {
		isNew := !slices.ContainsFunc(mined, func(m *memory.Memory) bool { return m.ID == r.ID() })
		if isNew && r.Memory.Origin.Actor == memory.CuratorActor && r.Block() == note.BlockID {
			mined = append(mined, r.Memory)
		}
		return nil
	})
	return mined, err
}

// RetireUnsupported archives what was drawn from words that an edit has taken out of a note.
func (w *Writer) RetireUnsupported(note *memory.Memory, before string) error {
	mined, err := w.DrawnFromNote(note)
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
			err = w.Archive(m, "the note that it was drawn from no longer says so")
		}
	}
	return err
}

// MoveMemory puts m through the intake of its new Block, which may be stricter than its old one.
func (w *Writer) MoveMemory(m *memory.Memory, to *memory.Block, in *intake.Intake, reason string) error {
	opened, err := w.Opened(*m)
	*m = opened
	m.BlockID = to.ID
	if err := lists.FirstError(err, intake.Readmit(m, in)); err != nil {
		return err
	}
	return w.Save(m, memory.Moved, reason)
}

// moveVector saves embedding a moved item again, unless its text has changed or its new Block withholds something.
// It is as an item is embedded that it is screened by its meaning.
func (w *Writer) moveVector(from, to, item memory.ID, sameText bool) error {
	watched, err := w.store.watchlists.Of(w.FullReader.Queries, to)
	if err != nil {
		return err
	}
	if !sameText || !w.exactUndo && len(watched.ByMeaning()) > 0 {
		return w.tx.RemoveVector(from, item)
	}
	model := ""
	if embedder := w.store.LoadedEmbedder(); embedder != nil {
		model = embedder.ID()
	}
	vectors, err := w.tx.MoveVectors(from, to, item, model)
	w.afterCommit(to, func(held *blockindex.Block) { held.Index.SetVectors(item, model, vectors...) })
	return err
}

// cutCrossingLinks removes m's links to memories that are now in another Block.
func (w *Writer) cutCrossingLinks(m *memory.Memory) error {
	links, err := w.Links(m.ID)
	if err != nil {
		return err
	}
	for _, link := range links {
		found, err := w.FindMemories(string(link.OtherEnd(m.ID)))
		if err == nil && (len(found) == 0 || found[0].BlockID != m.BlockID) {
			err = w.tx.RemoveLink(link.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
