package service

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/memory"
)

// An EntityInfo is an entity, with how many memories are about it.
type EntityInfo struct {
	ID       memory.ID `json:"id"`
	Name     string    `json:"name"`
	Type     string    `json:"type"`
	Aliases  []string  `json:"aliases"`
	Memories int       `json:"memories"`
}

// EntityList is the result of Entities.
type EntityList struct {
	Entities []EntityInfo `json:"entities"`
}

// Entities lists what a Block's memories are about, the most mentioned first.
func (s *Service) Entities(ctx context.Context, caller Caller, req BlockRequest) (EntityList, error) {
	list := EntityList{Entities: []EntityInfo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		return v.eachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
			list.Entities = append(list.Entities, EntityInfo{entity.ID, entity.Name, entity.Type, orEmpty(entity.Aliases), len(about)})
		})
	})
	slices.SortStableFunc(list.Entities, func(a, b EntityInfo) int { return b.Memories - a.Memories })
	return list, err
}

func (v *reader) eachEntity(block memory.ID, visit func(memory.Entity, []memory.Memory)) error {
	entities, err := v.all.Entities(block)
	for i := 0; i < len(entities) && err == nil; i++ {
		var about []memory.Memory
		if about, err = v.narrowEntity(&entities[i]); len(about) > 0 {
			visit(entities[i], about)
		}
	}
	return err
}

// narrowEntity returns the memories about an entity that the caller may read, and drops the names that none
// of them uses. Without any, a client must not learn of the entity.
func (v *reader) narrowEntity(entity *memory.Entity) ([]memory.Memory, error) {
	all, err := v.all.MemoriesAbout(entity.ID)
	about := slices.DeleteFunc(all, func(m memory.Memory) bool { return !v.sees(&m) })
	unused := func(name string) bool {
		return !slices.ContainsFunc(about, func(m memory.Memory) bool { return strings.Contains(memory.NameKey(m.Text), memory.NameKey(name)) })
	}
	entity.Aliases = slices.DeleteFunc(entity.Aliases, unused)
	if !v.caller.IsOwner() && unused(entity.Name) {
		if len(entity.Aliases) == 0 {
			return nil, err
		}
		entity.Name, entity.Aliases = entity.Aliases[0], entity.Aliases[1:]
	}
	return about, err
}

// findEntity returns nil unless ref is the id of an entity that the caller may know of, or a name that it may know it by.
func (v *reader) findEntity(block memory.ID, ref string) (*memory.Entity, error) {
	found, err := v.all.FindEntities(block, ref)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	entity := &found[0]
	if v.caller.IsOwner() {
		return entity, nil
	}
	about, err := v.narrowEntity(entity)
	known := append([]string{string(entity.ID), entity.Name}, entity.Aliases...)
	if len(about) == 0 || !slices.ContainsFunc(known, func(name string) bool { return memory.NameKey(name) == memory.NameKey(ref) }) {
		return nil, err
	}
	return entity, err
}
