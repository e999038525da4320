package recall

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// A walk goes on with this chance at each step. Four steps lead from an entity, past a second one, to what is known of that.
	walkOnward = 0.6
	walkSteps  = 4
	// A walk follows at most the newest maxFanOut links of a node, from its maxWalkers heaviest nodes.
	maxFanOut    = 64
	maxWalkers   = 32
	maxNameWords = 4
)

// Links holds a vault's entities and links in RAM. No link joins two Blocks. It is safe for concurrent use.
type Links struct {
	mu       sync.RWMutex
	ends     map[memory.ID][]memory.ID
	entities map[memory.ID][]entityName
	named    map[entityName]memory.ID
}

// An entityName is the stems of a name's telling words.
type entityName struct {
	block memory.ID
	stems string
}

// NewLinks returns an empty graph.
func NewLinks() *Links {
	return &Links{ends: map[memory.ID][]memory.ID{}, entities: map[memory.ID][]entityName{}, named: map[entityName]memory.ID{}}
}

// Join adds a link.
func (l *Links) Join(from, to memory.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ends[from], l.ends[to] = append(l.ends[from], to), append(l.ends[to], from)
}

// Part removes one link between two nodes.
func (l *Links) Part(from, to memory.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, pair := range [][2]memory.ID{{from, to}, {to, from}} {
		ends := l.ends[pair[0]]
		if at := slices.Index(ends, pair[1]); at >= 0 {
			ends = slices.Delete(ends, at, at+1)
		}
		if l.ends[pair[0]] = ends; len(ends) == 0 {
			delete(l.ends, pair[0])
		}
	}
}

// PutEntity adds an entity, or its new aliases.
func (l *Links) PutEntity(e memory.Entity) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var names []entityName
	for _, name := range append([]string{e.Name}, e.Aliases...) {
		key := entityName{e.BlockID, stemsOf(index.Terms(name))}
		if names = append(names, key); l.named[key] == "" {
			l.named[key] = e.ID
		}
	}
	l.entities[e.ID] = names
}

// RemoveEntity drops an entity and its names.
func (l *Links) RemoveEntity(id memory.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range l.entities[id] {
		if l.named[name] == id {
			delete(l.named, name)
		}
	}
	delete(l.entities, id)
}

func stemsOf(terms []index.Term) string {
	stems := make([]string, len(terms))
	for i, term := range terms {
		stems[i] = term.Stem
	}
	return strings.Join(stems, " ")
}

// Named returns the Block's entities whose names or aliases are among the terms.
func (l *Links) Named(block memory.ID, terms []index.Term) (entities []memory.ID) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for from := 0; from < len(terms) && len(l.named) > 0; from++ {
		for to := min(from+maxNameWords, len(terms)); to > from; to-- {
			if id, ok := l.named[entityName{block, stemsOf(terms[from:to])}]; ok {
				entities, from = append(entities, id), to-1
				break
			}
		}
	}
	return entities
}

func (l *Links) joins(id memory.ID, others []memory.ID) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.ContainsFunc(l.ends[id], func(end memory.ID) bool { return slices.Contains(others, end) })
}

type step struct {
	id   memory.ID
	mass float32
}

// walk returns the memories that it reaches from the seeds, the likeliest first, each with the chance of being there.
// It passes through no memory that is not open.
func (l *Links) walk(block memory.ID, seeds map[memory.ID]float32, open func(memory.ID) bool) []step {
	l.mu.RLock()
	defer l.mu.RUnlock()
	isEntity := func(id memory.ID) bool { return len(l.entities[id]) > 0 && l.entities[id][0].block == block }
	visits, walkers := map[memory.ID]float32{}, seeds
	var onward []memory.ID
	for i := 0; i < walkSteps && len(walkers) > 0; i++ {
		next := map[memory.ID]float32{}
		for _, at := range heaviest(walkers, maxWalkers) {
			ends := l.ends[at.id]
			onward = append(onward[:0], ends[max(0, len(ends)-maxFanOut):]...)
			onward = slices.DeleteFunc(onward, func(id memory.ID) bool { return !isEntity(id) && !open(id) })
			for _, id := range onward {
				share := walkOnward * at.mass / float32(len(onward))
				if next[id] += share; !isEntity(id) {
					visits[id] += share
				}
			}
		}
		walkers = next
	}
	return heaviest(visits, maxFanOut)
}

func heaviest(masses map[memory.ID]float32, n int) []step {
	steps := make([]step, 0, len(masses))
	for id, mass := range masses {
		steps = append(steps, step{id, mass})
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Or(cmp.Compare(b.mass, a.mass), cmp.Compare(b.id, a.id)) })
	return steps[:min(len(steps), n)]
}
