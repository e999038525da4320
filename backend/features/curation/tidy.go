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
			plan, err = planTidy(r)
			return err
		})
	} else {
		err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) (err error) {
			if plan, err = planTidy(w.FullReader); err != nil {
				return err
			}
			w.NotUndoable("Archived what the old rules drew")
			return tidy(w, &plan)
		})
		s.untouched.Store(nil)
	}
	if err == nil && !req.DryRun && len(plan.drawn) > 0 {
		_, err = s.Reread(ctx, caller, wire.BlocksScope{})
	}
	return wire.Tidied{Archived: core.NameAll(plan.drawn), Restored: core.NameAll(plan.victims)}, err
}

// tidy leaves in plan.victims those that did come back.
func tidy(w *core.Writer, plan *tidyPlan) error {
	for _, m := range plan.drawn {
		if err := w.Archive(m, tidiedReason); err != nil {
			return err
		}
		if err := rereadNotesOf(w, m); err != nil {
			return err
		}
	}
	for _, m := range plan.buried {
		if err := w.RegainStanding(m); err != nil {
			return err
		}
		if err := w.Archive(m, tidiedReason); err != nil {
			return err
		}
	}
	err := lists.Each(plan.victims, func(m *memory.Memory) error {
		if twin, err := w.Twin(m); err != nil || twin != nil {
			return err
		}
		if err := w.RegainStanding(m); err != nil {
			return err
		}
		return w.SaveRestored(m, revivedReason)
	})
	plan.victims = slices.DeleteFunc(plan.victims, func(m *memory.Memory) bool { return m.State != memory.Current })
	return err
}

// rereadNotesOf does for long notes what Reread does for conversations.
func rereadNotesOf(w *core.Writer, m *memory.Memory) error {
	sources, err := w.Sources(m.ID)
	if err != nil {
		return err
	}
	return lists.Each(sources, func(source memory.Derivation) error {
		note, err := w.CurrentMemory(source.SourceID)
		if note == nil {
			return err
		}
		return w.QueueNote(note, "")
	})
}

// oldRules is the name under which the word-list curator of earlier releases signed its decisions.
const oldRules = "rules"

// A tidyPlan is what Tidy would do.
type tidyPlan struct {
	// drawn are current, and buried were retired by others of their kind. Both are archived.
	drawn, buried []*memory.Memory
	// victims were retired by one of those, and come back.
	victims []*memory.Memory
}

func planTidy(r *core.FullReader) (plan tidyPlan, err error) {
	if plan.drawn, err = untouchedMemories(r); err != nil {
		return plan, err
	}
	seen := map[memory.ID]bool{}
	for queue := slices.Clone(plan.drawn); len(queue) > 0; queue = queue[1:] {
		retired, err := retiredBy(r, queue[0])
		if err != nil {
			return plan, err
		}
		for _, m := range retired {
			if seen[m.ID] {
				continue
			}
			seen[m.ID] = true
			switch junk, err := isUntouched(r, m); {
			case err != nil:
				return plan, err
			case junk:
				plan.buried, queue = append(plan.buried, m), append(queue, m)
			default:
				plan.victims = append(plan.victims, m)
			}
		}
	}
	return plan, nil
}

// untouchedMemories returns the current memories that the old rules drew and nobody has touched.
func untouchedMemories(r *core.FullReader) ([]*memory.Memory, error) {
	var drawn []memory.ID
	for _, block := range r.OpenBlocks() {
		ids, err := r.AddedBy(block.ID, oldRules)
		if err != nil {
			return nil, err
		}
		drawn = append(drawn, ids...)
	}
	return stillUntouched(r, drawn)
}

func stillUntouched(r *core.FullReader, ids []memory.ID) (found []*memory.Memory, err error) {
	for _, id := range ids {
		m, err := r.CurrentMemory(id)
		untouched := false
		if m != nil {
			untouched, err = isUntouched(r, m)
		}
		if err != nil {
			return nil, err
		}
		if untouched {
			found = append(found, m)
		}
	}
	return found, nil
}

// isUntouched reports whether the old rules drew m, and no person or client has shown that they care about it.
func isUntouched(r *core.FullReader, m *memory.Memory) (bool, error) {
	if m.Origin.Actor != memory.CuratorActor || m.Pinned || m.IsRestricted() {
		return false, nil
	}
	decisions, decisionsErr := r.DecisionsOn(m.ID)
	history, historyErr := r.History(m.ID)
	links, linksErr := r.Links(m.ID)
	usage, usageErr := r.Usage(m.ID)
	drawn := slices.ContainsFunc(decisions, func(decision memory.CuratorDecision) bool {
		return decision.Action == memory.ActAdd && decision.Memory == m.ID && decision.Curator == oldRules
	})
	// Replacing something with it leaves a link, and no version.
	linked := slices.ContainsFunc(links, func(l memory.Link) bool { return l.Actor != memory.CuratorActor })
	return drawn && !linked && usage.Feedback == 0 && !slices.ContainsFunc(history, madeByHand),
		lists.FirstError(decisionsErr, historyErr, linksErr, usageErr)
}

// madeByHand leaves out the versions that bear someone's name only as a side effect of something else that they did.
func madeByHand(m memory.Memory) bool {
	incidental := []string{tidiedReason, untidiedReason, memory.SortedReason, "core was full"}
	return m.Version.Actor != memory.CuratorActor && !slices.Contains(incidental, m.Version.Reason)
}

// retiredBy returns what the curator superseded with m or merged into it, and is still retired.
func retiredBy(r *core.FullReader, m *memory.Memory) (retired []*memory.Memory, err error) {
	decisions, err := r.DecisionsOn(m.ID)
	for _, decision := range decisions {
		if decision.Other != m.ID || decision.Proposed || !decision.UndoneAt.IsZero() {
			continue
		}
		old, _, err := r.Sides(decision)
		if err != nil {
			return nil, err
		}
		superseded := old.State == memory.Superseded && old.SupersededBy == m.ID
		merged := old.State == memory.Archived && decision.Action == memory.ActMerge
		if (superseded || merged) && old.BlockID == m.BlockID {
			retired = append(retired, old)
		}
	}
	return retired, err
}
