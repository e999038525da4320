package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

// A ConflictInfo is two memories that may disagree, the earlier first.
type ConflictInfo struct {
	ID        memory.ID   `json:"id"`
	Memories  []memory.ID `json:"memories"`
	Texts     []string    `json:"texts"`
	Reason    string      `json:"reason"`
	CreatedAt time.Time   `json:"created_at"`
}

// ConflictList is the result of Conflicts.
type ConflictList struct {
	Conflicts []ConflictInfo `json:"conflicts"`
}

// Conflicts lists a Block's open conflicts.
func (s *Service) Conflicts(ctx context.Context, caller Caller, req BlockRequest) (ConflictList, error) {
	list := ConflictList{Conflicts: []ConflictInfo{}}
	err := s.look(ctx, caller, func(tx *vault.Tx, v *view) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		open, err := v.openConflicts(tx, block.ID)
		for _, c := range open {
			earlier, later, err := sides(tx, memory.Ruling{Memory: c.Earlier, Other: c.Later})
			if err != nil {
				return err
			}
			list.Conflicts = append(list.Conflicts, ConflictInfo{c.ID, []memory.ID{c.Earlier, c.Later}, []string{earlier.Text, later.Text}, c.Reason, c.CreatedAt})
		}
		return err
	})
	return list, err
}

func (v *view) openConflicts(tx *vault.Tx, block memory.ID) ([]memory.Conflict, error) {
	open, err := tx.OpenConflicts(block)
	return slices.DeleteFunc(open, func(c memory.Conflict) bool { return !v.seesSides(tx, c.Earlier, c.Later) }), err
}

// seesSides reports whether the caller may know of a conflict or decision. Other may be empty.
func (v *view) seesSides(tx *vault.Tx, one, other memory.ID) bool {
	if v.caller.owner {
		return true
	}
	first, second, err := sides(tx, memory.Ruling{Memory: one, Other: other})
	return err == nil && v.sees(first) && (second == nil || v.sees(second))
}

// A SettleRequest settles the target conflict in one of three ways.
type SettleRequest struct {
	Target
	// Keep is the id of the memory that holds. The other is superseded.
	Keep string `json:"keep,omitempty"`
	Both bool   `json:"both,omitempty"`
	// Merge is a statement that supersedes both.
	Merge string `json:"merge,omitempty"`
}

// Settled is the result of SettleConflict.
type Settled struct {
	// Current are the memories that hold now.
	Current []memory.ID `json:"current"`
}

// SettleConflict closes a conflict. The curator does not raise it again.
func (s *Service) SettleConflict(ctx context.Context, caller Caller, req SettleRequest) (done Settled, err error) {
	err = s.change(ctx, caller, func(e *edit) error {
		earlier, later, err := e.findConflict(req.Ref)
		if err != nil {
			return err
		}
		e.touch(later.BlockID)
		reason := "you settled a conflict"
		if !caller.owner {
			reason = e.view.caller.Client + " settled a conflict"
		}
		switch keep := cleanRef(req.Keep); {
		case req.Both && keep == "" && req.Merge == "":
			done.Current = []memory.ID{earlier.ID, later.ID}
			return e.CloseConflict(earlier.ID, later.ID)
		case req.Merge != "" && keep == "" && !req.Both:
			merged, _, err := e.remember(RememberRequest{Text: req.Merge, Replaces: string(later.ID)})
			if err != nil {
				return err
			}
			if done.Current = []memory.ID{merged.ID}; merged.ID == earlier.ID {
				return nil
			}
			return e.supersede(earlier, merged, reason)
		case req.Both || req.Merge != "":
		case keep == string(later.ID) || keep == later.ID.Short():
			done.Current = []memory.ID{later.ID}
			return e.carryOut(memory.Ruling{Action: memory.ActSupersede, Memory: earlier.ID, Other: later.ID, Reason: reason})
		case keep == string(earlier.ID) || keep == earlier.ID.Short():
			done.Current = []memory.ID{earlier.ID}
			return e.carryOut(memory.Ruling{Action: memory.ActSupersede, Memory: later.ID, Other: earlier.ID, Reason: reason})
		}
		return memory.Errorf(memory.Invalid, "That does not say how to settle it.").
			WithHint("Keep %s, or keep %s, or keep both, or give one statement in place of both.", earlier.ID.Short(), later.ID.Short())
	})
	return done, err
}

func (e *edit) findConflict(ref string) (earlier, later *memory.Memory, err error) {
	ref = cleanRef(ref)
	for _, block := range e.view.reachable {
		open, err := e.view.openConflicts(e.Tx, block.ID)
		if err != nil {
			return nil, nil, err
		}
		if c := findIn(open, func(c *memory.Conflict) bool { return string(c.ID) == ref || c.ID.Short() == ref }); c != nil {
			earlier, later, err = sides(e.Tx, memory.Ruling{Memory: c.Earlier, Other: c.Later})
			return earlier, later, firstError(err, e.view.allow(block.ID, memory.Write))
		}
	}
	return nil, nil, memory.Errorf(memory.NotFound, "No open conflict has that id.").WithHint("`cairn conflicts` lists them.")
}
