package history

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Ingests lists the runs that stored something, newest first.
func (s *Service) Ingests(ctx context.Context, caller wire.Caller, _ wire.Nothing) (list wire.IngestList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		list.Ingests, err = r.Ingests()
		return err
	})
	list.Ingests = lists.OrEmpty(list.Ingests)
	return list, err
}

// UndoIngest removes what a run stored, wherever it has been moved, and stops following its source.
// What another run also holds stays, and becomes that run's.
// What was forgotten stays, so that the files cannot bring it back; all else can be ingested again.
func (s *Service) UndoIngest(ctx context.Context, caller wire.Caller, req wire.Target) (done wire.Undone, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.NotUndoable("Removed what an ingest stored")
		runs, err := w.Ingests()
		if err != nil {
			return err
		}
		ref := wire.CleanRef(req.Ref)
		run := lists.Find(runs, func(r *memory.Ingest) bool {
			return r.UndoneAt.IsZero() && (string(r.ID) == ref || r.ID.Short() == ref || ref == wire.LastIngest && !r.Automatic)
		})
		if run == nil {
			return memory.Errorf(memory.NotFound, "There is no such ingest left to undo.").WithHint("`cairn ingests` lists them.")
		}
		run.UndoneAt, done.Ingest = w.Now(), run.ID
		return undoIngest(w, run, &done)
	})
	return done, err
}

func undoIngest(w *core.Writer, run *memory.Ingest, done *wire.Undone) (err error) {
	if done.Kept, err = w.HandOnOverlaps(run.ID); err != nil {
		return err
	}
	messages, messagesErr := w.MessagesOfIngest(run.ID)
	memories, err := w.MemoriesOfIngest(run.ID)
	if err := lists.FirstError(messagesErr, err); err != nil {
		return err
	}
	if err := takeBack(w, messages, memories, done); err != nil {
		return err
	}
	if err := w.StopFollowingRun(run); err != nil {
		return err
	}
	if err := w.ClearFileMarks(); err != nil {
		return err
	}
	return w.PutIngest(*run)
}

// takeBack removes the messages, and those of the memories that nobody has changed and nothing else needs.
func takeBack(w *core.Writer, messages []schema.Placement, memories []memory.Memory, done *wire.Undone) (err error) {
	for _, p := range messages {
		if p.Said {
			done.Messages++
		}
	}
	if done.Conversations, err = w.RemoveMessages(messages...); err != nil {
		return err
	}
	// All are chosen before any goes, since removing one brings back what it superseded.
	var going []memory.ID
	for _, m := range memories {
		history, historyErr := w.History(m.ID)
		// The run's messages are gone by now, so a source that is left is another run's.
		ties, err := w.Ties(m.ID)
		if err := lists.FirstError(historyErr, err); err != nil {
			return err
		}
		changed := lists.Find(history, func(v *memory.Memory) bool {
			byFile := v.Version.Reason == leftFileReason || v.Version.Reason == backInFileReason
			return !byFile && v.Version.Actor != memory.CuratorActor && v.Version.Change != memory.Added && v.Version.Change != memory.Moved
		})
		// Without it, its echoes would show again.
		needed := slices.ContainsFunc(ties, func(d memory.Derivation) bool {
			return d.Echo.Withholds() || d.Echo == "" && m.Origin.Actor == memory.CuratorActor
		})
		if changed != nil || needed {
			done.Kept++
		} else {
			going = append(going, m.ID)
		}
	}
	done.Memories = len(going)
	return lists.Each(going, func(id memory.ID) error {
		return w.WithMemory(id, func(m *memory.Memory) error {
			if err := reinstateSections(w, id); err != nil {
				return err
			}
			if err := w.ReinstateVictims(m); err != nil {
				return err
			}
			return w.RemoveMemory(m)
		})
	})
}

// DiscardKeptOut removes what waits in the inbox of the projects that rules keep out. Unlike an erasure it bars nothing,
// so their files can be read again if a rule is lifted.
func (s *Service) DiscardKeptOut(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Discarded, error) {
	entries, err := s.keptOutEntries(ctx, caller)
	if err != nil || len(entries) == 0 {
		return wire.Discarded{}, err
	}
	var done wire.Undone
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.NotUndoable("Discarded what is kept out")
		messages, memories, err := contentsOf(w, entries)
		if err != nil {
			return err
		}
		return takeBack(w, messages, memories, &done)
	})
	return wire.Discarded{Conversations: done.Conversations, Messages: done.Messages, Memories: done.Memories}, err
}

func (s *Service) keptOutEntries(ctx context.Context, caller wire.Caller) ([]wire.InboxEntry, error) {
	entries, c, err := s.inboxEntries(ctx, caller)
	if err != nil {
		return nil, err
	}
	locate := c.Locator()
	return slices.DeleteFunc(entries, func(e wire.InboxEntry) bool { return !c.KeepsOut(c.WhereWas(&e.Said, locate(e.Folder))) }), nil
}

// contentsOf returns what some entries still have in the inbox. What was forgotten is left, so that no file can bring it back.
func contentsOf(w *core.Writer, entries []wire.InboxEntry) (messages []schema.Placement, memories []memory.Memory, err error) {
	var ids []memory.ID
	for _, entry := range entries {
		if ids = append(ids, entry.Notes...); entry.Notes != nil {
			continue
		}
		placed, err := waitingMessages(w, entry.ID)
		if err != nil {
			return nil, nil, err
		}
		drawn, err := w.DerivedFromConversation(entry.ID)
		if err != nil {
			return nil, nil, err
		}
		messages, ids = append(messages, placed...), append(ids, drawn...)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		found, err := w.FindMemories(string(id))
		if err != nil {
			return nil, nil, err
		}
		if len(found) > 0 && found[0].State != memory.Forgotten && w.BlockByID(found[0].BlockID).IsInbox() {
			memories = append(memories, found[0])
		}
	}
	return messages, memories, nil
}

func waitingMessages(w *core.Writer, conversation memory.ID) (placed []schema.Placement, err error) {
	c, err := w.ConversationByID(conversation)
	if err != nil || c == nil || !w.BlockByID(c.BlockID).IsInbox() {
		return nil, err
	}
	all, err := w.Messages(c.ID, -1)
	for _, m := range all {
		if !m.Forgotten || m.Rewound {
			placed = append(placed, schema.Placement{Block: c.BlockID, Conversation: c.ID, Message: m.ID, Said: !m.Work && !m.Forgotten})
		}
	}
	return placed, err
}
