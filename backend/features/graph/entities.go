package graph

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Entities lists what a Block's memories are about, the most mentioned first.
func (s *Service) Entities(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (wire.EntityList, error) {
	list := wire.EntityList{Entities: []wire.EntityInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		return r.EachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
			list.Entities = append(list.Entities, wire.EntityInfo{ID: entity.ID, Name: entity.Name, Type: entity.Type, Aliases: lists.OrEmpty(entity.Aliases), Memories: len(about)})
		})
	})
	slices.SortStableFunc(list.Entities, func(a, b wire.EntityInfo) int { return b.Memories - a.Memories })
	return list, err
}
