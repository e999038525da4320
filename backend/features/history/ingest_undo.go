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
		return lists.FirstError(
			removeMessagesOf(w, run.ID, &done), removeMemoriesOf(w, run.ID, &done),
			w.StopFollowingRun(run), w.ClearFileMarks(), w.PutIngest(*run),
		)
	})
	return done, err
}

func removeMessagesOf(w *core.Writer, run memory.ID, done *wire.Undone) error {
	placements, err := w.MessagesOfIngest(run)
	if err != nil {
		return err
	}
	return takeBackMessages(w, placements, done)
}

func takeBackMessages(w *core.Writer, placements []schema.Placement, done *wire.Undone) (err error) {
	for _, p := range placements {
		if p.Said {
			done.Messages++
		}
	}
	done.Conversations, err = w.RemoveMessages(placements...)
	return err
}

func removeMemoriesOf(w *core.Writer, run memory.ID, done *wire.Undone) error {
	memories, err := w.MemoriesOfIngest(run)
	if err != nil {
		return err
	}
	return removeMemories(w, memories, done)
}

func removeMemories(w *core.Writer, memories []memory.Memory, done *wire.Undone) (err error) {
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
	for i := 0; i < len(going) && err == nil; i++ {
		err = w.WithRecord(going[i], func(r memory.Record) error {
			if err := reinstateSections(w, r.ID()); err != nil {
				return err
			}
			return lists.FirstError(w.ReinstateVictims(r.Memory), w.RemoveMemory(r.Memory))
		})
	}
	done.Memories = len(going)
	return err
}
