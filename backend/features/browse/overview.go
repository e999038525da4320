package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	maxFacetValues = 200
	growthSteps    = 60
	shortestGrowth = 7 * 24 * time.Hour
	latestShown    = 8
)

// Facets says what a Block, or every Block, can be filtered by.
func (s *Service) Facets(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (facets wire.Facets, err error) {
	every := func(*schema.Card) bool { return true }
	err = s.readCards(ctx, caller, req.Block, every, func(_ *core.FullReader, cards []*schema.Card) error {
		facets = facetsOf(cards)
		return nil
	})
	return facets, err
}

func facetsOf(cards []*schema.Card) wire.Facets {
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
	return wire.Facets{Types: commonest(types), Tags: commonest(tags), Actors: commonest(actors), States: commonest(states), Pinned: pinned}
}

func commonest(counts map[string]int) []wire.FacetValue {
	values := make([]wire.FacetValue, 0, len(counts))
	for value, count := range counts {
		values = append(values, wire.FacetValue{Value: value, Count: count})
	}
	slices.SortFunc(values, func(a, b wire.FacetValue) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Value, b.Value)) })
	return lists.Stretch(values, 0, maxFacetValues)
}

// Overview sums up the vault.
func (s *Service) Overview(ctx context.Context, caller wire.Caller, _ wire.Nothing) (overview wire.Overview, err error) {
	current := func(c *schema.Card) bool { return c.State == memory.Current }
	err = s.readCards(ctx, caller, "", current, func(r *core.FullReader, cards []*schema.Card) (err error) {
		overview.Types, overview.Growth = facetsOf(cards).Types, growthOf(cards, r.Now())
		overview.Latest, err = s.entriesOf(r, lastLearnt(cards), "")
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
			last = lists.Stretch(slices.Insert(last, at, c), 0, latestShown)
		}
	}
	return last
}

// growthOf takes cards newest first. It starts after the oldest hundredth, so that a few old dates do not flatten the rest.
func growthOf(cards []*schema.Card, now time.Time) []wire.GrowthPoint {
	span := shortestGrowth
	if len(cards) > 0 {
		span = max(span, now.Sub(cards[len(cards)-1-len(cards)/100].Time))
	}
	points := make([]wire.GrowthPoint, growthSteps+1)
	for i := growthSteps; i >= 0; i-- {
		at := now.Add(-span / growthSteps * time.Duration(growthSteps-i))
		for i < growthSteps && len(cards) > 0 && cards[0].Time.After(at) {
			cards = cards[1:]
		}
		points[i] = wire.GrowthPoint{Time: at, Memories: len(cards)}
	}
	return points
}

// Stats sums up a Block, or every Block.
func (s *Service) Stats(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (list wire.StatsList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		blocks, err := r.ReadableBlocks(req.Block)
		if err != nil {
			return err
		}
		return lists.Each(blocks, func(b *memory.Block) error {
			counts, countsErr := r.Counts(b.ID)
			conflicts, conflictsErr := r.OpenConflicts(b.ID)
			tallies, err := r.Tallies(b.ID)
			group := func(name string) map[string]int {
				members := map[string]int{}
				for key, count := range tallies {
					if member, ok := strings.CutPrefix(key, name+" "); ok {
						members[member] = count
					}
				}
				return members
			}
			list.Blocks = append(list.Blocks, wire.BlockStats{
				Block: b.Name, Counts: counts, Entities: tallies["entities"], Conflicts: len(conflicts),
				States: group("state"), Types: group("type"), Actors: group("actor"), Decisions: group("decision"), Links: group("link"),
			})
			return lists.FirstError(countsErr, conflictsErr, err)
		})
	})
	return list, err
}
