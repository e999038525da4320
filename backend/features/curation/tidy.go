package curation

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// The reasons on the versions that tidying makes. UndoTidy finds its work by them, so they never change.
const (
	tidiedReason   = "the old rules drew it, and nobody had touched it"
	revivedReason  = "what the old rules had replaced it with was archived"
	untidiedReason = "you undid the tidying"
)

// tidiedAway reports whether m is archived only because the old rules drew it. A curator may draw the same again.
func tidiedAway(m *memory.Memory) bool {
	return m.State == memory.Archived && m.Version.Reason == tidiedReason
}

// Tidy archives what the old rules drew and nobody touched, brings back what that had replaced, and has
// conversations read again. UndoTidy takes it back.
func (s *Service) Tidy(ctx context.Context, caller wire.Caller, req wire.TidyRequest) (done wire.Tidied, err error) {
	var plan tidyPlan
	if req.DryRun {
		err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
			plan, err = planTidy(r, r.Catalog)
			return err
		})
	} else {
		err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) (err error) {
			if plan, err = planTidy(w.FullReader, w.Catalog); err != nil {
				return err
			}
			w.NotUndoable("Archived what the old rules drew")
			return tidy(w, &plan)
		})
		s.untouched.drop()
	}
	if err == nil && !req.DryRun && len(plan.drawn) > 0 {
		_, err = s.Reread(ctx, caller, wire.BlocksScope{})
	}
	return wire.Tidied{Archived: core.NameAll(plan.drawn), Restored: core.NameAll(plan.victims)}, err
}

// tidy leaves in plan.victims those that did come back.
func tidy(w *core.Writer, plan *tidyPlan) error {
	for _, m := range plan.drawn {
		if err := lists.FirstError(w.Archive(m, tidiedReason), rereadNotesOf(w, m)); err != nil {
			return err
		}
	}
	for _, m := range plan.buried {
		if err := lists.FirstError(w.RegainStanding(m), w.Archive(m, tidiedReason)); err != nil {
			return err
		}
	}
	for _, m := range plan.victims {
		twin, err := w.Twin(m)
		if err == nil && twin == nil {
			err = lists.FirstError(w.RegainStanding(m), w.SaveRestored(m, revivedReason))
		}
		if err != nil {
			return err
		}
	}
	plan.victims = slices.DeleteFunc(plan.victims, func(m *memory.Memory) bool { return m.State != memory.Current })
	return nil
}

// rereadNotesOf does for long notes what Reread does for conversations.
func rereadNotesOf(w *core.Writer, m *memory.Memory) error {
	sources, err := w.Sources(m.ID)
	for i := 0; i < len(sources) && err == nil; i++ {
		if sources[i].SourceKind != memory.MemoryKind {
			continue
		}
		var note *memory.Memory
		if note, err = w.CurrentMemory(sources[i].SourceID); note != nil {
			err = w.QueueNote(note, "")
		}
	}
	return err
}
