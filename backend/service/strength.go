package service

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const (
	growthOnUse      = 1.5
	maxStabilityDays = 3650
	// Feedback doubles or halves stability, at most this many times.
	maxFeedback       = 5
	defaultPruneBelow = 0.05
)

// A Strength is how well a memory is retained, by Ebbinghaus's curve. It hides nothing: it breaks ties in recall, and Prune goes by it.
type Strength struct {
	ID   memory.ID `json:"id"`
	Text string    `json:"text"`
	// Strength is e^(-t/S), where t is the days since the memory was last used or changed, and S is StabilityDays.
	Strength      float64   `json:"strength"`
	StabilityDays float64   `json:"stability_days"`
	Uses          int       `json:"uses"`
	Feedback      int       `json:"feedback"`
	LastUsed      time.Time `json:"last_used,omitzero"`

	protected bool
}

func (v *reader) strengthOf(m *memory.Memory) (Strength, error) {
	usage, err := v.all.Usage(m.ID)
	strength, stability := retention(v.number(strengthSetting), usage, m.Version.RecordedAt, v.clock())
	return Strength{m.ID, ownersText(m), strength, stability, usage.Uses, usage.Feedback, usage.LastUsed, m.Pinned || m.Core || m.IsSealed() || isAnothers(m)}, err
}

func retention(firstDays int, usage memory.Usage, changed, now time.Time) (strength, stabilityDays float64) {
	stability := min(float64(firstDays)*math.Pow(growthOnUse, float64(usage.Uses)), maxStabilityDays)
	stability = min(stability*math.Exp2(float64(usage.Feedback)), maxStabilityDays)
	days := max(0, min(now.Sub(changed), now.Sub(usage.LastUsed)).Hours()/24)
	return math.Exp(-days / stability), stability
}

// strengths returns those of a Block's current memories, the weakest first.
func (tx *fullReader) strengths(block memory.ID) ([]Strength, error) {
	all := []Strength{}
	err := tx.EachMemory(schema.MemoryFilter{Block: block, State: memory.Current}, func(m memory.Memory) error {
		strength, err := tx.strengthOf(&m)
		all = append(all, strength)
		return err
	})
	slices.SortStableFunc(all, func(a, b Strength) int {
		return cmp.Or(cmp.Compare(a.Strength, b.Strength), cmp.Compare(a.StabilityDays, b.StabilityDays))
	})
	return all, err
}

// A StrengthsRequest asks for a Block's memories by strength.
type StrengthsRequest struct {
	Block   string `query:"block"`
	Weakest bool   `query:"weakest"`
	Limit   int    `query:"limit"`
}

// StrengthList is the result of Strengths and Prune.
type StrengthList struct {
	Memories []Strength `json:"memories"`
}

// Strengths lists the strongest memories first, or the weakest.
func (s *Service) Strengths(ctx context.Context, caller Caller, req StrengthsRequest) (list StrengthList, err error) {
	s.saveAccessesFor(caller)
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		block, err := v.block(req.Block, memory.Read)
		if err = firstError(err, checkLimit(req.Limit)); err == nil {
			list.Memories, err = v.strengths(block.ID)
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

// A FeedbackRequest says whether the target memory was useful.
type FeedbackRequest struct {
	Target
	Useful bool `json:"useful"`
}

// Feedback doubles or halves a memory's stability. Useful also counts as having just been used.
func (s *Service) Feedback(ctx context.Context, caller Caller, req FeedbackRequest) (strength Strength, err error) {
	s.saveAccessesFor(caller)
	err = s.change(ctx, caller, func(e *edit) error {
		m, err := e.findMemory(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		usage, err := e.Usage(m.ID)
		if req.Useful {
			usage.Feedback, usage.LastUsed = min(usage.Feedback+1, maxFeedback), e.Now()
		} else {
			usage.Feedback = max(usage.Feedback-1, -maxFeedback)
		}
		if err = firstError(err, e.PutUsage(m.ID, usage)); err == nil {
			strength, err = e.strengthOf(m)
		}
		return err
	})
	return strength, err
}

// A PruneRequest asks for a Block's weak memories to be archived.
type PruneRequest struct {
	Block string `json:"block,omitempty"`
	// Below is the strength under which a memory goes. It defaults to 0.05.
	Below  float64 `json:"below,omitempty"`
	DryRun bool    `json:"dry_run,omitempty"`
}

// Prune archives weak memories, but never pinned ones or core, and returns them. It runs only when asked.
func (s *Service) Prune(ctx context.Context, caller Caller, req PruneRequest) (list StrengthList, err error) {
	s.saveAccessesFor(caller)
	req.Below = cmp.Or(req.Below, defaultPruneBelow)
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		block, err := e.block(req.Block, memory.Write)
		if err = firstError(err, inRange("strength", req.Below, 0, 1)); err != nil {
			return err
		}
		all, err := e.strengths(block.ID)
		list.Memories = slices.DeleteFunc(all, func(m Strength) bool { return m.protected || m.Strength >= req.Below })
		for i := 0; i < len(list.Memories) && err == nil && !req.DryRun; i++ {
			ruling := memory.Ruling{Action: memory.ActPrune, Memory: list.Memories[i].ID, Curator: string(memory.OwnerActor), Reason: "It had not been used for a long time."}
			err = firstError(e.carryOut(ruling), e.record(ruling))
		}
		return err
	})
	return list, err
}
