package service

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/memory"
)

// reviewPage is how many conflicts, proposals or decisions one answer holds.
const reviewPage = 30

// A Dispute is an open conflict with both of its memories.
type Dispute struct {
	ID      memory.ID  `json:"id"`
	Reason  string     `json:"reason"`
	Earlier MemoryInfo `json:"earlier"`
	Later   MemoryInfo `json:"later"`
}

// An Agenda is what waits for the user's decision in every Block: the first of each kind, and how many there are in all.
type Agenda struct {
	Conflicts []Dispute      `json:"conflicts"`
	Proposals []DecisionInfo `json:"proposals"`
	Waiting   int            `json:"waiting"`
}

// Review lists the open conflicts and the curator's proposals.
func (s *Service) Review(ctx context.Context, caller Caller, _ Nothing) (Agenda, error) {
	agenda := Agenda{Conflicts: []Dispute{}}
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		var open []memory.Conflict
		for _, block := range v.attached {
			found, err := v.OpenConflicts(block.ID)
			if err != nil {
				return err
			}
			open = append(open, found...)
		}
		for _, c := range stretch(open, 0, reviewPage) {
			earlier, later, err := v.sidesOf(c)
			if err != nil {
				return err
			}
			agenda.Conflicts = append(agenda.Conflicts, Dispute{c.ID, c.Reason, v.describe(*earlier), v.describe(*later)})
		}
		proposals, err := v.Proposals()
		if agenda.Waiting = len(open) + len(proposals); err == nil {
			agenda.Proposals, err = v.describeRulings(stretch(proposals, 0, reviewPage)...)
		}
		return err
	})
	return agenda, err
}

// A LatestDecisionsRequest asks for what the curator last did, in any Block.
type LatestDecisionsRequest struct {
	// All includes the decisions that only add a memory or raise a conflict, which are most.
	All   bool `query:"all"`
	Limit int  `query:"limit"`
}

// LatestDecisions lists applied decisions, newest first.
func (s *Service) LatestDecisions(ctx context.Context, caller Caller, req LatestDecisionsRequest) (list DecisionList, err error) {
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		if err := checkLimit(req.Limit); err != nil {
			return err
		}
		rulings, err := v.LatestRulings(cmp.Or(req.Limit, reviewPage), req.All)
		if err == nil {
			list.Decisions, err = v.describeRulings(rulings...)
		}
		return err
	})
	return list, err
}

// A ReopenRequest describes a conflict as it was before it was settled.
type ReopenRequest struct {
	Earlier string `json:"earlier"`
	Later   string `json:"later"`
	Reason  string `json:"reason"`
}

// ReopenConflict undoes SettleConflict: both memories are current again, and a statement made to merge them is archived.
func (s *Service) ReopenConflict(ctx context.Context, caller Caller, req ReopenRequest) (Nothing, error) {
	return Nothing{}, s.changeAsOwner(ctx, caller, func(e *edit) error {
		earlier, earlierErr := e.findMemory(req.Earlier, memory.Write)
		later, err := e.findMemory(req.Later, memory.Write)
		if err = firstError(earlierErr, err); err != nil {
			return err
		}
		pair := []*memory.Memory{earlier, later}
		if earlier.ID == later.ID || earlier.BlockID != later.BlockID || slices.ContainsFunc(pair, func(m *memory.Memory) bool { return m.State == memory.Forgotten }) {
			return memory.Errorf(memory.Invalid, "Those memories can no longer be in conflict.").WithHint("Restore the one that you want from its Block's list.")
		}
		reason := intakeFor(e.blockByID(later.BlockID)).label(req.Reason)
		return firstError(e.unsettle(earlier), e.unsettle(later), e.closeConflict(earlier.ID, later.ID),
			e.carryOut(memory.Ruling{Action: memory.ActFlag, Memory: earlier.ID, Other: later.ID, Reason: reason}))
	})
}

func (e *edit) unsettle(m *memory.Memory) error {
	if m.State != memory.Superseded {
		return nil
	}
	by, err := e.currentMemory(m.SupersededBy)
	// A merged statement is made in the transaction that supersedes its two sides.
	if err == nil && by != nil && by.CreatedAt.Equal(m.Version.RecordedAt) {
		err = e.archive(by, "you undid a merge")
	}
	return firstError(err, e.mustBeNew(m), e.restoreMemory(m, ""))
}
