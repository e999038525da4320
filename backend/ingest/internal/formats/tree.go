package formats

import (
	"slices"

	"github.com/tidwall/gjson"
)

// A tree is a conversation whose edits and regenerations branch.
type tree struct {
	nodes  []node
	places map[string]int
}

type node struct {
	id, parent string
	message    gjson.Result
}

func (t *tree) reset() {
	if t.nodes = t.nodes[:0]; t.places == nil {
		t.places = map[string]int{}
	}
	clear(t.places)
}

func (t *tree) add(n node) {
	t.places[n.id] = len(t.nodes)
	t.nodes = append(t.nodes, n)
}

// branch returns the nodes from the root to the leaf. A cycle ends the walk.
func (t *tree) branch(leaf string) []node {
	var path []node
	visited := make([]bool, len(t.nodes))
	for place, found := t.places[leaf]; found && !visited[place]; place, found = t.places[t.nodes[place].parent] {
		visited[place] = true
		path = append(path, t.nodes[place])
	}
	slices.Reverse(path)
	return path
}

// newestLeaf returns the childless node with the latest time in the named member; of equals, the last.
func (t *tree) newestLeaf(timeMember string) (leaf string) {
	parents := make(map[string]bool, len(t.nodes))
	for _, n := range t.nodes {
		parents[n.parent] = true
	}
	var newest int64
	for _, n := range t.nodes {
		if parents[n.id] {
			continue
		}
		if at := timeOf(n.message.Get(timeMember)).UnixMicro(); leaf == "" || at >= newest {
			leaf, newest = n.id, at
		}
	}
	return leaf
}
