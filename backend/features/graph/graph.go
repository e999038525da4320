package graph

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	maxDepth = 6
	maxNodes = 2000
)

// findNode finds a memory by id, or else an entity of the Block by id or name.
func findNode(r *core.Reader, blockName, ref string) (wire.Node, error) {
	block, err := r.Block(blockName, memory.Read)
	if err != nil {
		return wire.Node{}, err
	}
	m, err := r.FindMemory(ref, memory.Read)
	if memory.CodeOf(err) != memory.NotFound {
		if err != nil {
			return wire.Node{}, err
		}
		return memoryNode(m), nil
	}
	entity, err := r.FindEntity(block.ID, ref)
	if err != nil || entity == nil {
		return wire.Node{}, lists.FirstError(err, memory.Errorf(memory.NotFound, "No memory has that id, and no entity of %q that name.", block.Name).
			WithHint("`cairn entities` lists a Block's entities."))
	}
	return entityNode(entity), nil
}

func memoryNode(m *memory.Memory) wire.Node {
	return wire.Node{ID: m.ID, Kind: memory.MemoryKind, Text: memory.ShownText(m), Type: string(m.Type), State: m.State, Block: m.BlockID}
}

func entityNode(e *memory.Entity) wire.Node {
	return wire.Node{ID: e.ID, Kind: memory.EntityKind, Text: e.Name, Type: e.Type, Block: e.BlockID}
}

// nodeIn returns nil for what is not in the Block, is forgotten or archived, or is kept from the caller.
func nodeIn(r *core.Reader, block, id memory.ID) (*wire.Node, error) {
	m, err := r.VisibleMemory(id)
	if err != nil {
		return nil, err
	}
	if m != nil && m.BlockID == block && (m.State == memory.Current || m.State == memory.Superseded) {
		return new(memoryNode(m)), nil
	}
	entity, err := r.FindEntity(block, string(id))
	if entity == nil {
		return nil, err
	}
	return new(entityNode(entity)), err
}

// Graph follows links in both directions, breadth first, within one Block.
func (s *Service) Graph(ctx context.Context, caller wire.Caller, req wire.GraphRequest) (wire.Subgraph, error) {
	graph := wire.Subgraph{Links: []memory.Link{}}
	req.Depth = cmp.Or(req.Depth, 1)
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		start, err := findNode(r, req.Block, req.From)
		if err = lists.FirstError(err, wire.InRange("depth", req.Depth, 1, maxDepth)); err == nil && req.Type != "" {
			err = wire.OneOf("type of link", req.Type, memory.LinkTypes...)
		}
		graph.Nodes = []wire.Node{start}
		reached, followed := map[memory.ID]bool{start.ID: true}, map[memory.Link]bool{}
		for i := 0; i < len(graph.Nodes) && graph.Nodes[i].Depth < req.Depth && err == nil; i++ {
			err = expand(&graph, r, graph.Nodes[i], req.Type, reached, followed)
		}
		return err
	})
	return graph, err
}

func expand(g *wire.Subgraph, r *core.Reader, from wire.Node, only memory.LinkType, reached map[memory.ID]bool, followed map[memory.Link]bool) error {
	links, err := r.LinksOf(from.ID)
	for _, link := range links {
		// Several memories may state one relation.
		key, other := memory.Link{From: link.From, To: link.To, Type: link.Type, Label: link.Label}, link.OtherEnd(from.ID)
		if only != "" && link.Type != only || followed[key] {
			continue
		}
		if !reached[other] {
			node, err := nodeIn(r, from.Block, other)
			if err != nil {
				return err
			}
			if g.Cut = g.Cut || node != nil && len(g.Nodes) == maxNodes; node == nil || g.Cut {
				continue
			}
			node.Depth, reached[other] = from.Depth+1, true
			g.Nodes = append(g.Nodes, *node)
		}
		followed[key], g.Links = true, append(g.Links, link)
	}
	return err
}

func ends(w *core.Writer, req wire.LinkRequest) (from, to wire.Node, err error) {
	from, fromErr := findNode(w.Reader, req.Block, req.From)
	if fromErr == nil && req.Block == "" {
		req.Block = string(from.Block)
	}
	to, err = findNode(w.Reader, req.Block, req.To)
	if err = lists.FirstError(fromErr, err, wire.OneOf("type of link", req.Type, memory.LinkTypes...)); err == nil && (from.Block != to.Block || from.ID == to.ID) {
		err = memory.Errorf(memory.Invalid, "A link joins two different things in one Block.").WithHint("Move one of them first.")
	}
	if err == nil {
		err = w.MustAllow(from.Block, memory.Write)
	}
	return from, to, err
}

// Link adds a link by hand. It changes neither end: to supersede a memory, replace it.
func (s *Service) Link(ctx context.Context, caller wire.Caller, req wire.LinkRequest) (link memory.Link, err error) {
	err = s.Write(ctx, caller, func(w *core.Writer) error {
		from, to, err := ends(w, req)
		if err == nil {
			w.Undoable("Linked", from.ID, "to", to.ID)
			link, err = w.AddLink(memory.Link{From: from.ID, To: to.ID, Type: req.Type, Label: intake.For(w.BlockByID(from.Block)).Label(req.Label)})
		}
		return err
	})
	return link, err
}

// Unlink removes the links of a type between two things. A client removes only those that it made.
func (s *Service) Unlink(ctx context.Context, caller wire.Caller, req wire.LinkRequest) (wire.Nothing, error) {
	return wire.Nothing{}, s.Write(ctx, caller, func(w *core.Writer) error {
		from, to, err := ends(w, req)
		if err != nil {
			return err
		}
		w.Undoable("Unlinked", from.ID, "and", to.ID)
		links, err := w.Links(from.ID)
		links = slices.DeleteFunc(links, func(l memory.Link) bool {
			return l.Type != req.Type || l.OtherEnd(from.ID) != to.ID || !caller.IsOwner() && l.Actor != w.Actor
		})
		if err == nil && len(links) == 0 {
			return memory.Errorf(memory.NotFound, "There is no such link that you may remove.").WithHint("`cairn graph` shows the links of a memory or entity.")
		}
		for i := 0; i < len(links) && err == nil; i++ {
			err = w.RemoveLink(links[i].ID)
		}
		return err
	})
}
