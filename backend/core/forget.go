package core

import (
	"time"

	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// SourceReason is recorded on a memory that went because its source did, so that it comes back with it.
func SourceReason(source memory.ID) string { return "its source " + string(source) + " was forgotten" }

// Forget withholds a record, and those drawn from it that the caller may change. Restore takes that back.
func (w *Writer) Forget(r memory.Record, reason string) error {
	if r.IsForgotten() {
		return nil
	}
	var err error
	if r.Memory != nil {
		err = w.forgetAlone(r.Memory, reason)
	} else {
		r.Message.Forgotten = true
		w.rewatch(r.ID())
		err = w.SaveMessage(r.Message, r.Conversation)
	}
	if err != nil {
		return err
	}
	return w.EachDerived(r.ID(), func(derived memory.Record) error {
		// The user may have moved it to a Block that this caller must not change.
		if !w.Rights[derived.Block()].Allows(memory.Write) || !w.Sees(derived.Memory) {
			return nil
		}
		return w.Forget(derived, SourceReason(r.ID()))
	})
}

// ForgetEchoingMessage forgets one that may repeat something erased, and leaves alone what is only like that message.
func (w *Writer) ForgetEchoingMessage(r memory.Record) error {
	r.Message.Forgotten = true
	return lists.FirstError(w.tx.SetWentAsEcho(r.ID(), true), w.SaveMessage(r.Message, r.Conversation))
}

// forgetAlone leaves what was drawn from the memory.
func (w *Writer) forgetAlone(m *memory.Memory, reason string) error {
	m.State = memory.Forgotten
	return w.Save(m, memory.Forgot, reason)
}

// Restore brings back a record that is not current, and whatever was forgotten only because it was.
func (w *Writer) Restore(r memory.Record) error {
	var err error
	switch {
	case r.Memory != nil && r.Memory.State != memory.Current:
		err = w.RestoreMemory(r.Memory, "")
	case r.Message != nil && r.Message.Forgotten:
		r.Message.Forgotten = false
		w.rewatch(r.ID())
		if err := lists.FirstError(w.tx.SetWentAsEcho(r.ID(), false), w.tx.PutMessage(r.Message)); err != nil {
			return err
		}
		err = w.showAgain(r)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return w.EachDerived(r.ID(), func(derived memory.Record) error {
		if derived.Memory.Version.Reason != SourceReason(r.ID()) {
			return nil
		}
		return w.Restore(derived)
	})
}

// RestoreMemory is Restore for one memory alone. One that was superseded before it was forgotten stays superseded.
func (w *Writer) RestoreMemory(m *memory.Memory, reason string) error {
	if err := w.dropRests(m.ID); err != nil {
		return err
	}
	if m.State == memory.Forgotten && m.SupersededBy != "" {
		m.State = memory.Superseded
	} else if err := w.RegainStanding(m); err != nil {
		return err
	}
	return w.SaveRestored(m, reason)
}

// SaveRestored saves a memory that is back, and has it follow any restricted memory that it repeats.
func (w *Writer) SaveRestored(m *memory.Memory, reason string) error {
	w.restrictions.worded = append(w.restrictions.worded, m.ID)
	return w.Save(m, memory.Restored, reason)
}

// RegainStanding makes m current as it last was, and keeps the curator from retiring it again for the same reason.
func (w *Writer) RegainStanding(m *memory.Memory) error {
	history, historyErr := w.History(m.ID)
	for _, version := range history {
		if version.State == memory.Current {
			m.Core = version.Core
		}
	}
	links, err := w.Links(m.ID)
	if err := lists.FirstError(historyErr, err); err != nil {
		return err
	}
	for _, link := range links {
		if link.Type == memory.Supersedes && link.From == m.SupersededBy {
			if err := w.tx.RemoveLink(link.ID); err != nil {
				return err
			}
		}
	}
	if m.State, m.SupersededBy, m.ValidTo = memory.Current, "", (time.Time{}); !m.InForce(w.Now()) {
		m.ExpiresAt = time.Time{}
	}
	return w.overrule(m.ID)
}

// refreshSources shows or withholds the spans of the messages that are tied to a memory, as its state now demands.
func (w *Writer) refreshSources(derived memory.ID) error {
	ties, err := w.Ties(derived)
	if err != nil {
		return err
	}
	return lists.Each(ties, w.refreshTie)
}

func (w *Writer) refreshTie(d memory.Derivation) error {
	return w.WithRecord(d.SourceID, func(source memory.Record) error {
		if w.touch(source.Block()); source.Message == nil {
			return nil
		}
		return w.reindexMessage(source.Message, source.Conversation)
	})
}

// RefreshMessage has the index show a message as its ties now demand.
func (w *Writer) RefreshMessage(id memory.ID) error {
	return w.WithRecord(id, func(r memory.Record) error { return w.reindexMessage(r.Message, r.Conversation) })
}

// SaveMessage replaces a stored message, and keeps its vector if its visible text is the same.
func (w *Writer) SaveMessage(m *memory.Message, c *memory.Conversation) error {
	if err := w.tx.PutMessage(m); err != nil {
		return err
	}
	return w.reindexMessage(m, c)
}

// reindexMessage drops a message's vector, unless the index shows that its visible text is what it was.
func (w *Writer) reindexMessage(m *memory.Message, c *memory.Conversation) error {
	item := index.MessageItem(m, index.ConversationOf(c))
	if was := w.store.blockIndex(c.BlockID).Index.Get(m.ID); was != nil && item != nil && was.Text == item.Text {
		w.reindex(c.BlockID, m.ID, item)
		return nil
	}
	w.reindex(c.BlockID, m.ID, nil)
	w.reindex(c.BlockID, m.ID, item)
	return w.tx.RemoveVector(c.BlockID, m.ID)
}

// NameAll gives each memory's id with the text that the owner may read.
func NameAll(memories []*memory.Memory) []wire.Named {
	all := make([]wire.Named, len(memories))
	for i, m := range memories {
		all[i] = wire.Named{ID: m.ID, Text: memory.OwnersText(m)}
	}
	return all
}

// SupersededBy returns the memories that one replaced, and that have stayed so.
func (w *Writer) SupersededBy(id memory.ID) (older []*memory.Memory, err error) {
	links, err := w.Links(id)
	if err != nil {
		return nil, err
	}
	err = lists.Each(links, func(link memory.Link) error {
		if link.Type != memory.Supersedes || link.From != id {
			return nil
		}
		return w.WithMemory(link.To, func(m *memory.Memory) error {
			if m.State == memory.Superseded && m.SupersededBy == id {
				older = append(older, m)
			}
			return nil
		})
	})
	return older, err
}
