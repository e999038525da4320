package curation

import (
	"cmp"
	"math"
	"slices"

	"cairn/backend/core"
	"cairn/backend/curate"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
)

const (
	maxAutomaticLinks = 5
	maxAliases        = 16
	topK              = 3
	linkThreshold     = 0.7
	// leastLinked keeps the relative ways from linking the best of a bad lot.
	leastLinked   = 0.45
	adaptiveShare = 0.9
	linkZScore    = 1.5
)

// linked returns how many of the similarities, which come highest first, are close enough for a link.
func linked(way string, similarities []float64) int {
	if len(similarities) == 0 {
		return 0
	}
	floor, most := math.Inf(1), maxAutomaticLinks
	switch way {
	case settings.LinkByThreshold:
		floor = linkThreshold
	case settings.LinkByTopK:
		floor, most = leastLinked, topK
	case settings.LinkAdaptively:
		floor = max(leastLinked, adaptiveShare*similarities[0])
	case settings.LinkByZScore:
		var sum, squares float64
		for _, similarity := range similarities {
			sum, squares = sum+similarity, squares+similarity*similarity
		}
		mean := sum / float64(len(similarities))
		floor = max(leastLinked, mean+linkZScore*math.Sqrt(max(squares/float64(len(similarities))-mean*mean, 0)))
	}
	count := 0
	for count < min(most, len(similarities)) && similarities[count] >= floor {
		count++
	}
	return count
}

func (n neighbour) similarity() float64 {
	if n.Embedded {
		return float64(n.Meaning)
	}
	return float64(min(n.Words, 1))
}

// linkSimilar replaces the links that the curator has made from m to similar memories.
func linkSimilar(w *core.Writer, m *memory.Memory, near []neighbour) error {
	near = slices.SortedFunc(slices.Values(near), func(a, b neighbour) int { return cmp.Compare(b.similarity(), a.similarity()) })
	similarities := make([]float64, len(near))
	for i, n := range near {
		similarities[i] = n.similarity()
	}
	near = near[:linked(w.Value(settings.AutoLink), similarities)]
	links, err := w.Links(m.ID)
	for _, link := range links {
		at := slices.IndexFunc(near, func(n neighbour) bool { return n.memory.ID == link.To || n.memory.ID == link.From })
		if at >= 0 {
			near = slices.Delete(near, at, at+1)
		} else if link.From == m.ID && link.Type == memory.RelatedTo && link.Actor == memory.CuratorActor {
			err = lists.FirstError(err, w.RemoveLink(link.ID))
		}
	}
	for _, n := range near {
		now, findErr := w.CurrentMemory(n.memory.ID)
		if err = lists.FirstError(err, findErr); err == nil && now != nil && now.BlockID == m.BlockID {
			_, err = w.AddLink(memory.Link{From: m.ID, To: now.ID, Type: memory.RelatedTo, Weight: math.Round(100*n.similarity()) / 100})
		}
	}
	return err
}

// connect ties a memory to the entities that it is about, and those to one another. It does so once for each wording.
func connect(w *core.Writer, m *memory.Memory, graph curate.Graph) error {
	derived, err := w.Derived(m.ID)
	if err != nil || slices.ContainsFunc(derived, func(d memory.Derivation) bool { return d.DerivedKind == memory.EntityKind }) {
		return err
	}
	drawn := func(kind memory.Kind, id memory.ID) error {
		return w.Tie(memory.Derivation{DerivedKind: kind, DerivedID: id, SourceKind: memory.MemoryKind, SourceID: m.ID}, m)
	}
	in, ids := intake.For(w.BlockByID(m.BlockID)), map[string]memory.ID{}
	for _, named := range graph.Entities {
		if in.Label(named.Name) != named.Name || named.Name == "" {
			continue
		}
		if m.IsRestricted() {
			named.Aliases = nil
		}
		id, err := entityFor(w, m.BlockID, named)
		if err == nil {
			_, err = w.AddLink(memory.Link{From: m.ID, To: id, Type: memory.About})
		}
		if err := lists.FirstError(err, drawn(memory.EntityKind, id)); err != nil {
			return err
		}
		ids[memory.NameKey(named.Name)] = id
	}
	for _, relation := range graph.Relations {
		from, to := ids[memory.NameKey(relation.From)], ids[memory.NameKey(relation.To)]
		if from == "" || to == "" || from == to {
			continue
		}
		// A link of its own for each memory that says so, which goes when that memory does.
		l := memory.Link{ID: memory.NewID(), From: from, To: to, Type: relationType(relation.Label), Label: in.Label(relation.Label), Actor: w.Actor, CreatedAt: w.Now()}
		if err := lists.FirstError(w.PutLink(l), drawn(memory.LinkKind, l.ID)); err != nil {
			return err
		}
	}
	return nil
}

func relationType(label string) memory.LinkType {
	switch memory.NameKey(label) {
	case "part of", "is part of", "belongs to":
		return memory.PartOf
	case "caused by", "is caused by", "was caused by":
		return memory.CausedBy
	case "supports":
		return memory.Supports
	case "replaces", "supersedes":
		return memory.Supersedes
	case "derived from", "is based on", "based on":
		return memory.DerivedFrom
	default:
		return memory.RelatedTo
	}
}

// entityFor returns the Block's entity that goes by any of these names, which learns the others, or makes one.
func entityFor(w *core.Writer, block memory.ID, named curate.Entity) (memory.ID, error) {
	names := append([]string{named.Name}, named.Aliases...)
	var found []memory.Entity
	var err error
	for i := 0; i < len(names) && len(found) == 0 && err == nil; i++ {
		found, err = w.FindEntities(block, names[i])
	}
	entity := memory.Entity{ID: memory.NewID(), BlockID: block, Name: named.Name, Type: intake.SecretsOnly().Label(named.Type), CreatedAt: w.Now()}
	changed := len(found) == 0
	if !changed {
		entity = found[0]
	}
	for _, name := range names {
		has := func(known string) bool { return memory.NameKey(known) == memory.NameKey(name) }
		if !has(entity.Name) && !slices.ContainsFunc(entity.Aliases, has) && len(entity.Aliases) < maxAliases && intake.SecretsOnly().Label(name) == name {
			entity.Aliases, changed = append(entity.Aliases, name), true
		}
	}
	if err != nil || !changed {
		return entity.ID, err
	}
	return entity.ID, w.PutEntity(entity)
}
