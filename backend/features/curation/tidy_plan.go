package curation

import (
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// oldRules is the name under which the word-list curator of earlier releases signed its decisions.
const oldRules = "rules"

// A tidyPlan is what Tidy would do.
type tidyPlan struct {
	// drawn are current, and buried were retired by others of their kind. Both are archived.
	drawn, buried []*memory.Memory
	// victims were retired by one of those, and come back.
	victims []*memory.Memory
}

func planTidy(r *core.FullReader, c *access.Catalog) (plan tidyPlan, err error) {
	if plan.drawn, err = untouchedMemories(r, c); err != nil {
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
func untouchedMemories(r *core.FullReader, c *access.Catalog) (found []*memory.Memory, err error) {
	for _, block := range c.OpenBlocks() {
		ids, err := r.AddedBy(block.ID, oldRules)
		if err != nil {
			return nil, err
		}
		some, err := stillUntouched(r, ids)
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
	}
	return found, nil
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
