package service

import (
	"slices"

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

func planTidy(tx *fullReader, c *catalog) (plan tidyPlan, err error) {
	if plan.drawn, err = untouchedMemories(tx, c); err != nil {
		return plan, err
	}
	seen := map[memory.ID]bool{}
	for queue := slices.Clone(plan.drawn); len(queue) > 0; queue = queue[1:] {
		retired, err := retiredBy(tx, queue[0])
		if err != nil {
			return plan, err
		}
		for _, m := range retired {
			if seen[m.ID] {
				continue
			}
			seen[m.ID] = true
			switch junk, err := isUntouched(tx, m); {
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
func untouchedMemories(tx *fullReader, c *catalog) (found []*memory.Memory, err error) {
	for _, block := range c.openBlocks() {
		ids, err := tx.AddedBy(block.ID, oldRules)
		if err != nil {
			return nil, err
		}
		some, err := stillUntouched(tx, ids)
		if err != nil {
			return nil, err
		}
		found = append(found, some...)
	}
	return found, nil
}

func stillUntouched(tx *fullReader, ids []memory.ID) (found []*memory.Memory, err error) {
	for _, id := range ids {
		m, err := tx.currentMemory(id)
		untouched := false
		if m != nil {
			untouched, err = isUntouched(tx, m)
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
func isUntouched(tx *fullReader, m *memory.Memory) (bool, error) {
	if m.Origin.Actor != memory.CuratorActor || m.Pinned || m.IsRestricted() {
		return false, nil
	}
	rulings, rulingsErr := tx.RulingsOn(m.ID)
	history, historyErr := tx.History(m.ID)
	links, linksErr := tx.Links(m.ID)
	usage, usageErr := tx.Usage(m.ID)
	drawn := slices.ContainsFunc(rulings, func(r memory.Ruling) bool {
		return r.Action == memory.ActAdd && r.Memory == m.ID && r.Curator == oldRules
	})
	// Replacing something with it leaves a link, and no version.
	linked := slices.ContainsFunc(links, func(l memory.Link) bool { return l.Actor != memory.CuratorActor })
	return drawn && !linked && usage.Feedback == 0 && !slices.ContainsFunc(history, madeByHand),
		firstError(rulingsErr, historyErr, linksErr, usageErr)
}

// madeByHand leaves out the versions that bear someone's name only as a side effect of something else that they did.
func madeByHand(m memory.Memory) bool {
	incidental := []string{tidiedReason, untidiedReason, sortedReason, "core was full"}
	return m.Version.Actor != memory.CuratorActor && !slices.Contains(incidental, m.Version.Reason)
}

// retiredBy returns what the curator superseded with m or merged into it, and is still retired.
func retiredBy(tx *fullReader, m *memory.Memory) (retired []*memory.Memory, err error) {
	rulings, err := tx.RulingsOn(m.ID)
	for _, r := range rulings {
		if r.Other != m.ID || r.Proposed || !r.UndoneAt.IsZero() {
			continue
		}
		old, _, err := tx.sides(r)
		if err != nil {
			return nil, err
		}
		superseded := old.State == memory.Superseded && old.SupersededBy == m.ID
		merged := old.State == memory.Archived && r.Action == memory.ActMerge
		if (superseded || merged) && old.BlockID == m.BlockID {
			retired = append(retired, old)
		}
	}
	return retired, err
}
