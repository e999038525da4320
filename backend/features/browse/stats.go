package browse

import (
	"context"
	"strings"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/wire"
)

// Stats sums up a Block, or every Block.
func (s *Service) Stats(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (list wire.StatsList, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		blocks, err := r.ReadableBlocks(req.Block)
		for i := 0; i < len(blocks) && err == nil; i++ {
			counts, countsErr := r.Counts(blocks[i].ID)
			conflicts, conflictsErr := r.OpenConflicts(blocks[i].ID)
			tallies, talliesErr := r.Tallies(blocks[i].ID)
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
				Block: blocks[i].Name, Counts: counts, Entities: tallies["entities"], Conflicts: len(conflicts), States: group("state"), Types: group("type"), Actors: group("actor"), Decisions: group("decision"), Links: group("link"),
			})
			err = lists.FirstError(countsErr, conflictsErr, talliesErr)
		}
		return err
	})
	return list, err
}
