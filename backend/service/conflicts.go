package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/memory"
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
	err := s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		open, err := v.openConflicts(block.ID)
		for _, c := range open {
			earlier, later, err := v.sidesOf(c)
			if err != nil {
				return err
			}
			list.Conflicts = append(list.Conflicts, ConflictInfo{c.ID, []memory.ID{c.Earlier, c.Later}, []string{earlier.Text, later.Text}, c.Reason, c.CreatedAt})
		}
		return err
	})
	return list, err
}

func (v *reader) openConflicts(block memory.ID) ([]memory.Conflict, error) {
	open, err := v.all.OpenConflicts(block)
	return slices.DeleteFunc(open, func(c memory.Conflict) bool { return !v.seesSides(c.Earlier, c.Later) }), err
}

// seesSides reports whether the caller may know of a conflict or decision. Other may be empty.
func (v *reader) seesSides(one, other memory.ID) bool {
	if v.caller.IsOwner() {
		return true
	}
	first, second, err := v.all.sides(memory.Ruling{Memory: one, Other: other})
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
		reason := "you settled a conflict"
		if !caller.IsOwner() {
			reason = e.caller.Client + " settled a conflict"
		}
		switch keep := cleanRef(req.Keep); {
		case req.Both && keep == "" && req.Merge == "":
			done.Current = []memory.ID{earlier.ID, later.ID}
			return e.closeConflict(earlier.ID, later.ID)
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
	for _, block := range e.reachable {
		open, err := e.openConflicts(block.ID)
		if err != nil {
			return nil, nil, err
		}
		if c := findIn(open, func(c *memory.Conflict) bool { return string(c.ID) == ref || c.ID.Short() == ref }); c != nil {
			earlier, later, err = e.sidesOf(*c)
			return earlier, later, firstError(err, e.allow(block.ID, memory.Write))
		}
	}
	return nil, nil, memory.Errorf(memory.NotFound, "No open conflict has that id.").WithHint("`cairn conflicts` lists them.")
}

// sidesOf returns the two memories of one of openConflicts.
func (v *reader) sidesOf(c memory.Conflict) (earlier, later *memory.Memory, err error) {
	if earlier, err = v.findMemory(string(c.Earlier), memory.Read); err == nil {
		later, err = v.findMemory(string(c.Later), memory.Read)
	}
	return earlier, later, err
}
