package core

import (
	"cmp"
	"slices"

	"cairn/backend/core/internal/vault"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// displayUndo brings what is in RAM, and the vectors, into line with the records that an Undo has put back.
// shown are the heads that the indexes have now.
func (w *Writer) displayUndo(a *Action, shown map[memory.ID]*memory.Memory, ties []memory.Derivation, blocks []memory.Block) error {
	var changes []*vault.Change
	steps := a.steps
	for _, step := range steps {
		changes = append(changes, step.Changes...)
	}
	for id, was := range shown {
		if err := w.displayAgain(id, was); err != nil {
			return err
		}
	}
	homes := map[memory.ID]memory.ID{}
	for _, c := range changes {
		switch record := c.Record().(type) {
		case memory.Derivation:
			ties = append(ties, record)
		case memory.Conversation:
			homes[record.ID] = record.BlockID
		}
	}
	if err := lists.Each(ties, func(d memory.Derivation) error { return w.showMessage(d.SourceID) }); err != nil {
		return err
	}
	if err := lists.Each(changes, func(c *vault.Change) error { return w.displayMessageAgain(c, homes) }); err != nil {
		return err
	}
	for conversation, from := range homes {
		if err := w.displayMoveBack(conversation, from); err != nil {
			return err
		}
	}
	for _, was := range blocks {
		if b := w.BlockByID(was.ID); b == nil || b.DeletedAt.IsZero() != was.DeletedAt.IsZero() {
			w.dropIndex(was.ID)
		} else {
			w.touch(b.ID)
			w.topicsChanged[b.ID] = true
		}
	}
	if w.exactUndo {
		// Its echoes are back as they were found. Another search could only differ from that.
		w.unsettled = nil
		w.whenCommitted = append(w.whenCommitted, func() {
			for _, step := range steps {
				for _, id := range step.Unembedded {
					w.store.screened[id] = true
				}
			}
		})
	}
	if slices.ContainsFunc(changes, bearsOnSources) {
		return w.ClearFileMarks()
	}
	return nil
}

// bearsOnSources reports whether files that have been read might give something else, now that a change is undone.
func bearsOnSources(c *vault.Change) bool {
	switch c.Record().(type) {
	case memory.Rule, memory.Block, memory.Ingest:
		return true
	}
	return false
}

func (w *Writer) displayAgain(id memory.ID, was *memory.Memory) error {
	m, err := w.Head(id)
	switch {
	case err != nil:
		return err
	case m != nil:
		w.rewatch(id)
		return w.display(cmp.Or(was, &memory.Memory{}), m)
	case was != nil:
		w.displayRemoval(was)
	}
	return nil
}

// showMessage has a message show what its ties now allow. While it was hidden, something else that it repeats may have been withheld.
func (w *Writer) showMessage(id memory.ID) error {
	return w.WithRecord(id, func(r memory.Record) error {
		switch {
		case r.Message == nil:
			return nil
		case w.exactUndo:
			return w.reindexMessage(r.Message, r.Conversation)
		}
		return w.showAgain(r)
	})
}

func (w *Writer) displayMessageAgain(c *vault.Change, homes map[memory.ID]memory.ID) error {
	m, isMessage := c.After.(memory.Message)
	switch {
	case !isMessage:
		return nil
	case c.Before != nil:
		w.rewatch(m.ID)
		return w.showMessage(m.ID)
	}
	block := homes[m.ConversationID]
	if block == "" {
		conversation, err := w.Conversation(m.ConversationID)
		if err != nil {
			return err
		}
		block = conversation.BlockID
	}
	w.reindex(block, m.ID, nil)
	return w.tx.RemoveVector(block, m.ID)
}

// displayMoveBack is for a conversation that the indexes have in another Block than the vault now does.
func (w *Writer) displayMoveBack(id, from memory.ID) error {
	c, err := w.ConversationByID(id)
	if err != nil || c == nil || c.BlockID == from {
		return err
	}
	messages, err := w.Messages(id, -1)
	if err != nil {
		return err
	}
	shared := index.ConversationOf(c)
	return lists.Each(messages, func(m memory.Message) error {
		was := w.store.blockIndex(from).Index.Get(m.ID)
		return w.displayMove(&m, shared, from, c.BlockID, was != nil && was.Text == m.VisibleText())
	})
}
