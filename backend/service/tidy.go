package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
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

// A TidyRequest asks for what the old rules drew to be archived.
type TidyRequest struct {
	DryRun bool `json:"dry_run,omitempty"`
}

// Tidied lists what Tidy changed, or would change.
type Tidied struct {
	Archived []Named `json:"archived"`
	// Restored had been replaced by one of those.
	Restored []Named `json:"restored"`
}

// Tidy archives what the old rules drew and nobody touched, brings back what that had replaced, and has
// conversations read again. UndoTidy takes it back.
func (s *Service) Tidy(ctx context.Context, caller Caller, req TidyRequest) (done Tidied, err error) {
	var plan tidyPlan
	if req.DryRun {
		err = s.lookAsOwner(ctx, caller, func(v *fullReader) (err error) {
			plan, err = planTidy(v, v.catalog)
			return err
		})
	} else {
		err = s.changeAsOwner(ctx, caller, func(e *edit) (err error) {
			if plan, err = planTidy(e.fullReader, e.catalog); err != nil {
				return err
			}
			return e.tidy(&plan)
		})
		s.untouched.drop()
	}
	if err == nil && !req.DryRun && len(plan.drawn) > 0 {
		_, err = s.Reread(ctx, caller, BlocksScope{})
	}
	return Tidied{Archived: nameAll(plan.drawn), Restored: nameAll(plan.victims)}, err
}

// tidy leaves in plan.victims those that did come back.
func (e *edit) tidy(plan *tidyPlan) error {
	for _, m := range plan.drawn {
		if err := firstError(e.archive(m, tidiedReason), e.mineSourcesAgain(m)); err != nil {
			return err
		}
	}
	for _, m := range plan.buried {
		if err := firstError(e.regainStanding(m), e.archive(m, tidiedReason)); err != nil {
			return err
		}
	}
	for _, m := range plan.victims {
		twin, err := e.twin(m)
		if err == nil && twin == nil {
			err = firstError(e.regainStanding(m), e.saveRestored(m, revivedReason))
		}
		if err != nil {
			return err
		}
	}
	plan.victims = slices.DeleteFunc(plan.victims, func(m *memory.Memory) bool { return m.State != memory.Current })
	return nil
}

// mineSourcesAgain does for long notes what Reread does for conversations.
func (e *edit) mineSourcesAgain(m *memory.Memory) error {
	sources, err := e.Sources(m.ID)
	for i := 0; i < len(sources) && err == nil; i++ {
		if sources[i].SourceKind != memory.MemoryKind {
			continue
		}
		var note *memory.Memory
		if note, err = e.currentMemory(sources[i].SourceID); note != nil {
			err = e.queueMining(note, "")
		}
	}
	return err
}
