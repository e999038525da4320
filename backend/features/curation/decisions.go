package curation

import (
	"context"
	"time"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/wire"
)

// Decisions lists what the curator has decided or proposed, newest first.
func (s *Service) Decisions(ctx context.Context, caller wire.Caller, req wire.DecisionsRequest) (list wire.DecisionList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err := lists.FirstError(err, wire.CheckLimit(req.Limit)); err != nil {
			return err
		}
		if req.Limit == 0 {
			req.Limit = -1
		}
		decisions, err := r.Decisions(block.ID, req.Limit)
		if err == nil {
			list.Decisions, err = r.DescribeDecisions(decisions...)
		}
		return err
	})
	return list, err
}

// UndoDecision takes back a decision, or dismisses a proposal. The curator does not make it again.
func (s *Service) UndoDecision(ctx context.Context, caller wire.Caller, req wire.Target) (wire.DecisionInfo, error) {
	return s.changeDecision(ctx, caller, req.Ref, func(w *core.Writer, decision *memory.CuratorDecision) error {
		if !decision.UndoneAt.IsZero() {
			return nil
		}
		w.Undoable("Took back the curator's decision about", decision.Memory)
		decision.UndoneAt = w.Now()
		return w.Reverse(*decision)
	})
}

// AcceptDecision applies a proposal.
func (s *Service) AcceptDecision(ctx context.Context, caller wire.Caller, req wire.Target) (wire.DecisionInfo, error) {
	return s.changeDecision(ctx, caller, req.Ref, func(w *core.Writer, decision *memory.CuratorDecision) error {
		if !decision.Proposed {
			return memory.Errorf(memory.Invalid, "That decision is not a proposal.").WithHint("`cairn decisions` marks those that are.")
		}
		w.Undoable("Accepted the curator's proposal about", decision.Memory)
		decision.Proposed, decision.UndoneAt = false, time.Time{}
		return w.CarryOut(*decision)
	})
}

func (s *Service) changeDecision(ctx context.Context, caller wire.Caller, ref string, apply func(*core.Writer, *memory.CuratorDecision) error) (info wire.DecisionInfo, err error) {
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		found, err := w.FindDecisions(wire.CleanRef(ref))
		if err != nil || len(found) != 1 {
			return lists.FirstError(err, memory.Errorf(memory.NotFound, "No one decision has that id.").WithHint("`cairn decisions --json` gives their whole ids."))
		}
		decision := &found[0]
		if _, err := w.Find(string(decision.Memory), memory.Write); err != nil {
			return err
		}
		if err := apply(w, decision); err != nil {
			return err
		}
		infos, err := w.DescribeDecisions(*decision)
		if err == nil {
			info = infos[0]
		}
		return lists.FirstError(err, w.PutDecision(*decision))
	})
	return info, err
}

// respectingAuthors limits the curator in a shared Block. It asks, rather than retire another's memory or pass a place in
// core to their words. And it merges only what has the same readers, since tags go from the one to the other.
func respectingAuthors(decision memory.CuratorDecision, earlier, later *memory.Memory) memory.CuratorDecision {
	switch decision.Action {
	case memory.ActMerge:
		if memory.ByMember(earlier) || memory.ByMember(later) || !share.ReachOf(earlier, earlier.BlockID).Equal(share.ReachOf(later, later.BlockID)) {
			decision.Action = ""
		}
	case memory.ActSupersede, memory.ActExpire:
		if memory.IsAnothers(earlier) || earlier.Core && memory.ByMember(later) {
			decision.Action = memory.ActFlag
		}
	}
	return decision
}
