package memories

import (
	"cmp"
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	// Feedback doubles or halves stability, at most this many times.
	maxFeedback       = 5
	defaultPruneBelow = 0.05
)

// strengths returns those of a Block's current memories, the weakest first.
func strengths(r *core.FullReader, block memory.ID) ([]wire.Strength, error) {
	all := []wire.Strength{}
	err := r.EachMemory(schema.MemoryFilter{Block: block, State: memory.Current}, func(m memory.Memory) error {
		strength, err := r.StrengthOf(&m)
		all = append(all, strength)
		return err
	})
	slices.SortStableFunc(all, func(a, b wire.Strength) int {
		return cmp.Or(cmp.Compare(a.Strength, b.Strength), cmp.Compare(a.StabilityDays, b.StabilityDays))
	})
	return all, err
}

// Strengths lists the strongest memories first, or the weakest.
func (s *Service) Strengths(ctx context.Context, caller wire.Caller, req wire.StrengthsRequest) (list wire.StrengthList, err error) {
	s.SaveAccessesFor(caller)
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err = lists.FirstError(err, wire.CheckLimit(req.Limit)); err == nil {
			list.Memories, err = strengths(r, block.ID)
		}
		return err
	})
	if !req.Weakest {
		slices.Reverse(list.Memories)
	}
	if req.Limit > 0 {
		list.Memories = list.Memories[:min(len(list.Memories), req.Limit)]
	}
	return list, err
}

// Feedback doubles or halves a memory's stability. Useful also counts as having just been used.
func (s *Service) Feedback(ctx context.Context, caller wire.Caller, req wire.FeedbackRequest) (strength wire.Strength, err error) {
	s.SaveAccessesFor(caller)
	err = s.Write(ctx, caller, func(w *core.Writer) error {
		m, err := w.FindMemory(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		w.Undoable("Gave feedback on", m.ID)
		usage, err := w.Usage(m.ID)
		if req.Useful {
			usage.Feedback, usage.LastUsed = min(usage.Feedback+1, maxFeedback), w.Now()
		} else {
			usage.Feedback = max(usage.Feedback-1, -maxFeedback)
		}
		if err = lists.FirstError(err, w.PutUsage(m.ID, usage)); err == nil {
			strength, err = w.StrengthOf(m)
		}
		return err
	})
	return strength, err
}

// Prune archives weak memories, but never pinned ones or core, and returns them. It runs only when asked.
func (s *Service) Prune(ctx context.Context, caller wire.Caller, req wire.PruneRequest) (list wire.StrengthList, err error) {
	s.SaveAccessesFor(caller)
	req.Below = cmp.Or(req.Below, defaultPruneBelow)
	err = s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		block, err := w.Block(req.Block, memory.Write)
		if err = lists.FirstError(err, wire.InRange("strength", req.Below, 0, 1)); err != nil {
			return err
		}
		all, err := strengths(w.FullReader, block.ID)
		list.Memories = slices.DeleteFunc(all, func(m wire.Strength) bool { return m.Protected || m.Strength >= req.Below })
		w.Undoable("Archived", english.Plural(len(list.Memories), "weak memory", "weak memories"))
		for i := 0; i < len(list.Memories) && err == nil && !req.DryRun; i++ {
			decision := memory.CuratorDecision{Action: memory.ActPrune, Memory: list.Memories[i].ID, Curator: string(memory.OwnerActor), Reason: "It had not been used for a long time."}
			err = lists.FirstError(w.CarryOut(decision), w.RecordDecision(decision))
		}
		return err
	})
	return list, err
}
