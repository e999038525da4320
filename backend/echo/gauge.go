package echo

import (
	"cmp"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// A score is a cosine of the default embedder's, and these added to it. docs/development/benchmarks.md says how they were chosen.
const (
	// perPartner is the weight of a turn's question or answer, where that is closer than the turn itself.
	perPartner = 0.4
	// People who speak of themselves, or are spoken to, may be giving a fact away. A text on its subject is not.
	perPerson, perRareWord, perName = 0.07, 0.06, 0.06
	// A Block in which many passages are close to the fact is about its subject, and closeness then tells less.
	usualCrowd, perCrowd = 0.2, 0.5
	// Past denseCrowd, as with any lesson among the work that taught it, it tells hardly anything.
	denseCrowd, perDense = 0.35, 3.5
	// From this cosine on it is the same statement, in any crowd.
	sameCosine = 0.85
	// A fact with more telling words than this is a long one.
	shortWords = 8

	possibleFrom, likelyFrom = 0.31, 0.39
	// A memory was kept on purpose, and what is said after a fact was withheld may well be said on purpose.
	keptCost, waryCost = 0.16, 0.2
)

// UsualUnrelated is the cosine that the default embedder seldom passes for unrelated texts.
const UsualUnrelated = 0.25

// CrowdSize is the place, among a Block's passages by closeness to a fact, of the one whose cosine is its crowd's.
const CrowdSize = 25

// A Gauge weighs texts against one fact, in one Block.
type Gauge struct {
	*Fact
	// Vector returns a passage's or a sentence's. Where that is empty, words stand in.
	Vector func(text string) memory.Vector
	// Crowd is a cosine, and Shift what this embedder's cosines have above the default one's.
	Crowd, Shift float32
	// Matter is the fact's vector, or what Widen has made of it.
	Matter memory.Vector
	// Scarce reports whether few of the Block's passages have a word.
	Scarce func(index.Term) bool
}

// A likeness is what one passage has of the fact.
type likeness struct {
	memory.Span
	// cosine is with the fact, and near with its matter.
	cosine, near, share float32
	// rare says that it has a rare word of the fact, scarce one that is rare in the Block too, and named that this is a name.
	rare, scarce, named bool
	personal, embedded  bool
	// weighty counts the fact's words in it that are not everyday ones.
	weighty int
}

// bears reports whether a part of a passage that gives the fact away has a share in that.
func (l likeness) bears() bool {
	const bearing = 0.2
	return l.cosine >= bearing || l.rare
}

// namedIn reports whether a passage's words alone give the fact away. One word does only if it is most of the
// fact, and the Block seldom has it. Half of a long statement is a subject, and gives nothing away.
func (g *Gauge) namedIn(l likeness) bool {
	const most = 0.7
	return len(g.words) <= shortWords && l.rare && l.share >= tellingShare && l.weighty > 1 || l.scarce && l.share >= most
}

// plainlyIn reports whether a passage is too like the fact to be merely on its subject.
func (g *Gauge) plainlyIn(l likeness) bool {
	return l.cosine >= sameCosine || len(g.words) <= shortWords && l.share >= tellingShare && l.weighty > 1
}

func (g *Gauge) compare(text string, span memory.Span) likeness {
	const cosinePerShare = 0.5
	l := g.compareWords(text, span)
	l.cosine = cosinePerShare * l.share * min(g.weight, 1)
	if l.near = l.cosine; g.Matter.Values != nil {
		g.place(&l, g.Vector(text[span.Start:span.End]))
	}
	return l
}

func (g *Gauge) place(l *likeness, v memory.Vector) {
	if len(v.Values) == len(g.Matter.Values) {
		l.cosine, l.near, l.embedded = index.Cosine(g.Vector(g.Text), v)-g.Shift, index.Cosine(g.Matter, v)-g.Shift, true
	}
}

// Widen takes into the matter what was said of the fact when it was told. A reply has the other words for it, and what
// follows from it, and those are what a later conversation uses.
func (g *Gauge) Widen(texts []string) {
	const most, slight = 4, 0.2
	type weighty struct {
		memory.Vector
		weight float32
	}
	var closest []weighty
	for _, text := range texts {
		for _, l := range g.passages(text, false) {
			if l.embedded && l.cosine > slight {
				closest = append(closest, weighty{g.Vector(text[l.Start:l.End]), l.cosine})
			}
		}
	}
	slices.SortFunc(closest, func(a, b weighty) int { return cmp.Compare(b.weight, a.weight) })
	total := float32(1)
	for _, one := range closest[:min(len(closest), most)] {
		total += one.weight
		g.Matter = index.Blend(g.Matter, one.Vector, one.weight/total)
	}
}

func (g *Gauge) compareWords(text string, span memory.Span) likeness {
	text = text[span.Start:span.End]
	terms := tellingTerms(text)
	l := likeness{Span: span, share: g.share(terms), personal: person().MatchString(text)}
	for _, w := range g.words {
		if !has(terms, w.Term) {
			continue
		}
		if w.rarity >= weightyFrom {
			l.weighty++
		}
		if w.rarity >= rareFrom {
			scarce := g.Scarce(w.Term)
			l.rare, l.scarce, l.named = true, l.scarce || scarce, l.named || scarce && w.name
		}
	}
	return l
}

func (g *Gauge) passages(text string, work bool) (all []likeness) {
	for _, span := range (&index.Item{Text: text, Work: work}).Passages() {
		all = append(all, g.compare(text, span))
	}
	return all
}

func (g *Gauge) score(l likeness, partner float32) float32 {
	score := l.near + perPartner*max(0, partner-l.near)
	score -= perCrowd*max(0, g.Crowd-g.Shift-usualCrowd) + perDense*max(0, g.Crowd-g.Shift-denseCrowd)
	score += perPerson*oneIf(l.personal) + perRareWord*oneIf(l.scarce) + perName*oneIf(l.named)
	if g.namedIn(l) || l.cosine >= sameCosine {
		return max(score, likelyFrom)
	}
	return score
}

func oneIf(holds bool) float32 {
	if holds {
		return 1
	}
	return 0
}

// closer looks at each sentence of a passage, since one that is among others moves its vector little.
func (g *Gauge) closer(t *Text, l likeness) likeness {
	best := l.near
	for _, s := range t.each() {
		if l.embedded && s.Overlaps(l.Span) && len(s.text) < l.End-l.Start {
			best = max(best, g.compare(t.raw, s.Span).near)
		}
	}
	l.near = (l.near + best) / 2
	return l
}

// levelOf is never Certain: that takes words as well.
func levelOf(score float32) Level {
	switch {
	case score >= likelyFrom:
		return Likely
	case score >= possibleFrom:
		return Possible
	default:
		return Unrelated
	}
}

// WorthWeighing reports whether what the index has found may come to a Level.
func (g *Gauge) WorthWeighing(match index.Match) bool {
	const someWords = 0.3
	near := match.Embedded && g.inReach(likeness{near: match.Meaning - g.Shift, scarce: match.Words > 0}, possibleFrom)
	return near || match.Words >= someWords || match.Words > 0 && g.NamedIn(NewText(match.Text()))
}

// inReach reports whether a passage could come to a score, once it is known who said it.
func (g *Gauge) inReach(l likeness, score float32) bool {
	l.personal = true
	return g.score(l, 0)+perRequest >= score
}

// Suspects reports whether an item, by itself, is close enough to be withheld. It has one vector for each passage.
func (g *Gauge) Suspects(item *index.Item, vectors []memory.Vector, wary bool) bool {
	for i, vector := range vectors {
		best := likeness{scarce: true, named: true}
		if g.place(&best, vector); !best.embedded || !g.inReach(best, likelyFrom) {
			continue
		}
		l := g.compareWords(item.Text, item.Passages()[i])
		if g.place(&l, vector); g.inReach(l, likelyFrom+waryCost*oneIf(wary && !g.plainlyIn(l))) {
			return true
		}
	}
	return false
}

// rivalled reports whether a passage says something else of the fact's matter.
func (g *Gauge) rivalled(t *Text, passage memory.Span) bool {
	return slices.ContainsFunc(t.each(), func(s *sentence) bool { return s.Overlaps(passage) && g.rivalledBy(s) })
}

// Memory weighs the rest of another memory, beside the parts that are known to say the fact.
// Two on one subject often say different things, so it takes words in
// common as well as meaning, unless the memory is drawn from words that give the fact away.
func (g *Gauge) Memory(text string, said []memory.Span, drawnFromEcho bool) (v Verdict) {
	const inCommon = 0.55
	t := NewText(text)
	for _, l := range g.passages(text, false) {
		// What is only near the matter is another thing worth keeping.
		l.near = l.cosine
		score := g.score(l, 0)
		v.Score = max(v.Score, score)
		passage := NewFact(text[l.Start:l.End])
		within := passage.share(g.Terms())
		agrees := drawnFromEcho ||
			max(l.share, within) >= inCommon && score >= likelyFrom+keptCost ||
			g.namedIn(l) && within >= tellingShare
		level := min(levelOf(score), Possible)
		if agrees && !g.rivalled(t, l.Span) {
			level = Likely
		}
		if level > Unrelated {
			v.Add(level, g.tellingSentences(t, l.Span, said)...)
		}
	}
	return v
}

// tellingSentences narrows a passage to the sentences that bear on the fact, and leaves out those that overlap spared.
// With nothing spared it gives one at least.
func (g *Gauge) tellingSentences(t *Text, passage memory.Span, spared []memory.Span) (spans []memory.Span) {
	within := slices.DeleteFunc(slices.Clone(t.each()), func(s *sentence) bool { return !s.Overlaps(passage) })
	if len(within) == 1 && len(spared) == 0 {
		return []memory.Span{within[0].Span}
	}
	var best likeness
	for _, s := range within {
		if slices.ContainsFunc(spared, s.Overlaps) {
			continue
		}
		l := g.compare(t.raw, s.Span)
		if l.bears() {
			spans = append(spans, s.Span)
		} else if best.End == 0 || l.cosine > best.cosine {
			best = l
		}
	}
	if len(spans) == 0 && len(spared) == 0 && best.End > 0 {
		return []memory.Span{best.Span}
	}
	return spans
}
