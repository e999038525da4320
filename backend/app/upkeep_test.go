package app

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const oneDay = 24 * time.Hour

func (r *rig) edges(req wire.GraphRequest) (edges []string) {
	r.t.Helper()
	graph := must(r.Graph(r.ctx, wire.Owner(), req))(r.t)
	name := func(id memory.ID) string {
		return lists.Find(graph.Nodes, func(n *wire.Node) bool { return n.ID == id }).Text
	}
	for _, link := range graph.Links {
		edges = append(edges, fmt.Sprint(name(link.From), " -", link.Type, "- ", name(link.To)))
	}
	slices.Sort(edges)
	return edges
}

func TestEntitiesAndRelationsFollowTheirMemories(t *testing.T) {
	r := newRig(t, curated)
	r.set("", "auto-link", "off")
	r.blocks("other")
	depends := r.add("", "Atlas depends on PostgreSQL (Postgres)")
	run := r.add("", "Postgres is run by Ines")
	r.add("other", "Postgres is run by Noor")
	r.wait()
	entities := must(r.Entities(r.ctx, wire.Owner(), wire.BlockRequest{}))(t).Entities
	if len(entities) != 3 || entities[0].Memories != 2 || len(entities[0].Aliases) != 1 {
		t.Fatalf("got %+v", entities)
	}
	database := entities[0].Name
	equal(t, r.edges(wire.GraphRequest{From: "atlas", Type: memory.RelatedTo}), "Atlas -related_to- "+database)
	equal(t, r.edges(wire.GraphRequest{From: "atlas", Type: memory.RelatedTo, Depth: 3}), "Atlas -related_to- "+database, database+" -related_to- Ines")

	for _, linkType := range memory.LinkTypes {
		req := wire.LinkRequest{From: depends.Short(), To: string(run), Type: linkType}
		must(r.Link(r.ctx, wire.Owner(), req))(t)
		if got := r.edges(wire.GraphRequest{From: run.Short(), Type: linkType}); !slices.ContainsFunc(got, func(e string) bool { return strings.HasPrefix(e, "Atlas depends") }) {
			t.Errorf("%s gave %q", linkType, got)
		}
		must(r.Unlink(r.ctx, wire.Owner(), req))(t)
		refused(r.Unlink(r.ctx, wire.Owner(), req))(t, memory.NotFound)
	}
	refused(r.Link(r.ctx, wire.Owner(), wire.LinkRequest{From: string(run), To: string(r.holding("other", "Noor").ID), Type: memory.Supports}))(t, memory.Invalid)

	must(r.Forget(r.ctx, wire.Owner(), ref(run)))(t)
	refused(r.Graph(r.ctx, wire.Owner(), wire.GraphRequest{From: "Ines"}))(t, memory.NotFound)
	must(r.Restore(r.ctx, wire.Owner(), ref(run)))(t)
	r.wait()
	equal(t, r.edges(wire.GraphRequest{From: "Ines", Type: memory.RelatedTo}), database+" -related_to- Ines")
}

func TestMemoriesThatAreAlikeAreLinked(t *testing.T) {
	r := newRig(t, curated, realEmbedder(t))
	id := r.add("", "Port 8080 is the public API")
	r.add("", "Port 8081 is the internal API")
	r.add("", "The kiln is electric")
	r.wait()
	related := wire.GraphRequest{From: string(id), Type: memory.RelatedTo}
	if got := r.edges(related); len(got) != 1 || !strings.Contains(got[0], "8081") {
		t.Errorf("got %q", got)
	}
	r.set("", "auto-link", "off")
	r.upkeep()
	equal(t, r.edges(related))
}

