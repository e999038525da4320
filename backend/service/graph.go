package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/vault"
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
func (v *view) findNode(tx *vault.Tx, blockName, ref string) (Node, error) {
	block, err := v.block(blockName, memory.Read)
	if err != nil {
		return Node{}, err
	}
	m, err := v.findMemory(tx, ref, memory.Read)
	if memory.CodeOf(err) != memory.NotFound {
		if err != nil {
			return Node{}, err
		}
		return memoryNode(m), nil
	}
	found, err := tx.FindEntities(block.ID, ref)
	if err != nil || len(found) == 0 {
		return Node{}, firstError(err, memory.Errorf(memory.NotFound, "No memory has that id, and no entity of %q that name.", block.Name).
			WithHint("`cairn entities` lists a Block's entities."))
	}
	return entityNode(&found[0]), nil
}

func memoryNode(m *memory.Memory) Node {
	return Node{ID: m.ID, Kind: memory.MemoryKind, Text: shownText(m), Type: string(m.Type), State: m.State, block: m.BlockID}
}

func entityNode(e *memory.Entity) Node {
	return Node{ID: e.ID, Kind: memory.EntityKind, Text: e.Name, Type: e.Type, block: e.BlockID}
}

// nodeIn returns nil for what is not in the Block, or is forgotten or archived.
func nodeIn(tx *vault.Tx, block, id memory.ID) (*Node, error) {
	memories, memoryErr := tx.FindMemories(string(id))
	entities, err := tx.FindEntities(block, string(id))
	switch {
	case len(entities) > 0:
		return new(entityNode(&entities[0])), err
	case len(memories) > 0 && memories[0].BlockID == block && (memories[0].State == memory.Current || memories[0].State == memory.Superseded):
		return new(memoryNode(&memories[0])), memoryErr
	default:
		return nil, firstError(memoryErr, err)
	}
}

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
	err := s.lookAsOwner(ctx, caller, func(tx *vault.Tx, v *view) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		return eachEntity(tx, block.ID, func(entity memory.Entity, about []memory.Memory) {
			// An alias lasts as long as a memory uses it.
			aliases := slices.DeleteFunc(entity.Aliases, func(alias string) bool {
				return !slices.ContainsFunc(about, func(m memory.Memory) bool { return strings.Contains(memory.NameKey(m.Text), memory.NameKey(alias)) })
			})
			list.Entities = append(list.Entities, EntityInfo{entity.ID, entity.Name, entity.Type, orEmpty(aliases), len(about)})
		})
	})
	slices.SortStableFunc(list.Entities, func(a, b EntityInfo) int { return b.Memories - a.Memories })
	return list, err
}

func eachEntity(tx *vault.Tx, block memory.ID, visit func(memory.Entity, []memory.Memory)) error {
	entities, err := tx.Entities(block)
	for i := 0; i < len(entities) && err == nil; i++ {
		var about []memory.Memory
		if about, err = tx.MemoriesAbout(entities[i].ID); len(about) > 0 {
			visit(entities[i], about)
		}
	}
	return err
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
	err := s.lookAsOwner(ctx, caller, func(tx *vault.Tx, v *view) error {
		start, err := v.findNode(tx, req.Block, req.From)
		if err = firstError(err, inRange("depth", req.Depth, 1, maxDepth)); err == nil && req.Type != "" {
			err = oneOf("type of link", req.Type, memory.LinkTypes...)
		}
		graph.Nodes = []Node{start}
		reached, followed := map[memory.ID]bool{start.ID: true}, map[memory.Link]bool{}
		for i := 0; i < len(graph.Nodes) && graph.Nodes[i].Depth < req.Depth && err == nil; i++ {
			err = graph.expand(tx, graph.Nodes[i], req.Type, reached, followed)
		}
		return err
	})
	return graph, err
}

func (g *Subgraph) expand(tx *vault.Tx, from Node, only memory.LinkType, reached map[memory.ID]bool, followed map[memory.Link]bool) error {
	links, err := tx.Links(from.ID)
	for _, link := range links {
		// Several memories may state one relation.
		key, other := memory.Link{From: link.From, To: link.To, Type: link.Type, Label: link.Label}, link.OtherEnd(from.ID)
		if only != "" && link.Type != only || followed[key] {
			continue
		}
		if !reached[other] {
			node, err := nodeIn(tx, from.block, other)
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
	from, fromErr := e.view.findNode(e.Tx, req.Block, req.From)
	if fromErr == nil && req.Block == "" {
		req.Block = string(from.block)
	}
	to, err = e.view.findNode(e.Tx, req.Block, req.To)
	if err = firstError(fromErr, err, oneOf("type of link", req.Type, memory.LinkTypes...)); err == nil && (from.block != to.block || from.ID == to.ID) {
		err = memory.Errorf(memory.Invalid, "A link joins two different things in one Block.").WithHint("Move one of them first.")
	}
	return from, to, err
}

// Link adds a link by hand. It changes neither end: to supersede a memory, replace it.
func (s *Service) Link(ctx context.Context, caller Caller, req LinkRequest) (link memory.Link, err error) {
	err = s.changeAsOwner(ctx, caller, func(e *edit) error {
		from, to, err := e.ends(req)
		if err == nil {
			link, err = e.link(memory.Link{From: from.ID, To: to.ID, Type: req.Type, Label: intakeFor(e.view.blockByID(from.block)).label(req.Label)})
		}
		return err
	})
	return link, err
}

// Unlink removes the links of a type between two things.
func (s *Service) Unlink(ctx context.Context, caller Caller, req LinkRequest) (Nothing, error) {
	return Nothing{}, s.changeAsOwner(ctx, caller, func(e *edit) error {
		from, to, err := e.ends(req)
		if err != nil {
			return err
		}
		links, err := e.Links(from.ID)
		links = slices.DeleteFunc(links, func(l memory.Link) bool { return l.Type != req.Type || l.OtherEnd(from.ID) != to.ID })
		if err == nil && len(links) == 0 {
			return memory.Errorf(memory.NotFound, "There is no such link.").WithHint("`cairn graph` shows the links of a memory or entity.")
		}
		for i := 0; i < len(links) && err == nil; i++ {
			err = e.RemoveLink(links[i].ID)
		}
		return err
	})
}
