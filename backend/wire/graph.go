package wire

import (
	"time"

	"cairn/backend/memory"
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

	Block memory.ID `json:"-"`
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

// A LinkRequest names a link between two memories or entities of one Block. Block says where to look for names.
type LinkRequest struct {
	From  string          `json:"from" query:"from"`
	To    string          `json:"to" query:"to"`
	Type  memory.LinkType `json:"type" query:"type"`
	Label string          `json:"label,omitempty"`
	Block string          `json:"block,omitempty" query:"block"`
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

// An OutlineRequest asks for as much of a Block's graph as can be drawn.
type OutlineRequest struct {
	Block string `query:"block"`
	// Around is the id of an entity or a memory to draw the surroundings of. Without it, the busiest entities are drawn.
	Around string `query:"around"`
}

// An OutlineNode is a node with the number of all its links, drawn or not. A long text is cut.
type OutlineNode struct {
	Node
	Links int `json:"links"`
}

// An Outline is a bounded part of a Block's graph.
type Outline struct {
	Nodes []OutlineNode `json:"nodes"`
	Links []memory.Link `json:"links"`
	// Entities is how many the whole Block has.
	Entities int `json:"entities"`
}

// A MatchRequest looks for a Block's entities by part of a name or alias.
type MatchRequest struct {
	Block string `query:"block"`
	Name  string `query:"name" maxLength:"1000"`
}

// Matches is the result of MatchEntities.
type Matches struct {
	Entities []OutlineNode `json:"entities"`
}

// An Evidence is one place that a memory was drawn from, or is repeated in.
type Evidence struct {
	// Source is the file, followed history or client that the conversation came from.
	Source         string      `json:"source,omitempty"`
	Conversation   string      `json:"conversation,omitempty"`
	ConversationID memory.ID   `json:"conversation_id,omitempty"`
	Title          string      `json:"title,omitempty"`
	Kind           memory.Kind `json:"kind" enum:"memory,message"`
	ID             memory.ID   `json:"id"`
	Role           memory.Role `json:"role,omitempty"`
	Time           time.Time   `json:"time"`
	Quote          string      `json:"quote"`
}

// An Explanation is the chain from a memory's sources, through the decisions about it, to the memory.
type Explanation struct {
	Memory    MemoryDetail   `json:"memory"`
	Evidence  []Evidence     `json:"evidence"`
	Decisions []DecisionInfo `json:"decisions"`
}

// A Trail is what came of one conversation.
type Trail struct {
	Conversation memory.Conversation `json:"conversation"`
	Block        string              `json:"block"`
	Summary      string              `json:"summary"`
	// Read of its Messages have been read by the curator.
	Messages int           `json:"messages"`
	Read     int           `json:"read"`
	Memories []Explanation `json:"memories"`
}
