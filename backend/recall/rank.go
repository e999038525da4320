// Package recall ranks the items of the Blocks that it is given, and builds the context for a model.
// It checks no access: the service decides which Blocks it sees.
package recall

import (
	"cmp"
	"math"
	"slices"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// wordsShare is the weight of the word score in the fused one. Meaning has the rest.
	wordsShare = 0.55
	// meaningZero is the cosine that counts as no evidence.
	meaningZero = 0.1
	// A memory was kept on purpose, so it goes ahead of a message that matches as well.
	memoryBoost = 1.1
	pinBoost    = 1.05
	// What replaced a fact must lead, however often the old one was said.
	outdatedPenalty = 0.6

	minDepth      = 50
	thoroughDepth = 400
)

// A Block is what recall reads of one Block.
type Block struct {
	Name  string
	Index *index.Index
	// Core is in order of priority.
	Core    []memory.Memory
	Summary string
	// Disputed are the memories in open conflicts.
	Disputed map[memory.ID]bool
}

// A Filter says which items a query may see.
type Filter struct {
	Now time.Time
	// AsOf, if set, selects what held at that time, superseded memories included.
	AsOf time.Time
	// Only, if set, selects one kind.
	Only memory.Kind
	// Client is the caller's name, and empty for the owner.
	Client string
	// SkipConversation, if set, leaves out the conversation with this key.
	SkipConversation string
}

// Accepts reports whether the item passes.
func (f *Filter) Accepts(item *index.Item) bool {
	if f.Only != "" && item.Kind() != f.Only || !f.AsOf.IsZero() && item.Time.After(f.AsOf) {
		return false
	}
	m := item.Memory
	if m == nil {
		return f.SkipConversation == "" || item.Conversation.Key != f.SkipConversation
	}
	at := f.AsOf
	if at.IsZero() {
		if m.State != memory.Current {
			return false
		}
		at = f.Now
	}
	return lastsPast(m.ValidTo, at) && lastsPast(m.ExpiresAt, at) && !slices.Contains(m.DeniedClients, f.Client)
}

func lastsPast(end, at time.Time) bool { return end.IsZero() || end.After(at) }

// A Query is a question, ready to be ranked against.
type Query struct {
	Terms []index.Term
	// Unfinished is the start of a word that is still being typed, if any.
	Unfinished string
	// Vector is empty when there is no embedder.
	Vector   memory.Vector
	Model    string
	Filter   Filter
	Limit    int
	Thorough bool
}

// A Hit is a ranked item.
type Hit struct {
	index.Match
	Block *Block
	Score float32
}

// Rank returns at most q.Limit hits, best first. Each Block is scored by its own statistics.
func Rank(blocks []*Block, q Query) []Hit {
	search := index.Query{
		Vector: q.Vector, Model: q.Model,
		Depth: max(q.Limit, minDepth), Exact: q.Thorough, Accept: q.Filter.Accepts,
	}
	if q.Thorough {
		search.Depth = max(search.Depth, thoroughDepth)
	}
	var hits []Hit
	var bestWords, bestMeaning float32
	for _, block := range blocks {
		search.Terms = block.Index.Complete(q.Terms, q.Unfinished)
		matches := block.Index.Search(search)
		hits = slices.Grow(hits, len(matches))
		_, embedded := block.Index.Len()
		floor := meaningFloor(embedded)
		for _, match := range matches {
			if match.Words > 0 || match.Meaning >= floor {
				hits = append(hits, Hit{Match: match, Block: block})
				bestWords, bestMeaning = max(bestWords, match.Words), max(bestMeaning, match.Meaning)
			}
		}
	}
	for i := range hits {
		hits[i].Score = fuse(hits[i].Match, bestWords, bestMeaning)
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(b.Item.Time.Compare(a.Item.Time), cmp.Compare(b.Item.ID, a.Item.ID))
	})
	return hits[:min(len(hits), q.Limit)]
}

// meaningFloor is the cosine that an item needs when no word of the query is in it. The more vectors
// there are, the higher the best of the unrelated ones reaches by chance.
func meaningFloor(embedded int) float32 {
	const least, most = 0.2, 0.35
	return float32(min(max(0.16+0.02*math.Log(float64(embedded+1)), least), most))
}

// fuse scales each score by the best of its kind. The lower bounds keep a poor best from looking good.
func fuse(m index.Match, bestWords, bestMeaning float32) float32 {
	const fairWords, fairMeaning = 0.5, 0.5
	score := m.Words / max(bestWords, fairWords)
	// An item that waits for its vector is judged by its words alone.
	if m.Embedded {
		meaning := max(m.Meaning-meaningZero, 0) / (max(bestMeaning, fairMeaning) - meaningZero)
		score = wordsShare*score + (1-wordsShare)*meaning
	}
	if m.Item.Outdated {
		score *= outdatedPenalty
	}
	if facets := m.Item.Memory; facets != nil {
		score *= memoryBoost
		if facets.Pinned {
			score *= pinBoost
		}
	}
	return score
}
