// Package graph follows and makes the links among memories and entities.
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

// A Service has the use cases.
type Service struct {
	*core.Store
}

// New returns the Service of an open vault.
func New(store *core.Store) *Service {
	return &Service{Store: store}
}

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
	if err == nil {
		return memoryNode(m), nil
	} else if memory.CodeOf(err) != memory.NotFound {
		return wire.Node{}, err
	}
	entity, err := r.FindEntity(block.ID, ref)
	if err != nil {
		return wire.Node{}, err
	} else if entity == nil {
		return wire.Node{}, memory.Errorf(memory.NotFound, "No memory has that id, and no entity of %q that name.", block.Name).
			WithHint("`cairn entities` lists a Block's entities.")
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
		if err != nil {
			return err
		}
		graph.Nodes = []wire.Node{start}
		return expand(r, &graph, req)
	})
	return graph, err
}

// expand adds to g what can be reached from its one node.
func expand(r *core.Reader, g *wire.Subgraph, req wire.GraphRequest) error {
	reached, followed := map[memory.ID]bool{g.Nodes[0].ID: true}, map[memory.Link]bool{}
	for i := 0; i < len(g.Nodes) && g.Nodes[i].Depth < req.Depth; i++ {
		from := g.Nodes[i]
		links, err := r.LinksOf(from.ID)
		if err != nil {
			return err
		}
		for _, link := range links {
			if req.Type != "" && link.Type != req.Type || followed[relationOf(link)] {
				continue
			}
			if other := link.OtherEnd(from.ID); !reached[other] {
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
			followed[relationOf(link)], g.Links = true, append(g.Links, link)
		}
	}
	return nil
}

// relationOf is the same for the links of all the memories that state one relation.
func relationOf(l memory.Link) memory.Link {
	return memory.Link{From: l.From, To: l.To, Type: l.Type, Label: l.Label}
}

func findEnds(w *core.Writer, req wire.LinkRequest) (from, to wire.Node, err error) {
	from, fromErr := findNode(w.Reader, req.Block, req.From)
	if fromErr == nil && req.Block == "" {
		req.Block = string(from.Block)
	}
	to, err = findNode(w.Reader, req.Block, req.To)
	if err := lists.FirstError(fromErr, err, wire.OneOf("type of link", req.Type, memory.LinkTypes...)); err != nil {
		return from, to, err
	}
	if from.Block != to.Block || from.ID == to.ID {
		return from, to, memory.Errorf(memory.Invalid, "A link joins two different things in one Block.").
			WithHint("Move one of them first.")
	}
	return from, to, w.MustAllow(from.Block, memory.Write)
}

// Link adds a link by hand. It changes neither end: to supersede a memory, replace it.
func (s *Service) Link(ctx context.Context, caller wire.Caller, req wire.LinkRequest) (link memory.Link, err error) {
	err = s.Write(ctx, caller, func(w *core.Writer) error {
		from, to, err := findEnds(w, req)
		if err != nil {
			return err
		}
		w.Undoable("Linked", from.ID, "to", to.ID)
		label := intake.For(w.BlockByID(from.Block)).Label(req.Label)
		link, err = w.AddLink(memory.Link{From: from.ID, To: to.ID, Type: req.Type, Label: label})
		return err
	})
	return link, err
}

// Unlink removes the links of a type between two things. A client removes only those that it made.
func (s *Service) Unlink(ctx context.Context, caller wire.Caller, req wire.LinkRequest) (wire.Nothing, error) {
	return wire.Nothing{}, s.Write(ctx, caller, func(w *core.Writer) error {
		from, to, err := findEnds(w, req)
		if err != nil {
			return err
		}
		w.Undoable("Unlinked", from.ID, "and", to.ID)
		links, err := w.Links(from.ID)
		links = slices.DeleteFunc(links, func(l memory.Link) bool {
			return l.Type != req.Type || l.OtherEnd(from.ID) != to.ID || !caller.IsOwner() && l.Actor != w.Actor
		})
		if err != nil || len(links) == 0 {
			return lists.FirstError(err, memory.Errorf(memory.NotFound, "There is no such link that you may remove.").
				WithHint("`cairn graph` shows the links of a memory or entity."))
		}
		return lists.Each(links, func(l memory.Link) error { return w.RemoveLink(l.ID) })
	})
}

// Entities lists what a Block's memories are about, the most mentioned first.
func (s *Service) Entities(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (wire.EntityList, error) {
	list := wire.EntityList{Entities: []wire.EntityInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		return r.EachEntity(block.ID, func(entity memory.Entity, about []memory.Memory) {
			list.Entities = append(list.Entities, wire.EntityInfo{
				ID: entity.ID, Name: entity.Name, Type: entity.Type, Aliases: lists.OrEmpty(entity.Aliases), Memories: len(about),
			})
		})
	})
	slices.SortStableFunc(list.Entities, func(a, b wire.EntityInfo) int { return b.Memories - a.Memories })
	return list, err
}
