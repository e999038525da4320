package service

import (
	"cmp"
	"context"
	"slices"

	"cairn/backend/memory"
)

const (
	maxDepth = 6
	maxNodes = 2000
)

// A Node is a memory or an entity in the graph.
type Node struct {
	ID   memory.ID   `json:"id"`
	Kind memory.Kind `json:"kind" enum:"memory,entity"`
	// Text is a memory's text or an entity's name.
	Text  string       `json:"text"`
	Type  string       `json:"type"`
	State memory.State `json:"state,omitempty"`
	// Depth is how many links it is from where a traversal began.
	Depth int `json:"depth"`

	block memory.ID
}

// findNode finds a memory by id, or else an entity of the Block by id or name.
func (v *reader) findNode(blockName, ref string) (Node, error) {
	block, err := v.block(blockName, memory.Read)
	if err != nil {
		return Node{}, err
	}
	m, err := v.findMemory(ref, memory.Read)
	if memory.CodeOf(err) != memory.NotFound {
		if err != nil {
			return Node{}, err
		}
		return memoryNode(m), nil
	}
	entity, err := v.findEntity(block.ID, ref)
	if err != nil || entity == nil {
		return Node{}, firstError(err, memory.Errorf(memory.NotFound, "No memory has that id, and no entity of %q that name.", block.Name).
			WithHint("`cairn entities` lists a Block's entities."))
	}
	return entityNode(entity), nil
}

func memoryNode(m *memory.Memory) Node {
	return Node{ID: m.ID, Kind: memory.MemoryKind, Text: shownText(m), Type: string(m.Type), State: m.State, block: m.BlockID}
}

func entityNode(e *memory.Entity) Node {
	return Node{ID: e.ID, Kind: memory.EntityKind, Text: e.Name, Type: e.Type, block: e.BlockID}
}

// nodeIn returns nil for what is not in the Block, is forgotten or archived, or is kept from the caller.
func (v *reader) nodeIn(block, id memory.ID) (*Node, error) {
	m, err := v.visibleMemory(id)
	if err != nil {
		return nil, err
	}
	if m != nil && m.BlockID == block && (m.State == memory.Current || m.State == memory.Superseded) {
		return new(memoryNode(m)), nil
	}
	entity, err := v.findEntity(block, string(id))
	if entity == nil {
		return nil, err
	}
	return new(entityNode(entity)), err
}

// linksOf leaves out a relation that only memories kept from the caller state.
func (v *reader) linksOf(id memory.ID) ([]memory.Link, error) {
	links, err := v.all.Links(id)
	if v.caller.IsOwner() {
		return links, err
	}
	return slices.DeleteFunc(links, func(link memory.Link) bool {
		sources, sourcesErr := v.all.Sources(link.ID)
		err = firstError(err, sourcesErr)
		return len(sources) > 0 && !slices.ContainsFunc(sources, func(source memory.Derivation) bool {
			found, findErr := v.all.FindMemories(string(source.SourceID))
			err = firstError(err, findErr)
			return len(found) > 0 && v.sees(&found[0])
		})
	}), err
}

// A GraphRequest asks for what is linked to a memory or an entity.
type GraphRequest struct {
	From  string `query:"from"`
	Block string `query:"block"`
	// Depth is how many links to follow. It defaults to 1, the neighbours.
	Depth int             `query:"depth"`
	Type  memory.LinkType `query:"type"`
}

// A Subgraph has its nodes in the order that they were reached, the first being where it began.
type Subgraph struct {
	Nodes []Node        `json:"nodes"`
	Links []memory.Link `json:"links"`
	// Cut says that there were more nodes than one answer holds.
	Cut bool `json:"cut"`
}

// Graph follows links in both directions, breadth first, within one Block.
func (s *Service) Graph(ctx context.Context, caller Caller, req GraphRequest) (Subgraph, error) {
	graph := Subgraph{Links: []memory.Link{}}
	req.Depth = cmp.Or(req.Depth, 1)
	err := s.look(ctx, caller, func(v *reader) error {
		start, err := v.findNode(req.Block, req.From)
		if err = firstError(err, inRange("depth", req.Depth, 1, maxDepth)); err == nil && req.Type != "" {
			err = oneOf("type of link", req.Type, memory.LinkTypes...)
		}
		graph.Nodes = []Node{start}
		reached, followed := map[memory.ID]bool{start.ID: true}, map[memory.Link]bool{}
		for i := 0; i < len(graph.Nodes) && graph.Nodes[i].Depth < req.Depth && err == nil; i++ {
			err = graph.expand(v, graph.Nodes[i], req.Type, reached, followed)
		}
		return err
	})
	return graph, err
}

func (g *Subgraph) expand(v *reader, from Node, only memory.LinkType, reached map[memory.ID]bool, followed map[memory.Link]bool) error {
	links, err := v.linksOf(from.ID)
	for _, link := range links {
		// Several memories may state one relation.
		key, other := memory.Link{From: link.From, To: link.To, Type: link.Type, Label: link.Label}, link.OtherEnd(from.ID)
		if only != "" && link.Type != only || followed[key] {
			continue
		}
		if !reached[other] {
			node, err := v.nodeIn(from.block, other)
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

// A LinkRequest names a link between two memories or entities of one Block. Block says where to look for names.
type LinkRequest struct {
	From  string          `json:"from" query:"from"`
	To    string          `json:"to" query:"to"`
	Type  memory.LinkType `json:"type" query:"type"`
	Label string          `json:"label,omitempty"`
	Block string          `json:"block,omitempty" query:"block"`
}

func (e *edit) ends(req LinkRequest) (from, to Node, err error) {
	from, fromErr := e.findNode(req.Block, req.From)
	if fromErr == nil && req.Block == "" {
		req.Block = string(from.block)
	}
	to, err = e.findNode(req.Block, req.To)
	if err = firstError(fromErr, err, oneOf("type of link", req.Type, memory.LinkTypes...)); err == nil && (from.block != to.block || from.ID == to.ID) {
		err = memory.Errorf(memory.Invalid, "A link joins two different things in one Block.").WithHint("Move one of them first.")
	}
	if err == nil {
		err = e.allow(from.block, memory.Write)
	}
	return from, to, err
}

// Link adds a link by hand. It changes neither end: to supersede a memory, replace it.
func (s *Service) Link(ctx context.Context, caller Caller, req LinkRequest) (link memory.Link, err error) {
	err = s.change(ctx, caller, func(e *edit) error {
		from, to, err := e.ends(req)
		if err == nil {
			link, err = e.link(memory.Link{From: from.ID, To: to.ID, Type: req.Type, Label: intakeFor(e.blockByID(from.block)).label(req.Label)})
		}
		return err
	})
	return link, err
}

// Unlink removes the links of a type between two things. A client removes only those that it made.
func (s *Service) Unlink(ctx context.Context, caller Caller, req LinkRequest) (Nothing, error) {
	return Nothing{}, s.change(ctx, caller, func(e *edit) error {
		from, to, err := e.ends(req)
		if err != nil {
			return err
		}
		links, err := e.Links(from.ID)
		links = slices.DeleteFunc(links, func(l memory.Link) bool {
			return l.Type != req.Type || l.OtherEnd(from.ID) != to.ID || !caller.IsOwner() && l.Actor != e.actor
		})
		if err == nil && len(links) == 0 {
			return memory.Errorf(memory.NotFound, "There is no such link that you may remove.").WithHint("`cairn graph` shows the links of a memory or entity.")
		}
		for i := 0; i < len(links) && err == nil; i++ {
			err = e.removeLink(links[i].ID)
		}
		return err
	})
}
