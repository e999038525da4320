package service

import (
	"context"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// LastIngest stands for the newest run that the user started and has not undone.
const LastIngest = "last"

// IngestList is the result of Ingests.
type IngestList struct {
	Ingests []memory.Ingest `json:"ingests"`
}

// Ingests lists the runs that stored something, newest first.
func (s *Service) Ingests(ctx context.Context, caller Caller, _ Nothing) (list IngestList, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		list.Ingests, err = v.Ingests()
		return err
	})
	list.Ingests = orEmpty(list.Ingests)
	return list, err
}

// Undone counts what UndoIngest removed.
type Undone struct {
	Ingest        memory.ID `json:"ingest"`
	Conversations int       `json:"conversations"`
	Messages      int       `json:"messages"`
	Memories      int       `json:"memories"`
	// Kept counts the memories that stay because the user has changed them since, or other history supports them.
	Kept int `json:"kept"`
}

// UndoIngest removes what a run stored, wherever it has been moved, and stops following its source.
// What was forgotten stays, so that the files cannot bring it back; all else can be ingested again.
func (s *Service) UndoIngest(ctx context.Context, caller Caller, req Target) (done Undone, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		runs, err := e.Ingests()
		if err != nil {
			return err
		}
		ref := cleanRef(req.Ref)
		run := findIn(runs, func(r *memory.Ingest) bool {
			return r.UndoneAt.IsZero() && (string(r.ID) == ref || r.ID.Short() == ref || ref == LastIngest && !r.Automatic)
		})
		if run == nil {
			return memory.Errorf(memory.NotFound, "There is no such ingest left to undo.").WithHint("`cairn ingests` lists them.")
		}
		run.UndoneAt, done.Ingest = e.Now(), run.ID
		return firstError(
			e.removeMessagesOf(run.ID, &done), e.removeMemoriesOf(run.ID, &done),
			e.stopFollowingRun(run), e.ClearFileMarks(), e.PutIngest(*run),
		)
	})
	return done, err
}

func (e *edit) removeMessagesOf(run memory.ID, done *Undone) error {
	placements, err := e.MessagesOfIngest(run)
	if err != nil {
		return err
	}
	return e.takeBackMessages(placements, done)
}

func (e *edit) takeBackMessages(placements []schema.Placement, done *Undone) (err error) {
	for _, p := range placements {
		if p.Said {
			done.Messages++
		}
	}
	done.Conversations, err = e.removeMessages(placements...)
	return err
}

func (e *edit) removeMemoriesOf(run memory.ID, done *Undone) error {
	memories, err := e.MemoriesOfIngest(run)
	if err != nil {
		return err
	}
	return e.removeMemories(memories, done)
}

func (e *edit) removeMemories(memories []memory.Memory, done *Undone) (err error) {
	// All are chosen before any goes, since removing one brings back what it superseded.
	var going []memory.ID
	for _, m := range memories {
		history, historyErr := e.History(m.ID)
		// The run's messages are gone by now, so a source that is left is another run's.
		ties, err := e.Ties(m.ID)
		if err := firstError(historyErr, err); err != nil {
			return err
		}
		changed := findIn(history, func(v *memory.Memory) bool {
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
		err = e.withRecord(going[i], func(r record) error {
			if err := e.reinstateSections(r.id()); err != nil {
				return err
			}
			return firstError(e.reinstateVictims(r.memory), e.removeMemory(r.memory))
		})
	}
	done.Memories = len(going)
	return err
}
