package recall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// hopSources is how many of the best matches a second hop starts from.
	hopSources = 3
	maxBridges = 4
	// maxBridgeHolders keeps a name that is everywhere from being a bridge.
	maxBridgeHolders = 30
	hopDepth         = 10
	// bridgedFloor is how much of the floor a passage must reach by itself when a hop leads to it.
	bridgedFloor = 0.6
)

// hop finds the second half of an answer: "Ledger is run by Priya", for who runs what billing depends on.
func (g *gatherer) hop(matched []*Hit) {
	sources := slices.DeleteFunc(slices.Clone(matched[:min(len(matched), hopSources)]), func(hit *Hit) bool { return rough(hit) <= 0 })
	if g.asks && !g.Without.Has(Expansion) {
		g.expand(sources)
	}
	if g.Links != nil && !g.Without.Has(Graph) {
		g.walk(sources)
	}
}

// expand is pseudo-relevance feedback: it searches again for the rare names in the best matches.
func (g *gatherer) expand(sources []*Hit) {
	var bridges []index.Term
	for _, source := range sources {
		for _, term := range namesIn(source.Text()) {
			if holders := g.Holders(term); holders > 1 && holders <= maxBridgeHolders &&
				len(bridges) < maxBridges && !hasTerm(g.Terms, term) && !hasTerm(bridges, term) {
				term.Weight = rough(source) / rough(sources[0])
				bridges = append(bridges, term)
			}
		}
	}
	for _, bridge := range bridges {
		g.Again([]index.Term{bridge}, hopDepth, func(again *index.Reader) {
			for _, slot := range again.Best(nil) {
				if hit := g.bridged(slot); hit != nil {
					hit.expansion = max(hit.expansion, bridge.Weight)
				}
			}
		})
	}
	// They must not fall behind what they led to.
	for i := 0; i < len(sources) && len(bridges) > 0; i++ {
		sources[i].expansion = max(sources[i].expansion, rough(sources[i])/rough(sources[0]))
	}
}

// namesIn returns the words that have a capital, other than as the first of a sentence.
func namesIn(text string) (names []index.Term) {
	opens := true
	for field := range strings.FieldsSeq(text) {
		first, _ := utf8.DecodeRuneInString(field)
		if !opens && unicode.IsUpper(first) {
			if terms := index.Terms(field); len(terms) > 0 && !index.IsCommon(terms[0].Word) {
				names = append(names, terms[0])
			}
		}
		opens = strings.ContainsAny(field[len(field)-1:], ".!?:")
	}
	return names
}

// bridged returns the hit for a passage that a hop leads to, if it has anything to do with the query.
func (g *gatherer) bridged(slot index.Slot) *Hit {
	if hit := g.at[slot]; hit != nil {
		return hit
	}
	if match := g.Match(slot); g.relevant(slot, match, bridgedFloor) {
		return g.keep(slot, match)
	}
	return nil
}

// walk brings in what personalised PageRank reaches from the entities that the query names and the memories that match it best.
func (g *gatherer) walk(sources []*Hit) {
	named := g.Links.Named(g.block.ID,
		slices.DeleteFunc(slices.Clone(g.Terms), func(term index.Term) bool { return term.Weight <= asideWeight }))
	seeds := map[memory.ID]float32{}
	for _, entity := range named {
		seeds[entity] = 1
	}
	for _, source := range sources {
		if source.Item.Memory != nil {
			seeds[source.Item.ID] = rough(source) / rough(sources[0])
		}
	}
	reached := g.Links.walk(g.block.ID, seeds, opener(g.Reader))
	if len(reached) == 0 {
		return
	}
	best := slices.MaxFunc(reached, func(a, b step) int { return cmp.Compare(a.mass, b.mass) }).mass
	for _, to := range reached {
		slot, _ := g.Find(to.id)
		// Adding to the score of what matches by itself ranks worse: it favours whatever has many links.
		if g.at[slot] != nil {
			continue
		}
		// A memory about an entity that the query calls by an alias has none of its words.
		if g.graphAlone() || g.Links.joins(to.id, named) && len(named) == g.subjects() {
			g.admit(slot)
		}
		if hit := g.bridged(slot); hit != nil {
			hit.walk = to.mass / best
		}
	}
}

// subjects counts the query's words that say what it is about.
func (q *Question) subjects() (count int) {
	for _, term := range q.Terms {
		if term.Weight == 1 && !broadWords[term.Word] {
			count++
		}
	}
	return count
}

func opener(r *index.Reader) func(memory.ID) bool {
	return func(id memory.ID) bool {
		_, ok := r.Find(id)
		return ok
	}
}
