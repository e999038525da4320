package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"cairn/backend/episode"
	"cairn/backend/index"
	"cairn/backend/memory"
)

// In the history of work, the lines that answer a question seldom have its words: they stand near those that do. So each
// conversation that matches is read around its best match, and every passage there is scored by all that surrounds it.
const (
	workConversations = 14
	// workReach is how many passages are read on either side of a match.
	workReach = 200
	// A passage borrows the words of those within nearReach, less by nearDecay for each one between.
	nearReach = 8
	nearDecay = 0.85
	// workPassages is how many of them go on to be ranked, however few results are wanted.
	workPassages = 100
)

// ofWork reports whether an item is from a conversation that took place in a folder, as a coding agent's do.
func ofWork(item *index.Item) bool { return item.Conversation != nil && item.Conversation.Folder != "" }

// A passage is one of a conversation that is being read.
type passage struct {
	index.Match
	slot index.Slot
	// terms has the score of each of the query's terms, and is nil if it has none of them.
	terms []float32
	verb  episode.Verb
}

// A tally is how well a stretch of passages matches as a whole.
type tally struct {
	// spread is BM25 over the stretch, with a passage counting as one use of a word.
	spread, bestWords float32
	// meanings are the three best cosines.
	meanings [3]float32
}

func tallyOf(passages []passage, weights []float32) (t tally) {
	uses := make([]float32, len(weights))
	for i := range passages {
		p := &passages[i]
		for term, score := range p.terms {
			uses[term] += oneIf(score > 0)
		}
		t.bestWords = max(t.bestWords, p.Words)
		meaning := closeness(p.Match)
		for rank := range t.meanings {
			if meaning > t.meanings[rank] {
				t.meanings[rank], meaning = meaning, t.meanings[rank]
			}
		}
	}
	const halfWay, usualLength = 0.6, 40
	for term, count := range uses {
		t.spread += weights[term] * count / (count + halfWay + float32(len(passages))/usualLength)
	}
	return t
}

// gatherWork puts in place of the hits from the history of work the best passages of the conversations that they are in.
func (g *gatherer) gatherWork(matched []*Hit) {
	var found []candidate
	read := map[index.Slot]bool{}
	left := max(workConversations, g.Limit/3)
	for _, anchor := range matched {
		if ofWork(anchor.Item) && !read[anchor.slot] && left > 0 {
			left--
			passages := g.readAround(anchor.slot)
			for i := range passages {
				if g.at[passages[i].slot] != nil {
					read[passages[i].slot] = true
				}
			}
			found = g.appraise(passages, found)
		}
	}
	g.hits = slices.DeleteFunc(g.hits, func(hit *Hit) bool { return ofWork(hit.Item) })
	best := make([]*candidate, len(found))
	for i := range found {
		best[i] = &found[i]
	}
	slices.SortFunc(best, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.Item.Time.Compare(a.Item.Time))
	})
	said := map[string]bool{}
	for _, c := range best {
		// The same command is run again and again.
		if text := strings.TrimSpace(c.Text()); !said[text] && len(said) < max(workPassages, 2*g.Limit) {
			said[text] = true
			g.at[c.slot] = &Hit{Match: c.Match, Block: g.block, evidence: evidence{slot: c.slot, work: c}}
			g.hits = append(g.hits, g.at[c.slot])
		}
	}
}

func (g *gatherer) readAround(anchor index.Slot) []passage {
	slots := g.Around(anchor, workReach)
	passages := make([]passage, len(slots))
	for i, slot := range slots {
		p := &passages[i]
		if p.slot, p.Match = slot, g.Match(slot); p.Words > 0 {
			p.terms = make([]float32, len(g.terms))
			g.RaiseTerms(p.terms, slot, 1)
		}
		if p.Item.Work {
			p.verb = episode.VerbOf(p.Item.Text[strings.LastIndexByte(p.Item.Text[:p.Passage.Start], '\n')+1:])
		}
	}
	return passages
}

// startsEpisode reports whether a passage is the start of a request.
func (p *passage) startsEpisode() bool { return p.Item.Role == memory.User && p.Passage.Start == 0 }

// appraise adds a conversation's passages to found, an episode at a time. An episode counts if something in it matches
// by itself, or if it only carries on from one that counts, as "yes, do that" does.
func (g *gatherer) appraise(passages []passage, found []candidate) []candidate {
	weights := g.TermWeights()
	whole := tallyOf(passages, weights)
	var shared clues
	shared[conversationWords], shared[conversationBest] = whole.spread, whole.bestWords
	shared[conversationMeaning] = (whole.meanings[0] + whole.meanings[1] + whole.meanings[2]) /
		float32(min(len(passages), len(whole.meanings)))
	const shortest = 10
	shared[conversationSize] = float32(math.Log(float64(max(len(passages), shortest)) / workReach))
	counts := false
	for start, end := 0, 0; start < len(passages); start = end {
		for end++; end < len(passages) && !passages[end].startsEpisode(); {
			end++
		}
		matches := func(p passage) bool { return g.matches(&p) }
		counts = slices.ContainsFunc(passages[start:end], matches) || counts && carriesOn(passages[start].Item.Text)
		if counts {
			own := tallyOf(passages[start:end], weights)
			shared[episodeWords], shared[episodeMeaning] = own.spread, own.meanings[0]
			found = g.appraiseEpisode(passages, start, end, shared, found)
		}
	}
	return found
}

// matches reports whether a passage would be found by itself.
func (g *gatherer) matches(p *passage) bool {
	return g.relevant(p.slot, p.Match, 1-company*g.fullness()) || g.broad && g.at[p.slot] != nil
}

func (q *Question) seeksText() bool { return !q.asks && q.intent == intent{} }

// carriesOn reports whether a request is too short to change the subject, or says that the work before it has failed.
func carriesOn(request string) bool {
	const shortRequest = 40
	return len(request) < shortRequest && len(index.Terms(request)) <= 2 || refutes(request)
}

// wordsNear returns a passage's score by words, with each word at its best in the passages around.
func wordsNear(passages []passage, at int, scores []float32) (total float32) {
	clear(scores)
	share := float32(1)
	for apart := range nearReach + 1 {
		for _, i := range [2]int{at - apart, at + apart} {
			if i >= 0 && i < len(passages) {
				for term, score := range passages[i].terms {
					scores[term] = max(scores[term], share*score)
				}
			}
		}
		share *= nearDecay
	}
	for _, score := range scores {
		total += score
	}
	return total
}
