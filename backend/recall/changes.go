package recall

import (
	"slices"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// rivals is how many of the best hits may be telling of the same thing.
	rivals = 10
	// A later text is about what an earlier one is from this cosine up.
	sameSubject = 0.3
	// plainChange is the most words in which "now" or "new" can be taken to be about the whole.
	plainChange = 20
	// leastRival is the share of the best score that a change needs to go ahead of it.
	leastRival = 0.45
)

var changeWords = wordSet(`now anymore longer instead switched moved replaced changed stopped quit sold upgraded migrated raise raised lowered new`)

// favourChanges puts what tells of a later change ahead of the best hit. It is for the updates that no curator has caught:
// "we switched to Postmark" matches a question less well than the old "emails go out through SendGrid".
func favourChanges(hits []*Hit) {
	if len(hits) == 0 || hits[0].vector.Values == nil || tellsOfChange(hits[0]) {
		return
	}
	best := hits[0]
	for _, hit := range hits[1:min(len(hits), rivals)] {
		if hit.Block == best.Block && hit.Item.Time.Sub(best.Item.Time) > 24*time.Hour && hit.Score >= leastRival*best.Score &&
			sameVoice(hit.Item, best.Item) && index.Cosine(hit.vector, best.vector) >= sameSubject && tellsOfChange(hit) {
			const ahead = 1.01
			hit.add(Changes, ahead*best.Score-hit.Score)
			sortHits(hits)
			return
		}
	}
}

func sameVoice(later, earlier *index.Item) bool {
	return later.Speaker == earlier.Speaker && (later.Role != memory.Assistant || earlier.Role == memory.Assistant) && !later.Outdated
}

func tellsOfChange(hit *Hit) bool {
	return hit.length <= plainChange && slices.ContainsFunc(index.Words(hit.Text()), func(word string) bool { return changeWords[word] })
}

// favourLatest lifts the newer of the best hits, for a question about how things are now.
func favourLatest(hits []*Hit) {
	best := slices.Clone(hits[:min(len(hits), rivals)])
	slices.SortStableFunc(best, func(a, b *Hit) int { return a.Item.Time.Compare(b.Item.Time) })
	for _, hit := range best {
		older := slices.IndexFunc(best, func(other *Hit) bool { return other.Item.Time.Equal(hit.Item.Time) })
		hit.add(Dates, latestWeight*float32(older)/float32(len(best)))
	}
	sortHits(hits)
}
