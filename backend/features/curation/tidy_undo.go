package curation

import (
	"context"
	"slices"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// A tidying is a memory as Tidy left it, and as it was before.
type tidying struct{ now, before memory.Memory }

// UndoTidy takes back what Tidy did. It passes over what has been changed or drawn again since.
func (s *Service) UndoTidy(ctx context.Context, caller wire.Caller, _ wire.Nothing) (done wire.Untidied, err error) {
	defer s.untouched.Store(nil)
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		w.NotUndoable("Brought back what was tidied away")
		all, err := tidyings(w)
		if err != nil {
			return err
		}
		back := map[memory.ID]bool{}
		for _, t := range all {
			back[t.now.ID] = true
		}
		// What is retired again goes first, and so gives up its room in core.
		for _, t := range all {
			if t.before.State == memory.Current {
				continue
			}
			retired, err := retireAgain(w, t, back)
			if err != nil {
				return err
			}
			if retired && t.now.State == memory.Current {
				done.Retired++
			}
		}
		for _, t := range all {
			if t.before.State != memory.Current {
				continue
			}
			t.now.State, t.now.Core = memory.Current, t.before.Core
			if err := w.SaveRestored(&t.now, untidiedReason); err != nil {
				return err
			}
			done.Restored++
		}
		return nil
	})
	return done, err
}

func tidyings(w *core.Writer) (all []tidying, err error) {
	for _, block := range w.OpenBlocks() {
		err := w.EachMemory(schema.MemoryFilter{Block: block.ID}, func(m memory.Memory) error {
			if !tidiedAway(&m) && m.Version.Reason != revivedReason {
				return nil
			}
			history, historyErr := w.History(m.ID)
			twin, err := w.Twin(&m)
			before := lists.Find(history, func(v *memory.Memory) bool { return slices.Contains(m.Version.Parents, v.Version.ID) })
			if before != nil && (twin == nil || before.State != memory.Current) {
				all = append(all, tidying{m, *before})
			}
			return lists.FirstError(historyErr, err)
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// retireAgain puts back the curator's decision against a memory, if what it gave way to is among those coming back.
func retireAgain(w *core.Writer, t tidying, back map[memory.ID]bool) (bool, error) {
	m := &t.now
	decisions, err := w.DecisionsOn(m.ID)
	decision := lists.Find(decisions, func(r *memory.CuratorDecision) bool {
		return r.Memory == m.ID && back[r.Other] && r.UndoneAt.Equal(m.Version.RecordedAt)
	})
	if decision == nil {
		return false, err
	}
	decision.UndoneAt = time.Time{}
	m.State, m.SupersededBy, m.ValidTo, m.Core = t.before.State, t.before.SupersededBy, t.before.ValidTo, false
	change := memory.Shelved
	if m.SupersededBy != "" {
		change = memory.Replaced
		err = w.PutLink(memory.Link{
			ID: memory.NewID(), From: m.SupersededBy, To: m.ID, Type: memory.Supersedes, Actor: memory.CuratorActor, CreatedAt: w.Now(),
		})
	}
	if err == nil {
		err = w.PutDecision(*decision)
	}
	if err != nil {
		return false, err
	}
	return true, w.Save(m, change, untidiedReason)
}
