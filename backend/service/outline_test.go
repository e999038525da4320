package service

import (
	"fmt"
	"slices"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/memory"
)

// about stores memories with the entities that they name, as a curator would: each is a text and then names.
func (r *rig) about(block string, statements ...[]string) {
	check(r.t, r.change(r.ctx, Owner(), func(e *edit) error {
		for _, statement := range statements {
			var graph curate.Graph
			for _, name := range statement[1:] {
				graph.Entities = append(graph.Entities, curate.Entity{Name: name, Type: "thing"})
			}
			m, _, err := e.remember(RememberRequest{Block: block, Text: statement[0]})
			if err = firstError(err, e.connect(m, graph)); err != nil {
				return err
			}
		}
		return nil
	}))
}

func nodeTexts(nodes []OutlineNode) (texts []string) {
	for _, node := range nodes {
		texts = append(texts, node.Text)
	}
	slices.Sort(texts)
	return texts
}

func TestOutlineKeepsToItsBlockAndLeavesOutTheForgotten(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	r.about("work", []string{"Atlas needs Redis", "Atlas", "Redis"}, []string{"Atlas is slow", "Atlas"}, []string{"Linked to nothing"})
	r.about("personal", []string{"Atlas is our cat", "Atlas"})
	outline := must(r.Outline(r.ctx, Owner(), OutlineRequest{Block: "work"}))(t)
	equal(t, nodeTexts(outline.Nodes), "Atlas", "Atlas is slow", "Atlas needs Redis", "Redis")
	equal(t, []int{len(outline.Links), outline.Entities, outline.Nodes[0].Links}, 3, 2, 2)

	redis := must(r.MatchEntities(r.ctx, Owner(), MatchRequest{Block: "work", Name: " EDI"}))(t).Entities
	equal(t, nodeTexts(redis), "Redis")
	around := OutlineRequest{Block: "work", Around: string(redis[0].ID)}
	equal(t, nodeTexts(must(r.Outline(r.ctx, Owner(), around))(t).Nodes), "Atlas", "Atlas needs Redis", "Redis")
	refused(r.Outline(r.ctx, Owner(), OutlineRequest{Block: "personal", Around: around.Around}))(t, memory.NotFound)
	equal(t, nodeTexts(must(r.MatchEntities(r.ctx, Owner(), MatchRequest{Block: "work", Name: "%"}))(t).Entities))

	at := slices.IndexFunc(outline.Nodes, func(n OutlineNode) bool { return n.Text == "Atlas needs Redis" })
	must(r.Forget(r.ctx, Owner(), ref(outline.Nodes[at].ID)))(t)
	equal(t, nodeTexts(must(r.Outline(r.ctx, Owner(), OutlineRequest{Block: "work"}))(t).Nodes), "Atlas", "Atlas is slow")

	editor := r.client("editor", memory.Write, "work")
	refused(r.Outline(r.ctx, editor, OutlineRequest{}))(t, memory.Denied)
	refused(r.MatchEntities(r.ctx, editor, MatchRequest{}))(t, memory.Denied)
}

func TestOutlineOfALargeBlockIsBounded(t *testing.T) {
	const many = 2 * outlineMemories
	r := newRig(t)
	var statements [][]string
	for n := range many {
		statements = append(statements, []string{fmt.Sprint("Note ", n), "Hub", fmt.Sprint("Spoke ", n)})
	}
	r.about("personal", statements...)
	hub := must(r.Outline(r.ctx, Owner(), OutlineRequest{}))(t).Nodes[0]
	for _, around := range []memory.ID{"", hub.ID} {
		outline := must(r.Outline(r.ctx, Owner(), OutlineRequest{Around: string(around)}))(t)
		drawn := map[memory.ID]bool{}
		for _, node := range outline.Nodes {
			drawn[node.ID] = true
		}
		if len(drawn) != len(outline.Nodes) || len(drawn) > outlineEntities+outlineMemories || len(drawn) <= outlineEntities {
			t.Errorf("around %q: %d nodes, %d of them different", around, len(outline.Nodes), len(drawn))
		}
		if slices.ContainsFunc(outline.Links, func(l memory.Link) bool { return !drawn[l.From] || !drawn[l.To] }) {
			t.Errorf("around %q: a link leads out of the picture", around)
		}
		equal(t, []any{outline.Nodes[0].Text, outline.Nodes[0].Links, outline.Entities}, "Hub", many, many+1)
	}
}
