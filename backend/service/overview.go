package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const (
	maxFacetValues = 200
	growthSteps    = 60
	shortestGrowth = 7 * 24 * time.Hour
	latestShown    = 8
)

// A FacetValue is one value that a list can be filtered by, with the number of memories that have it.
type FacetValue struct {
	Value string `json:"value"`
	Count int    `json:"count"`
}

// Facets count a list's memories, the commonest value first. All but States count current memories only.
type Facets struct {
	Types  []FacetValue `json:"types"`
	Tags   []FacetValue `json:"tags"`
	Actors []FacetValue `json:"actors"`
	States []FacetValue `json:"states"`
	Pinned int          `json:"pinned"`
}

// Facets says what a Block, or every Block, can be filtered by.
func (s *Service) Facets(ctx context.Context, caller Caller, req BlockRequest) (facets Facets, err error) {
	err = s.lookAtCards(ctx, caller, req.Block, func(*schema.Card) bool { return true }, func(_ *fullReader, cards []*schema.Card) error {
		facets = facetsOf(cards)
		return nil
	})
	return facets, err
}

func facetsOf(cards []*schema.Card) Facets {
	types, tags, actors, states, pinned := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}, 0
	for _, c := range cards {
		if states[string(c.State)]++; c.State != memory.Current {
			continue
		}
		types[string(c.Type)]++
		actors[string(c.Actor)]++
		for _, tag := range c.Tags {
			tags[tag]++
		}
		if c.Pinned {
			pinned++
		}
	}
	return Facets{commonest(types), commonest(tags), commonest(actors), commonest(states), pinned}
}

func commonest(counts map[string]int) []FacetValue {
	values := make([]FacetValue, 0, len(counts))
	for value, count := range counts {
		values = append(values, FacetValue{value, count})
	}
	slices.SortFunc(values, func(a, b FacetValue) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Value, b.Value)) })
	return stretch(values, 0, maxFacetValues)
}

// A GrowthPoint is how many of today's memories already held at a time.
type GrowthPoint struct {
	Time     time.Time `json:"time"`
	Memories int       `json:"memories"`
}

// An Overview sums up the current memories of every Block.
type Overview struct {
	// Latest are the last to have been learnt, whatever their dates.
	Latest []Entry      `json:"latest"`
	Types  []FacetValue `json:"types"`
	// Growth runs in even steps up to now, and its last point counts every memory.
	Growth []GrowthPoint `json:"growth"`
}

// Overview sums up the vault.
func (s *Service) Overview(ctx context.Context, caller Caller, _ Nothing) (overview Overview, err error) {
	current := func(c *schema.Card) bool { return c.State == memory.Current }
	err = s.lookAtCards(ctx, caller, "", current, func(v *fullReader, cards []*schema.Card) (err error) {
		overview.Types, overview.Growth = facetsOf(cards).Types, growthOf(cards, v.Now())
		overview.Latest, err = s.entriesOf(v, lastLearnt(cards), "")
		return err
	})
	return overview, err
}

// lastLearnt takes cards newest first. Those of the last day of learning stay in that order, since a history is read from
// its end, and so its oldest part is learnt last. The rest go by ids, which are in the order that they were made.
func lastLearnt(cards []*schema.Card) (last []*schema.Card) {
	if len(cards) == 0 {
		return nil
	}
	byID := func(a, b *schema.Card) int { return cmp.Compare(a.ID, b.ID) }
	dayBegan := memory.FirstIDAt(slices.MaxFunc(cards, byID).ID.Time().AddDate(0, 0, -1))
	laterFirst := func(a, b *schema.Card) int { return cmp.Compare(min(b.ID, dayBegan), min(a.ID, dayBegan)) }
	for _, c := range cards {
		at := len(last)
		for at > 0 && laterFirst(c, last[at-1]) < 0 {
			at--
		}
		if at < latestShown {
			last = stretch(slices.Insert(last, at, c), 0, latestShown)
		}
	}
	return last
}

// growthOf takes cards newest first. It starts after the oldest hundredth, so that a few old dates do not flatten the rest.
func growthOf(cards []*schema.Card, now time.Time) []GrowthPoint {
	span := shortestGrowth
	if len(cards) > 0 {
		span = max(span, now.Sub(cards[len(cards)-1-len(cards)/100].Time))
	}
	points := make([]GrowthPoint, growthSteps+1)
	for i := growthSteps; i >= 0; i-- {
		at := now.Add(-span / growthSteps * time.Duration(growthSteps-i))
		for i < growthSteps && len(cards) > 0 && cards[0].Time.After(at) {
			cards = cards[1:]
		}
		points[i] = GrowthPoint{at, len(cards)}
	}
	return points
}
