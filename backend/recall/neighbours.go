package recall

import "cairn/backend/index"

// The share of a word's score that a passage lends: to the reply if it asks, else to the next, the one before, and those two away.
const (
	lentToReply   = 0.9
	lentOnward    = 0.6
	lentBack      = 0.5
	lentTwoOnward = 0.6
	lentTwoBack   = 0.4
)

// bringNeighbours adds the turns around the best matches. Keywords get only the reply to a question that they match.
func (g *gatherer) bringNeighbours(anchors []*Hit) {
	bring := func(slot index.Slot, paired bool) {
		if g.asks || paired {
			g.admit(slot)
		}
	}
	for _, anchor := range anchors {
		if g.lends(anchor.Item) == 0 {
			continue
		}
		if before, ok := g.Before(anchor.slot); ok {
			bring(before, false)
			if earlier, ok := g.Before(before); ok {
				bring(earlier, false)
			}
		}
		if after, ok := g.After(anchor.slot); ok {
			bring(after, g.prompts(anchor.slot, g.Item(after)))
			if later, ok := g.After(after); ok {
				bring(later, false)
			}
		}
	}
}

// borrow gives each word of the query its best score in the turns around a message, so that a reply is found by its question.
func (g *gatherer) borrow(hit *Hit, scores []float32) {
	clear(scores)
	lend := func(slot index.Slot, share float32) { g.RaiseTerms(scores, slot, share*g.lends(g.Item(slot))) }
	g.RaiseTerms(scores, hit.slot, 1)
	if before, ok := g.Before(hit.slot); ok {
		if g.prompts(before, hit.Item) {
			lend(before, lentToReply)
			hit.asked, hit.prompt = g.lends(g.Item(before))*closeness(g.Match(before)), g.Text(before)
		} else {
			lend(before, lentOnward)
		}
		if earlier, ok := g.Before(before); ok {
			lend(earlier, lentTwoOnward)
		}
	}
	if after, ok := g.After(hit.slot); ok {
		lend(after, lentBack)
		if later, ok := g.After(after); ok {
			lend(later, lentTwoBack)
		}
	}
	hit.around = 0
	for _, score := range scores {
		hit.around += score
	}
}

// lends is 0 for an outdated message, whose neighbours are likely to be so too, and else 1.
func (g *gatherer) lends(item *index.Item) float32 { return oneIf(g.standing(item) >= 1) }

// prompts reports whether a passage calls for the reply that follows it.
func (g *gatherer) prompts(slot index.Slot, reply *index.Item) bool {
	return g.Item(slot) != reply && asks(g.Text(slot))
}
