package app

import (
	"fmt"
	"slices"
	"testing"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// about stores memories with the entities that they name, as a curator would: each is a text and then names.
func (r *rig) about(block string, statements ...[]string) {
	entities := map[string]memory.ID{}
	for _, statement := range statements {
		m := r.get(r.add(block, statement[0])).Memory
		check(r.t, r.Write(r.ctx, wire.Owner(), func(w *core.Writer) error {
			for _, name := range statement[1:] {
				if entities[name] == "" {
					entities[name] = memory.NewID()
					check(r.t, w.PutEntity(memory.Entity{ID: entities[name], BlockID: m.BlockID, Name: name, Type: "thing", CreatedAt: w.Now()}))
				}
				must(w.AddLink(memory.Link{From: m.ID, To: entities[name], Type: memory.About}))(r.t)
				check(r.t, w.Tie(memory.Derivation{DerivedKind: memory.EntityKind, DerivedID: entities[name], SourceKind: memory.MemoryKind, SourceID: m.ID}, &m))
			}
			return nil
		}))
	}
}

func nodeTexts(nodes []wire.OutlineNode) (texts []string) {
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
	outline := must(r.Outline(r.ctx, wire.Owner(), wire.OutlineRequest{Block: "work"}))(t)
	equal(t, nodeTexts(outline.Nodes), "Atlas", "Atlas is slow", "Atlas needs Redis", "Redis")
	equal(t, []int{len(outline.Links), outline.Entities, outline.Nodes[0].Links}, 3, 2, 2)

	redis := must(r.MatchEntities(r.ctx, wire.Owner(), wire.MatchRequest{Block: "work", Name: " EDI"}))(t).Entities
	equal(t, nodeTexts(redis), "Redis")
	around := wire.OutlineRequest{Block: "work", Around: string(redis[0].ID)}
	equal(t, nodeTexts(must(r.Outline(r.ctx, wire.Owner(), around))(t).Nodes), "Atlas", "Atlas needs Redis", "Redis")
	refused(r.Outline(r.ctx, wire.Owner(), wire.OutlineRequest{Block: "personal", Around: around.Around}))(t, memory.NotFound)
	equal(t, nodeTexts(must(r.MatchEntities(r.ctx, wire.Owner(), wire.MatchRequest{Block: "work", Name: "%"}))(t).Entities))

	at := slices.IndexFunc(outline.Nodes, func(n wire.OutlineNode) bool { return n.Text == "Atlas needs Redis" })
	must(r.Forget(r.ctx, wire.Owner(), ref(outline.Nodes[at].ID)))(t)
	equal(t, nodeTexts(must(r.Outline(r.ctx, wire.Owner(), wire.OutlineRequest{Block: "work"}))(t).Nodes), "Atlas", "Atlas is slow")

	editor := r.client("editor", memory.Write, "work")
	refused(r.Outline(r.ctx, editor, wire.OutlineRequest{}))(t, memory.Denied)
	refused(r.MatchEntities(r.ctx, editor, wire.MatchRequest{}))(t, memory.Denied)
}

func TestOutlineOfALargeBlockIsBounded(t *testing.T) {
	const many = 2 * outlineMemories
	r := newRig(t)
	var statements [][]string
	for n := range many {
		statements = append(statements, []string{fmt.Sprint("Note ", n), "Hub", fmt.Sprint("Spoke ", n)})
	}
	r.about("personal", statements...)
	hub := must(r.Outline(r.ctx, wire.Owner(), wire.OutlineRequest{}))(t).Nodes[0]
	for _, around := range []memory.ID{"", hub.ID} {
		outline := must(r.Outline(r.ctx, wire.Owner(), wire.OutlineRequest{Around: string(around)}))(t)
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
