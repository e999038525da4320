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
	// leastRival is the share of the best score that a change needs.
	leastRival = 0.45
)

var changeWords = wordSet(`now anymore longer instead switched moved replaced changed ` +
	`stopped quit sold upgraded migrated raise raised lowered`)

// favourPresent lifts what may have taken the place of a better hit, unless the question is about the past.
func (q *Query) favourPresent(hits []*Hit) {
	if q.asksPresent && !q.Without.Has(Changes) {
		favourLater(hits)
		q.favourChanges(hits)
	}
}

// favourChanges puts what tells of a later change right after the best hit. It is for the updates that no curator has caught:
// "we switched to Postmark" matches a question less well than the old "emails go out through SendGrid".
func (q *Query) favourChanges(hits []*Hit) {
	if len(hits) == 0 || hits[0].vector.Values == nil || tellsOfChange(hits[0]) {
		return
	}
	best := hits[0]
	at := slices.IndexFunc(hits[:min(len(hits), rivals)], func(hit *Hit) bool {
		return hit.Block == best.Block && hit.Item.Time.Sub(best.Item.Time) > 24*time.Hour && hit.Score >= leastRival*best.Score &&
			sameVoice(hit.Item, best.Item) && index.Cosine(hit.vector, best.vector) >= sameSubject && tellsOfChange(hit) && q.sameThing(hit, best)
	})
	if at < 0 {
		return
	}
	// It is a guess, and putting it first too often displaced the right answer.
	const justBehind = 0.99
	hits[at].add(Changes, max(0, justBehind*best.Score-hits[at].Score))
	sortHits(hits)
}

// favourLater puts the later side of an open conflict ahead of the earlier. Without a model, that is all that marks most updates.
func favourLater(hits []*Hit) {
	best := hits[:min(len(hits), rivals)]
	for _, earlier := range best {
		if !earlier.Block.Disputed[earlier.Item.ID] {
			continue
		}
		for _, later := range best {
			rival := func(c memory.Conflict) bool { return c.Earlier == earlier.Item.ID && c.Later == later.Item.ID }
			if slices.ContainsFunc(earlier.Block.Conflicts, rival) {
				const justAhead = 1.01
				later.add(Changes, max(0, justAhead*earlier.Score-later.Score))
			}
		}
	}
	sortHits(hits)
}

// sameThing keeps "my brother moved" from updating where a sister lives: a change has a word of the earlier text, or
// lacks only one that was asked.
func (q *Query) sameThing(later, earlier *Hit) bool {
	lacking := 0
	for _, term := range index.Terms(earlier.Text()) {
		if holds(&later.Match, term) {
			return true
		}
		if hasTerm(q.Terms, term) {
			lacking++
		}
	}
	return lacking <= 1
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
