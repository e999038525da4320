package search

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	projectEntity      = "project"
	maxProjectMemories = 40
)

// Projects lists a Block's projects, those with most memories first.
func (s *Service) Projects(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (wire.ProjectList, error) {
	list := wire.ProjectList{Projects: []wire.ProjectInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		names, members := map[string]wire.ProjectInfo{}, map[string]map[memory.ID]bool{}
		count := func(named wire.ProjectInfo, memories ...memory.Memory) {
			key := memory.NameKey(named.Name)
			if members[key] == nil {
				names[key], members[key] = named, map[memory.ID]bool{}
			}
			for _, m := range memories {
				members[key][m.ID] = true
			}
		}
		entitiesErr := r.EachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
			if entity.Type == projectEntity {
				count(wire.ProjectInfo{Name: entity.Name, Entity: entity.ID}, about...)
			}
		})
		err = r.EachInForce(block.ID, func(m memory.Memory) error {
			if m.Scope.Project != "" {
				count(wire.ProjectInfo{Name: m.Scope.Project}, m)
			}
			return nil
		})
		for _, key := range slices.Sorted(maps.Keys(names)) {
			info := names[key]
			info.Memories = len(members[key])
			list.Projects = append(list.Projects, info)
		}
		return lists.FirstError(entitiesErr, err)
	})
	slices.SortStableFunc(list.Projects, func(a, b wire.ProjectInfo) int { return b.Memories - a.Memories })
	return list, err
}

// Project gathers the memories that are scoped to a project or about it.
func (s *Service) Project(ctx context.Context, caller wire.Caller, req wire.ProjectRequest) (wire.ProjectDetail, error) {
	detail, key := wire.ProjectDetail{Name: req.Project}, memory.NameKey(req.Project)
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		var about []memory.Memory
		entity, err := r.FindEntity(block.ID, req.Project)
		if entity != nil {
			about, err = r.NarrowEntity(entity)
		}
		detail.Block = block.Name
		return lists.FirstError(err, r.EachInForce(block.ID, func(m memory.Memory) error {
			scoped := key != "" && memory.NameKey(m.Scope.Project) == key
			if scoped || slices.ContainsFunc(about, func(a memory.Memory) bool { return a.ID == m.ID }) {
				detail.Memories = append(detail.Memories, r.Describe(m))
			}
			return nil
		}))
	})
	if err == nil && len(detail.Memories) == 0 {
		err = memory.Errorf(memory.NotFound, "No memory in %q is scoped to that project or about it.", detail.Block).
			WithHint("List the projects, or recall by words.")
	}
	slices.SortStableFunc(detail.Memories, func(a, b wire.MemoryInfo) int { return cmp.Compare(b.Importance, a.Importance) })
	detail.Memories = detail.Memories[:min(len(detail.Memories), maxProjectMemories)]
	return detail, err
}
