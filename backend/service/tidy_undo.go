package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// Untidied is the result of UndoTidy.
type Untidied struct {
	// Restored counts the memories that are current again, and Retired those that are replaced again.
	Restored int `json:"restored"`
	Retired  int `json:"retired"`
}

// A tidying is a memory as Tidy left it, and as it was before.
type tidying struct{ now, before memory.Memory }

// UndoTidy takes back what Tidy did. It passes over what has been changed or drawn again since.
func (s *Service) UndoTidy(ctx context.Context, caller Caller, _ Nothing) (done Untidied, err error) {
	defer s.untouched.drop()
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		all, err := e.tidyings()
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
			retired, err := e.retireAgain(t, back)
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
			if err := e.saveRestored(&t.now, untidiedReason); err != nil {
				return err
			}
			done.Restored++
		}
		return nil
	})
	return done, err
}

func (e *edit) tidyings() (all []tidying, err error) {
	var changed []memory.Memory
	for _, block := range e.openBlocks() {
		err = firstError(err, e.EachMemory(schema.MemoryFilter{Block: block.ID}, func(m memory.Memory) error {
			if tidiedAway(&m) || m.Version.Reason == revivedReason {
				changed = append(changed, m)
			}
			return nil
		}))
	}
	for _, m := range changed {
		history, historyErr := e.History(m.ID)
		twin, twinErr := e.twin(&m)
		if err := firstError(historyErr, twinErr); err != nil {
			return nil, err
		}
		before := findIn(history, func(v *memory.Memory) bool { return slices.Contains(m.Version.Parents, v.Version.ID) })
		if before != nil && (twin == nil || before.State != memory.Current) {
			all = append(all, tidying{m, *before})
		}
	}
	return all, err
}

// retireAgain puts back the curator's decision against a memory, if what it gave way to is among those coming back.
func (e *edit) retireAgain(t tidying, back map[memory.ID]bool) (bool, error) {
	m := &t.now
	rulings, err := e.RulingsOn(m.ID)
	ruling := findIn(rulings, func(r *memory.Ruling) bool {
		return r.Memory == m.ID && back[r.Other] && r.UndoneAt.Equal(m.Version.RecordedAt)
	})
	if ruling == nil {
		return false, err
	}
	ruling.UndoneAt = time.Time{}
	m.State, m.SupersededBy, m.ValidTo, m.Core = t.before.State, t.before.SupersededBy, t.before.ValidTo, false
	change := memory.Shelved
	if m.SupersededBy != "" {
		change = memory.Replaced
		err = e.putLink(memory.Link{
			ID: memory.NewID(), From: m.SupersededBy, To: m.ID, Type: memory.Supersedes, Actor: memory.CuratorActor, CreatedAt: e.Now(),
		})
	}
	return true, firstError(err, e.putRuling(*ruling), e.save(m, change, untidiedReason))
}