func TestStrengthFollowsEbbinghausAndOnlyPruneActsOnIt(t *testing.T) {
	r := newRig(t, curated)
	editor := r.client("editor", memory.Read, "personal")
	used, liked, disliked := r.add("", "kiln"), r.add("", "glaze"), r.add("", "clay")
	idle, pinned := r.add("", "wheel"), r.store(wire.Owner(), wire.RememberRequest{Text: "apron", Pinned: true}).ID
	for range 2 {
		r.ask(editor, wire.RecallRequest{Query: "kiln"})
	}
	must(r.Feedback(r.ctx, wire.Owner(), wire.FeedbackRequest{Target: ref(liked), Useful: true}))(t)
	must(r.Feedback(r.ctx, wire.Owner(), wire.FeedbackRequest{Target: ref(disliked), Useful: false}))(t)
	r.pass(120 * oneDay)
	for id, days := range map[memory.ID]float64{used: 30 * 1.5 * 1.5, liked: 60, disliked: 15, idle: 30} {
		if got := r.get(id).Strength; math.Abs(got-math.Exp(-120/days)) > 1e-4 {
			t.Errorf("%s has strength %v", r.get(id).Text, got)
		}
	}
	for want, weakest := range map[memory.ID]bool{used: false, disliked: true} {
		equal(t, []memory.ID{must(r.Strengths(r.ctx, wire.Owner(), wire.StrengthsRequest{Weakest: weakest, Limit: 1}))(t).Memories[0].ID}, want)
	}
	if r.upkeep(); len(must(r.Prune(r.ctx, wire.Owner(), wire.PruneRequest{DryRun: true}))(t).Memories) != 2 || len(r.listed("")) != 5 {
		t.Fatalf("something was archived unasked: %q", r.listed(""))
	}
	must(r.Prune(r.ctx, wire.Owner(), wire.PruneRequest{}))(t)
	equal(t, r.listed(""), r.get(pinned).Text, "glaze", "kiln")
	must(r.UndoDecision(r.ctx, wire.Owner(), ref(r.decision(memory.ActPrune).ID)))(t)
	must(r.Restore(r.ctx, wire.Owner(), ref(disliked)))(t)
	equal(t, r.finds(editor, "wheel"), "wheel")

	r.set("", "strength-days", "120")
	if got := r.get(pinned).Strength; math.Abs(got-1/math.E) > 1e-4 {
		t.Errorf("at another rate: %v", got)
	}
}

func TestUpkeepRunsByItselfOnceADay(t *testing.T) {
	r := newRig(t, curated)
	lapsing := r.store(wire.Owner(), wire.RememberRequest{Text: "The spare room is taken", ExpiresAt: time.Now().Add(time.Hour)}).ID
	var first memory.ID
	for _, text := range []string{"Billing runs on Postgres", "Postgres backups go to the cellar", "Ines tunes Postgres each spring"} {
		first = r.add("", text)
	}
	r.wait()
	topics := func() []wire.Topic { return must(r.Topics(r.ctx, wire.Owner(), wire.BlockRequest{}))(t).Topics }
	equal(t, topics())
	r.pass(oneDay + time.Hour)
	r.until("upkeep has run", func() bool { return len(topics()) == 2 })
	if leaf := topics()[1]; !strings.HasPrefix(leaf.Path, topics()[0].Path+"/Postgres") || !strings.Contains(leaf.Summary, "cellar") {
		t.Errorf("got %+v", topics())
	}
	stats := must(r.Stats(r.ctx, wire.Owner(), wire.BlockRequest{}))(t).Blocks[0]
	if r.get(lapsing).State != memory.Archived || stats.States["archived"] != 1 || stats.Decisions["expire"] != 1 || stats.Memories != 3 || stats.Entities == 0 {
		t.Errorf("got %+v", stats)
	}
	must(r.Forget(r.ctx, wire.Owner(), ref(first)))(t)
	equal(t, topics())
	must(r.UndoDecision(r.ctx, wire.Owner(), ref(r.decision(memory.ActExpire).ID)))(t)
	equal(t, r.finds(wire.Owner(), "spare"), "The spare room is taken")
}
