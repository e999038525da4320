package recall

import "cairn/backend/index"

const (
	// spareHits are ranked beyond the limit, to take the places of repetitions.
	spareHits = 10
	// diversified is how many of the best hits are compared with.
	diversified = 16
	// A passage repeats another from this cosine up, and at 1 loses repetitionCost of its score.
	repeatsFrom    = 0.85
	repetitionCost = 0.35
	// An agent tells of one thing in its plan, its summary and its commit, each time in other words.
	workRepeatsFrom    = 0.6
	workRepetitionCost = 0.15
)

// diversify orders hits by maximal marginal relevance: each loses by how closely it repeats one that is ahead of it.
// Memories do not, since the curator merges those that say the same, and what it has kept apart differs.
func diversify(hits []*Hit, applies func(*Hit) bool, from, most float32) {
	for i := range min(len(hits), diversified) {
		ahead, moved := hits[i], false
		for _, hit := range hits[i+1:] {
			if !applies(hit) || hit.Block != ahead.Block || hit.vector.Values == nil || ahead.vector.Values == nil {
				continue
			}
			repeats := min(index.Cosine(hit.vector, ahead.vector)-from, 1-from) / (1 - from)
			lost := -hit.parts[Diversity]
			if cost := most * repeats * (hit.Score + lost); cost > lost {
				hit.add(Diversity, lost-cost)
				moved = true
			}
		}
		if moved {
			sortHits(hits[i+1:])
		}
	}
}
