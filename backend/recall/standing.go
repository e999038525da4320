package recall

import (
	"slices"

	"cairn/backend/index"
)

const (
	// A memory was kept on purpose, so it goes ahead of a message that matches as well.
	memoryBoost = 0.1
	pinBoost    = 0.05
	// What replaced a fact must lead, however often the old one was said.
	outdatedStanding = 0.6
	// tieBreak is the most that importance, confidence, strength or one piece of feedback each add.
	tieBreak     = 0.02
	fullFeedback = 3
)

// Use is how a memory has fared since it was stored.
type Use struct {
	// Strength runs from 0 to 1. Feedback counts how much more often it was called useful than not.
	Strength float64
	Feedback int
}

// standing is the factor by which an item counts, whatever the query.
func (q *Query) standing(item *index.Item) float32 {
	m := item.Memory
	switch {
	case q.Without.Has(Standing):
		return 1
	case m == nil && item.Outdated && !q.Filter.past():
		return outdatedStanding
	case m == nil:
		return 1
	}
	merit := m.Importance + m.Confidence
	if q.Use != nil {
		use := q.Use(item)
		merit += float32(use.Strength) + min(max(float32(use.Feedback), -fullFeedback), fullFeedback)
	}
	return 1 + memoryBoost + pinBoost*oneIf(m.Pinned) + tieBreak*merit
}

// leadWithCurrent puts the best hit that is not outdated first, however much better the outdated ones match.
func (q *Query) leadWithCurrent(hits []*Hit) {
	at := slices.IndexFunc(hits, func(hit *Hit) bool { return !hit.Item.Outdated })
	if at > 0 && !q.Without.Has(Standing) && !q.Filter.past() {
		current := hits[at]
		current.Score = hits[0].Score
		copy(hits[1:], hits[:at])
		hits[0] = current
	}
}
