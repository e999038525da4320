package index

import (
	"slices"
	"sync"

	"cairn/backend/memory"
)

// rescoreFactor is how many sign-bit candidates are scored exactly for each one wanted.
const rescoreFactor = 4

// maxRecency is below the smallest difference between two scores, so recency only breaks ties.
const maxRecency = 1e-9

func recency(item *Item) float64 {
	const span = 1 << 32
	return maxRecency * float64(min(max(item.Time.Unix(), 0), span)) / span
}

// A Query asks for the best items by words and the best by meaning.
type Query struct {
	Terms []Term
	// Vector is used only if Model is the one that made the index's vectors.
	Vector memory.Vector
	Model  string
	// Depth is how many items each of the two retrievers may offer.
	Depth int
	// Exact scores every vector instead of scanning sign bits first.
	Exact bool
	// Accept is applied before any limit.
	Accept func(*Item) bool
}

// A Match is an item with both of its scores, whichever retriever offered it.
type Match struct {
	Item *Item
	// Words is 0 when no word matches, and about 1 when all do.
	Words float32
	// Meaning is the cosine, where Embedded says that there was one to take.
	Meaning  float32
	Embedded bool
}

type scratch struct {
	scores    []float32
	touched   []uint32
	distances []uint16
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Search returns the matches for q, in no order.
func (ix *Index) Search(q Query) []Match {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	s := scratches.Get().(*scratch)
	s.scores = slices.Grow(s.scores[:0], len(ix.items))[:len(ix.items)]
	defer func() {
		for _, slot := range s.touched {
			s.scores[slot] = 0
		}
		scratches.Put(s)
	}()
	accept := func(slot uint32) bool { return ix.items[slot] != nil && q.Accept(ix.items[slot]) }

	s.touched = ix.words.score(q.Terms, s.scores, s.touched[:0])
	byWords := newLeaders(q.Depth)
	// Backwards, since the latest arrivals tend to be the newest and so raise the floor soonest.
	for _, slot := range slices.Backward(s.touched) {
		score := float64(s.scores[slot])
		if !byWords.admits(score+maxRecency) || ix.items[slot] == nil {
			continue
		}
		if score += recency(ix.items[slot]); byWords.admits(score) && q.Accept(ix.items[slot]) {
			byWords.add(ranked{slot, score})
		}
	}
	offered := byWords.list
	byVector := q.Vector.Values != nil && q.Model == ix.vectors.model && ix.vectors.count > 0
	if byVector {
		offered = append(offered, ix.byMeaning(q, accept, s)...)
	}

	slices.SortFunc(offered, func(a, b ranked) int { return int(a.slot) - int(b.slot) })
	offered = slices.CompactFunc(offered, func(a, b ranked) bool { return a.slot == b.slot })
	matches := make([]Match, len(offered))
	for i, r := range offered {
		matches[i] = Match{Item: ix.items[r.slot], Words: s.scores[r.slot]}
		if byVector && ix.vectors.has(r.slot) {
			matches[i].Meaning, matches[i].Embedded = Cosine(q.Vector, ix.vectors.bySlot[r.slot]), true
		}
	}
	return matches
}

// Holding returns the items that have every one of the terms, best first.
func (ix *Index) Holding(terms []Term) []*Item {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	held := make([]uint8, len(ix.items))
	for _, term := range terms {
		for _, p := range ix.words.entry(term).postings {
			held[p.slot()]++
		}
	}
	scores := make([]float32, len(ix.items))
	var all leaders
	for _, slot := range ix.words.score(terms, scores, nil) {
		if int(held[slot]) == len(terms) && ix.items[slot] != nil {
			all.list = append(all.list, ranked{slot, float64(scores[slot]) + recency(ix.items[slot])})
		}
	}
	return ix.itemsOf(&all)
}

func (ix *Index) itemsOf(best *leaders) []*Item {
	var items []*Item
	for _, r := range best.sorted() {
		items = append(items, ix.items[r.slot])
	}
	return items
}

func (ix *Index) byMeaning(q Query, accept func(uint32) bool, s *scratch) []ranked {
	shortlist := q.Depth * rescoreFactor
	if q.Exact {
		shortlist = len(ix.items)
	}
	best := newLeaders(q.Depth)
	for _, slot := range ix.vectors.nearest(q.Vector, shortlist, accept, s) {
		if score := float64(Cosine(q.Vector, ix.vectors.bySlot[slot])); best.admits(score) {
			best.add(ranked{slot, score})
		}
	}
	return best.list
}
