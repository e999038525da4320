package curation

import (
	"cmp"
	"context"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// reviewPage is how many conflicts, proposals or decisions one answer holds.
const reviewPage = 30

// Review lists the open conflicts and the curator's proposals.
func (s *Service) Review(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.Agenda, error) {
	agenda := wire.Agenda{Conflicts: []wire.Dispute{}}
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		var open []memory.Conflict
		for _, block := range r.Attached {
			found, err := r.OpenConflicts(block.ID)
			if err != nil {
				return err
			}
			open = append(open, found...)
		}
		for _, c := range lists.Stretch(open, 0, reviewPage) {
			earlier, later, err := r.SidesOf(c)
			if err != nil {
				return err
			}
			agenda.Conflicts = append(agenda.Conflicts, wire.Dispute{ID: c.ID, Reason: c.Reason, Earlier: r.Describe(*earlier), Later: r.Describe(*later)})
		}
		proposals, err := r.Proposals()
		if agenda.Waiting = len(open) + len(proposals); err == nil {
			agenda.Proposals, err = r.DescribeDecisions(lists.Stretch(proposals, 0, reviewPage)...)
		}
		return err
	})
	return agenda, err
}

// LatestDecisions lists applied decisions, newest first.
func (s *Service) LatestDecisions(ctx context.Context, caller wire.Caller, req wire.LatestDecisionsRequest) (list wire.DecisionList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		if err := wire.CheckLimit(req.Limit); err != nil {
			return err
		}
		decisions, err := r.LatestDecisions(cmp.Or(req.Limit, reviewPage), req.All)
		if err == nil {
			list.Decisions, err = r.DescribeDecisions(decisions...)
		}
		return err
	})
	return list, err
}
