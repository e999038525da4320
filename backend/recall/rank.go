// Package recall ranks the items of the Blocks that it is given, and builds the context for a model.
// It checks no access: the service decides which Blocks it sees.
package recall

import (
	"cmp"
	"math"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// What each kind of evidence adds to a score. A score by words counts as a share of the query's best, and a cosine as it is.
const (
	wordsWeight     = 0.35
	meaningWeight   = 0.7
	askedWeight     = 0.22
	nearbyWeight    = 0.45
	speakerWeight   = 0.09
	periodWeight    = 0.35
	whenWeight      = 0.15
	latestWeight    = 0.08
	lengthWeight    = 0.08
	expansionWeight = 0.1
	walkWeight      = 0.12

	// keywordLoan is how much of what neighbours lend counts for a query that asks nothing.
	keywordLoan = 0.6
	// leastShare is the share of the best score that a hit needs when it has no word of the query.
	leastShare = 0.3
	// leastWorkShare is that share for any passage from the history of work, much of whose score is lent.
	leastWorkShare = 0.6
	// fairWords keeps a poor best from looking good.
	fairWords = 0.3
	// fullLength is the words from which a message is not too short to tell anything.
	fullLength = 40

	minDepth      = 50
	thoroughDepth = 200
)

// A Block is what recall reads of one Block.
type Block struct {
	ID    memory.ID
	Name  string
	Index *index.Index
	// Core is in order of priority.
	Core    []memory.Memory
	Summary string
	Topics  []Topic
	// Disputed are the memories in open conflicts.
	Disputed  map[memory.ID]bool
	Conflicts []memory.Conflict
	// Client is who is asking, and empty for the owner.
	Client string
}

// A Query is a question, ready to be ranked against.
type Query struct {
	Question
	// Unfinished is the start of a word that is still being typed, if any.
	Unfinished string
	// Vector is empty when there is no embedder.
	Vector memory.Vector
	Model  string
	// Early has vectors for the passages that Waiting gave.
	Early map[string]memory.Vector
	// Unrelated, if it is known, is the cosine that the embedder seldom passes for unrelated texts.
	Unrelated float32
	Filter    Filter
	Limit     int
	Thorough  bool
	// Unasked is for a prompt, which gets only what is likely to help.
	Unasked bool
	Without Set
	// Links and Use may be nil.
	Links *Links
	Use   func(*index.Item) Use
}

func (q *Query) depth() int {
	if q.Thorough {
		return max(q.Limit, thoroughDepth)
	}
	return max(q.Limit, minDepth)
}

// A Hit is a ranked item, by its best passage.
type Hit struct {
	index.Match
	evidence
	Block *Block
	Score float32
	parts [signalCount]float32
	// others are the item's other passages that match.
	others []index.Match
	// more are, for the history of work, the item's other passages that are worth a line, best first.
	more []*Hit
	// phrased keeps its phrases, once they have been needed.
	phrased map[[3]string]bool
}

// Rank returns at most q.Limit hits, best first. Each Block is scored by its own statistics.
func Rank(blocks []*Block, q Query) []*Hit {
	var hits []*Hit
	for _, block := range blocks {
		hits = append(hits, gather(block, &q)...)
	}
	bestWords := float32(fairWords)
	for _, hit := range hits {
		bestWords = max(bestWords, hit.around)
	}
	for _, hit := range hits {
		q.weigh(hit, bestWords)
	}
	sortHits(hits)
	if !q.Without.Has(Episodes) {
		placeLessons(hits)
	}
	if !q.Without.Has(Diversity) {
		diversify(hits, func(hit *Hit) bool { return hit.work != nil }, workRepeatsFrom, workRepetitionCost)
	}
	if q.intent.command {
		favourLastSuccess(hits)
	}
	if q.intent.cure && !q.Without.Has(Kinds) {
		favourCure(hits)
	}
	hits = q.winnow(hits)
	hits = hits[:min(len(hits), q.Limit+q.Limit/2+spareHits)]
	if q.asksLatest {
		favourLatest(hits)
	}
	q.favourPresent(hits)
	if !q.Without.Has(Diversity) {
		diversify(hits, func(hit *Hit) bool { return hit.work == nil && hit.Item.Memory == nil }, repeatsFrom, repetitionCost)
	}
	q.leadWithCurrent(hits)
	if q.Unasked {
		hits = q.onlyHelpful(hits)
	}
	return hits[:min(len(hits), q.Limit)]
}

// winnow leaves one hit for each item, with the passage that matches best by itself, and drops what has none of the
// words and falls far behind.
func (q *Query) winnow(sorted []*Hit) []*Hit {
	kept, first := sorted[:0], make(map[*index.Item]*Hit, len(sorted))
	for _, hit := range sorted {
		switch ahead := first[hit.Item]; {
		case hit.work != nil && hit.Score < leastWorkShare*sorted[0].Score:
		case ahead != nil && hit.work != nil:
			ahead.more = append(ahead.more, hit)
		case ahead != nil:
			if ahead.others = append(ahead.others, hit.Match); rough(hit) > rough(ahead) {
				ahead.Match, ahead.others[len(ahead.others)-1] = hit.Match, ahead.Match
			}
		case hit.Words+hit.walk+hit.timely > 0 || q.broad || q.Without.Has(Floor) || hit.Score >= leastShare*sorted[0].Score:
			kept, first[hit.Item] = append(kept, hit), hit
		}
	}
	return kept
}

func sortHits(hits []*Hit) {
	slices.SortFunc(hits, func(a, b *Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(b.Item.Time.Compare(a.Item.Time), cmp.Compare(b.Item.ID, a.Item.ID), a.Passage.Start-b.Passage.Start)
	})
}

// closeness is a match's cosine. For one that has no vector, or waits for it, its words stand in.
func closeness(m index.Match) float32 {
	if m.Embedded {
		return max(m.Meaning, 0)
	}
	return m.Meaning + (1-m.Meaning)*min(m.Words, 1)/2
}

func (q *Query) weigh(hit *Hit, bestWords float32) {
	if hit.work != nil {
		q.weighWork(hit)
		hit.add(Dates, periodWeight*hit.timely)
		hit.add(Standing, hit.Score*(q.standing(hit.Item)-1))
		return
	}
	own := closeness(hit.Match)
	if hit.add(Words, wordsWeight*hit.Words/bestWords); hit.Embedded {
		hit.add(Meaning, meaningWeight*own)
	} else {
		hit.add(Words, meaningWeight*own)
	}
	lent := wordsWeight*max(hit.around-hit.Words, 0)/bestWords + askedWeight*hit.asked + nearbyWeight*max(hit.nearby-own, 0)
	if !q.asks {
		lent = min(keywordLoan*lent, keywordLoan*(wordsWeight+meaningWeight*max(hit.nearby, own)-hit.Score))
	}
	hit.add(Neighbours, max(lent, 0))
	hit.add(Speaker, speakerWeight*oneIf(hit.named))
	hit.add(Dates, periodWeight*hit.timely+whenWeight*oneIf(hit.tellsTime))
	hit.add(Expansion, expansionWeight*hit.expansion)
	hit.add(Graph, walkWeight*hit.walk)
	if q.asks && !q.Without.Has(Length) {
		const shortest = fullLength / 5
		told := math.Log(float64(min(max(hit.length, shortest), fullLength)) / shortest)
		if hit.Item.Memory != nil {
			told = math.Log(fullLength / shortest)
		}
		hit.add(Length, lengthWeight*float32(told))
	}
	hit.add(Standing, hit.Score*(q.standing(hit.Item)-1))
}

func oneIf(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}
