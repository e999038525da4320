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
		isSimilarity := link.Type == memory.RelatedTo && link.Actor == memory.CuratorActor
		at := slices.IndexFunc(near, func(n neighbour) bool { return n.memory.ID == link.To || n.memory.ID == link.From })
		if at >= 0 {
			near = slices.Delete(near, at, at+1)
		} else if err == nil && link.From == m.ID && isSimilarity {
			err = w.RemoveLink(link.ID)
		}
	}
	if err != nil {
		return err
	}
	return lists.Each(near, func(n neighbour) error {
		now, err := w.CurrentMemory(n.memory.ID)
		if err == nil && now != nil && now.BlockID == m.BlockID {
			_, err = w.AddLink(memory.Link{From: m.ID, To: now.ID, Type: memory.RelatedTo, Weight: math.Round(100*n.similarity()) / 100})
		}
		return err
	})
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
		if err != nil {
			return err
		}
		if _, err := w.AddLink(memory.Link{From: m.ID, To: id, Type: memory.About}); err != nil {
			return err
		}
		if err := drawn(memory.EntityKind, id); err != nil {
			return err
		}
		ids[memory.NameKey(named.Name)] = id
	}
	return lists.Each(graph.Relations, func(relation curate.Relation) error {
		from, to := ids[memory.NameKey(relation.From)], ids[memory.NameKey(relation.To)]
		if from == "" || to == "" || from == to {
			return nil
		}
		// A link of its own for each memory that says so, which goes when that memory does.
		l := memory.Link{ID: memory.NewID(), From: from, To: to, Actor: w.Actor, CreatedAt: w.Now()}
		l.Type, l.Label = relationType(relation.Label), in.Label(relation.Label)
		if err := w.PutLink(l); err != nil {
			return err
		}
		return drawn(memory.LinkKind, l.ID)
	})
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
	names, label := append([]string{named.Name}, named.Aliases...), intake.SecretsOnly().Label
	entity := memory.Entity{ID: memory.NewID(), BlockID: block, Name: named.Name, Type: label(named.Type), CreatedAt: w.Now()}
	changed := true
	for _, name := range names {
		if found, err := w.FindEntities(block, name); err != nil {
			return "", err
		} else if len(found) > 0 {
			entity, changed = found[0], false
			break
		}
	}
	for _, name := range names {
		has := func(known string) bool { return memory.NameKey(known) == memory.NameKey(name) }
		if !has(entity.Name) && !slices.ContainsFunc(entity.Aliases, has) && len(entity.Aliases) < maxAliases && label(name) == name {
			entity.Aliases, changed = append(entity.Aliases, name), true
		}
	}
	if !changed {
		return entity.ID, nil
	}
	return entity.ID, w.PutEntity(entity)
}
