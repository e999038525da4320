package service

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const (
	projectEntity      = "project"
	maxProjectMemories = 40
)

// A ProjectInfo is a project of a Block: a scope that its memories have, or an entity of that type.
type ProjectInfo struct {
	Name     string `json:"name"`
	Memories int    `json:"memories"`

	// entity is the one that it is named after, if any.
	entity memory.ID
}

// ProjectList is the result of Projects.
type ProjectList struct {
	Projects []ProjectInfo `json:"projects"`
}

// Projects lists a Block's projects, those with most memories first.
func (s *Service) Projects(ctx context.Context, caller Caller, req BlockRequest) (ProjectList, error) {
	list := ProjectList{Projects: []ProjectInfo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		names, members := map[string]ProjectInfo{}, map[string]map[memory.ID]bool{}
		count := func(named ProjectInfo, memories ...memory.Memory) {
			key := memory.NameKey(named.Name)
			if members[key] == nil {
				names[key], members[key] = named, map[memory.ID]bool{}
			}
			for _, m := range memories {
				members[key][m.ID] = true
			}
		}
		err = firstError(v.eachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
			if entity.Type == projectEntity {
				count(ProjectInfo{Name: entity.Name, entity: entity.ID}, about...)
			}
		}), v.eachInForce(block.ID, func(m memory.Memory) error {
			if m.Scope.Project != "" {
				count(ProjectInfo{Name: m.Scope.Project}, m)
			}
			return nil
		}))
		for _, key := range slices.Sorted(maps.Keys(names)) {
			list.Projects = append(list.Projects, ProjectInfo{names[key].Name, len(members[key]), names[key].entity})
		}
		return err
	})
	slices.SortStableFunc(list.Projects, func(a, b ProjectInfo) int { return b.Memories - a.Memories })
	return list, err
}

// eachInForce visits the memories of a Block that hold now and that the caller may read, newest first.
func (v *reader) eachInForce(block memory.ID, visit func(memory.Memory) error) error {
	return v.eachVisible(schema.MemoryFilter{Block: block, State: memory.Current}, func(m memory.Memory) error {
		if !m.InForce(v.clock()) {
			return nil
		}
		return visit(m)
	})
}

// A ProjectRequest names a project of a Block.
type ProjectRequest struct {
	Project string `query:"project"`
	Block   string `query:"block"`
}

// A ProjectDetail has a project's most important memories.
type ProjectDetail struct {
	Name     string       `json:"name"`
	Block    string       `json:"block"`
	Memories []MemoryInfo `json:"memories"`
}

// Project gathers the memories that are scoped to a project or about it.
func (s *Service) Project(ctx context.Context, caller Caller, req ProjectRequest) (ProjectDetail, error) {
	detail, key := ProjectDetail{Name: req.Project}, memory.NameKey(req.Project)
	err := s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		var about []memory.Memory
		entity, err := v.findEntity(block.ID, req.Project)
		if entity != nil {
			about, err = v.narrowEntity(entity)
		}
		detail.Block = block.Name
		return firstError(err, v.eachInForce(block.ID, func(m memory.Memory) error {
			if key != "" && memory.NameKey(m.Scope.Project) == key || slices.ContainsFunc(about, func(a memory.Memory) bool { return a.ID == m.ID }) {
				detail.Memories = append(detail.Memories, v.describe(m))
			}
			return nil
		}))
	})
	if err == nil && len(detail.Memories) == 0 {
		err = memory.Errorf(memory.NotFound, "No memory in %q is scoped to that project or about it.", detail.Block).WithHint("List the projects, or recall by words.")
	}
	slices.SortStableFunc(detail.Memories, func(a, b MemoryInfo) int { return cmp.Compare(b.Importance, a.Importance) })
	detail.Memories = detail.Memories[:min(len(detail.Memories), maxProjectMemories)]
	return detail, err
}
