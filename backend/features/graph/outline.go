package graph

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// What one picture can show.
const (
	outlineEntities = 60
	outlineMemories = 160
	// recentInOutline of those are the Block's newest, whatever they are about.
	recentInOutline = 60
	linksOfEach     = 40
	outlineTextLen  = 400
	entityMatches   = 20
)

// Outline returns a picture's worth of entities, memories and links, however large the Block is.
func (s *Service) Outline(ctx context.Context, caller wire.Caller, req wire.OutlineRequest) (outline wire.Outline, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		o := &outliner{
			r: r, block: block.ID, drawn: map[memory.ID]bool{},
			room: map[memory.Kind]int{memory.EntityKind: outlineEntities, memory.MemoryKind: outlineMemories},
		}
		if req.Around == "" {
			o.survey()
		} else if o.surround(memory.ID(req.Around)); o.err == nil && len(o.nodes) == 0 {
			return memory.Errorf(memory.NotFound, "That is no longer in the graph of %q.", block.Name).
				WithHint("Go back to the whole Block.")
		}
		outline = o.finish(memory.ID(req.Around))
		outline.Entities, err = r.CountEntities(block.ID)
		return lists.FirstError(o.err, err)
	})
	return outline, err
}

// An outliner gathers nodes while it has room for their kind. It keeps its first error.
type outliner struct {
	r     *core.FullReader
	block memory.ID
	room  map[memory.Kind]int
	nodes []wire.Node
	// drawn is false for what was looked at and left out.
	drawn map[memory.ID]bool
	met   []memory.Link
	err   error
}

func (o *outliner) add(node wire.Node) {
	if !o.drawn[node.ID] && o.room[node.Kind] > 0 {
		o.nodes, o.drawn[node.ID] = append(o.nodes, node), true
		o.room[node.Kind]--
	}
}

func (o *outliner) reach(id memory.ID) {
	if _, seen := o.drawn[id]; seen || o.room[memory.EntityKind]+o.room[memory.MemoryKind] == 0 {
		return
	}
	o.drawn[id] = false
	node, err := nodeIn(o.r.Reader, o.block, id)
	if o.err = lists.FirstError(o.err, err); node != nil {
		o.add(*node)
	}
}

// spread meets a node's links, of which up to incoming lead to it, and reaches the far ends of those that it should follow.
func (o *outliner) spread(node wire.Node, incoming int, follow func(memory.Link) bool) {
	links, err := o.r.LatestLinks(node.ID, max(incoming, linksOfEach), incoming)
	o.met, o.err = append(o.met, links...), lists.FirstError(o.err, err)
	for _, link := range links {
		if follow(link) {
			o.reach(link.OtherEnd(node.ID))
		}
	}
}

func (o *outliner) survey() {
	entities, err := o.r.BusiestEntities(o.block, "", outlineEntities)
	for i := range entities {
		o.add(entityNode(&entities[i]))
	}
	recent := 0
	o.err = lists.FirstError(err, o.r.EachMemory(schema.MemoryFilter{Block: o.block, State: memory.Current}, func(m memory.Memory) error {
		if o.add(memoryNode(&m)); recent == recentInOutline {
			return schema.ErrStop
		}
		recent++
		return nil
	}))
	// Each entity gets its share of the room that is left, and what it does not use goes to the next.
	for i := range entities {
		o.spread(o.nodes[i], max(1, o.room[memory.MemoryKind]/(len(entities)-i)), func(memory.Link) bool { return true })
	}
	for i := len(entities); i < len(o.nodes); i++ {
		o.spread(o.nodes[i], linksOfEach, func(l memory.Link) bool { return !isSimilarity(l) })
	}
}

func (o *outliner) surround(centre memory.ID) {
	if o.reach(centre); len(o.nodes) == 0 {
		return
	}
	o.spread(o.nodes[0], outlineMemories, func(memory.Link) bool { return true })
	neighbours := len(o.nodes)
	for i := 1; i < len(o.nodes); i++ {
		// A neighbour that is a memory brings what else it is about.
		o.spread(o.nodes[i], 0, func(l memory.Link) bool { return i < neighbours && l.Type == memory.About })
	}
}

func isSimilarity(l memory.Link) bool {
	return l.Type == memory.RelatedTo && l.Actor == memory.CuratorActor && l.Label == ""
}

// finish keeps each link between drawn nodes once, and leaves out the memories that have none.
// In a picture of the whole Block, being like another memory is not enough.
func (o *outliner) finish(centre memory.ID) wire.Outline {
	outline := wire.Outline{Nodes: []wire.OutlineNode{}, Links: []memory.Link{}}
	kept, linked := map[memory.Link]bool{}, map[memory.ID]bool{centre: true}
	for _, link := range o.met {
		if key := relationOf(link); o.drawn[link.From] && o.drawn[link.To] && !kept[key] {
			outline.Links, kept[key] = append(outline.Links, link), true
			if centre != "" || !isSimilarity(link) {
				linked[link.From], linked[link.To] = true, true
			}
		}
	}
	outline.Links = slices.DeleteFunc(outline.Links, func(l memory.Link) bool { return !linked[l.From] || !linked[l.To] })
	nodes := slices.DeleteFunc(o.nodes, func(n wire.Node) bool { return n.Kind == memory.MemoryKind && !linked[n.ID] })
	counted, err := withDegrees(o.r, nodes)
	outline.Nodes, o.err = counted, lists.FirstError(o.err, err)
	return outline
}

func withDegrees(r *core.FullReader, nodes []wire.Node) ([]wire.OutlineNode, error) {
	counted := []wire.OutlineNode{}
	for _, node := range nodes {
		degree, err := r.Degree(node.ID)
		if err != nil {
			return nil, err
		}
		if len(node.Text) > outlineTextLen {
			node.Text = memory.Head(node.Text, outlineTextLen) + "…"
		}
		counted = append(counted, wire.OutlineNode{Node: node, Links: degree})
	}
	return counted, nil
}

// MatchEntities returns the busiest few, from the whole Block.
func (s *Service) MatchEntities(ctx context.Context, caller wire.Caller, req wire.MatchRequest) (matches wire.Matches, err error) {
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		found, findErr := r.BusiestEntities(block.ID, req.Name, entityMatches)
		nodes := make([]wire.Node, len(found))
		for i := range found {
			nodes[i] = entityNode(&found[i])
		}
		matches.Entities, err = withDegrees(r, nodes)
		return lists.FirstError(findErr, err)
	})
	return matches, err
}
