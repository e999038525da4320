package app

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) texts(req wire.RecallRequest) []string {
	r.t.Helper()
	return textsOf(r.ask(wire.Owner(), req))
}

func (r *rig) shows(req wire.RecallRequest, lines ...string) {
	r.t.Helper()
	built := r.ask(wire.Owner(), req).Context
	rest := built
	for _, line := range lines {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			r.t.Fatalf("%q is missing, or out of order, in\n%s", line, built)
		}
	}
}

func TestEachFilterComesBeforeTheLimit(t *testing.T) {
	r := newRig(t)
	var crowd []string
	for i := range 120 {
		crowd = append(crowd, fmt.Sprint("kiln ", i))
	}
	r.ingest(intoPersonal, saidOn("2025-05-05", chat("crowd", "", crowd...)), saidOn("2021-01-01", chat("old", "", "an old word on the kiln, long ago")))
	day := func(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }
	const wanted = "The kiln in the shed is to be fired on Fridays only"
	r.store(r.client("Zed", memory.Write, "personal"), wire.RememberRequest{
		Text: wanted, Type: memory.Decision, Tags: []string{"Pottery", "shed"}, Metadata: map[string]string{"cone": "6"},
		Scope: memory.Scope{Project: "studio"}, ValidFrom: day(2023),
	})
	r.store(wire.Owner(), wire.RememberRequest{Text: "kiln", Tags: []string{"pottery"}, Metadata: map[string]string{"cone": "9"}, Confidence: new(0.3)})
	r.andAfterRestart(func() {
		for _, filters := range []wire.RecallFilters{
			{Types: []memory.Type{memory.Task, memory.Decision}},
			{Tags: []string{"pottery", "shed"}},
			{Metadata: map[string]string{"cone": "6"}},
			{Scope: memory.Scope{Project: "studio"}},
			{MinConfidence: 0.5},
			{Client: "zed"},
			{Since: day(2022), Until: day(2024)},
		} {
			equal(t, r.texts(wire.RecallRequest{Query: "kiln", Limit: 2, RecallFilters: filters}), wanted)
		}
		equal(t, r.texts(wire.RecallRequest{Query: "kiln", RecallFilters: wire.RecallFilters{Scope: memory.Scope{Conversation: "old"}}}), "an old word on the kiln, long ago")
	})
	for _, bad := range []wire.RecallRequest{
		{Mode: "magic"},
		{Strategy: "magic"},
		{Without: []string{"magic"}},
		{Last: -1},
		{RecallFilters: wire.RecallFilters{Types: []memory.Type{"magic"}}},
		{RecallFilters: wire.RecallFilters{Since: day(2024), Until: day(2022)}},
	} {
		refused(r.Recall(r.ctx, wire.Owner(), bad))(t, memory.Invalid)
	}
}

func TestTheTwoClocks(t *testing.T) {
	r := newRig(t)
	client := r.client("zed", memory.Read, "personal")
	rent := r.store(wire.Owner(), wire.RememberRequest{Text: "Rent is 800", ValidFrom: time.Now().AddDate(-2, 0, 0)}).ID
	typo, secret := r.add("", "Rent is due on the 3rd"), r.add("", "Rent hides under the mat")
	then := time.Now().Add(time.Minute)
	r.pass(time.Hour)
	r.store(wire.Owner(), wire.RememberRequest{Text: "Rent is 950", Replaces: string(rent), ValidFrom: time.Now().AddDate(-1, 0, 0)})
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(typo), Text: new("Rent is due on the 1st")}))(t)
	must(r.Forget(r.ctx, wire.Owner(), ref(secret)))(t)
	r.ingest(intoPersonal, saidOn("2020-01-01", chat("late", "", "rent talk")))
	r.andAfterRestart(func() {
		sorted := func(req wire.RecallRequest) []string { return slices.Sorted(slices.Values(r.texts(req))) }
		equal(t, sorted(wire.RecallRequest{Query: "rent", AsOf: then}), "Rent is 950", "Rent is due on the 1st", "rent talk")
		equal(t, sorted(wire.RecallRequest{Query: "rent", KnownAt: then}), "Rent is 800", "Rent is due on the 3rd")
		equal(t, sorted(wire.RecallRequest{Query: "rent", KnownAt: then, AsOf: time.Now().AddDate(0, -1, 0)}), "Rent is 800")
	})
	refused(r.Recall(r.ctx, client, wire.RecallRequest{Query: "rent", KnownAt: then}))(t, memory.Denied)
}

func TestTheOwnerSeesWhatAClientWouldGet(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	client := r.client("zed", memory.Read, "work")
	r.add("personal", "The kiln is at home")
	id := r.add("work", "The kiln is a build server")
	preview := r.ask(wire.Owner(), wire.RecallRequest{Query: "kiln", AsClient: "zed"})
	if uses := r.get(id).Uses; uses != 0 || preview.Context != r.ask(client, wire.RecallRequest{Query: "kiln"}).Context || strings.Contains(preview.Context, "home") {
		t.Errorf("%d uses after\n%s", uses, preview.Context)
	}
	refused(r.Recall(r.ctx, client, wire.RecallRequest{Query: "kiln", AsClient: "zed"}))(t, memory.Denied)
	refused(r.Recall(r.ctx, wire.Owner(), wire.RecallRequest{Query: "kiln", AsClient: "nobody"}))(t, memory.Denied)
}

func TestModesAndShares(t *testing.T) {
	r := newRig(t, realEmbedder(t))
	r.add("", "I am allergic to peanuts")
	r.add("", "The ticket is ZX-4471")
	equal(t, r.texts(wire.RecallRequest{Query: "food intolerance", Mode: "words"}))
	equal(t, r.texts(wire.RecallRequest{Query: "food intolerance", Mode: "meaning"}), "I am allergic to peanuts")
	for mode, want := range map[string][]string{"": {"words", "meaning", "standing"}, "words": {"words", "standing"}, "meaning": {"meaning", "standing"}} {
		best := r.ask(wire.Owner(), wire.RecallRequest{Query: "peanuts", Mode: mode, Explain: true}).Results[0]
		var names []string
		var sum float64
		for _, signal := range best.Signals {
			names, sum = append(names, signal.Name), sum+float64(signal.Share)
		}
		if equal(t, names, want...); math.Abs(sum-1) > 1e-4 || !best.InContext {
			t.Errorf("%q: %+v", mode, best)
		}
	}
}

func TestFeedbackAndImportanceBreakTiesOnly(t *testing.T) {
	r := newRig(t)
	r.store(wire.Owner(), wire.RememberRequest{Text: "Glaze recipe amber", Importance: new(0.9)})
	teal := r.add("", "Glaze recipe teal")
	r.store(wire.Owner(), wire.RememberRequest{Text: "Glaze is sold out", Importance: new(1.0), Pinned: true})
	equal(t, r.finds(wire.Owner(), "glaze recipe"), "Glaze recipe amber", "Glaze recipe teal", "Glaze is sold out")
	must(r.Feedback(r.ctx, wire.Owner(), wire.FeedbackRequest{Target: ref(teal), Useful: true}))(t)
	r.andAfterRestart(func() {
		equal(t, r.finds(wire.Owner(), "glaze recipe"), "Glaze recipe teal", "Glaze recipe amber", "Glaze is sold out")
	})
}

func TestTheGraphLeadsToWhatWordsDoNot(t *testing.T) {
	r := newRig(t, curated)
	r.blocks("other")
	const depends, runs = "Atlas depends on PostgreSQL (Elephant)", "PostgreSQL is run by Ines"
	r.add("", depends)
	run := r.add("", runs)
	r.add("other", "PostgreSQL is run by Noor")
	r.wait()
	personal := []string{"personal"}
	r.andAfterRestart(func() {
		equal(t, r.texts(wire.RecallRequest{Query: "Elephant", Blocks: personal}), depends, runs)
		equal(t, r.texts(wire.RecallRequest{Query: "Elephant", Without: []string{"graph"}}), depends)
		equal(t, r.texts(wire.RecallRequest{Query: "Atlas", Mode: "graph"}), depends, runs)
		r.shows(wire.RecallRequest{Query: "Atlas", Blocks: personal, Strategy: "graph"}, "\n- [", depends, "\n  - [", runs)
	})
	must(r.Forget(r.ctx, wire.Owner(), ref(run)))(t)
	equal(t, r.texts(wire.RecallRequest{Query: "Atlas", Mode: "graph"}), depends)

	link := wire.LinkRequest{From: string(r.add("", "The boiler failed")), To: string(r.add("", "We froze in January")), Type: memory.CausedBy}
	must(r.Link(r.ctx, wire.Owner(), link))(t)
	r.shows(wire.RecallRequest{Query: "boiler", Strategy: "graph"}, "boiler", "froze")
	must(r.Unlink(r.ctx, wire.Owner(), link))(t)
	if got := r.ask(wire.Owner(), wire.RecallRequest{Query: "boiler", Strategy: "graph"}).Context; strings.Contains(got, "froze") {
		t.Error(got)
	}
}

func TestABroadQuestionGetsItsTopicWhileThatHolds(t *testing.T) {
	r := newRig(t, curated)
	first := r.add("", "Atlas depends on Redis")
	r.add("", "Atlas is run by Ines")
	r.add("", "Atlas is part of Harbour")
	r.upkeep()
	hasTopic := func(query string) bool {
		return strings.Contains(r.ask(wire.Owner(), wire.RecallRequest{Query: query}).Context, "- Atlas: ")
	}
	r.andAfterRestart(func() {
		equal(t, []bool{hasTopic("tell me about Atlas"), hasTopic("who runs Atlas?")}, true, false)
	})
	must(r.Forget(r.ctx, wire.Owner(), ref(first)))(t)
	equal(t, []bool{hasTopic("tell me about Atlas")}, false)
}

func TestGroupsAndLastMessages(t *testing.T) {
	r := newRig(t)
	for text, kind := range map[string]memory.Type{"kiln a": memory.Decision, "kiln b c": memory.Task, "kiln d e f": memory.Decision} {
		r.store(wire.Owner(), wire.RememberRequest{Text: text, Type: kind})
	}
	r.ingest(intoPersonal, saidOn("2025-02-02", chat("new", "", "one", "two", "three")), saidOn("2024-01-01", chat("old", "", "earlier")))
	r.shows(wire.RecallRequest{Query: "kiln", Strategy: "grouped"}, "Recalled decisions:", "kiln a", "kiln d", "Recalled tasks:", "kiln b")
	r.shows(wire.RecallRequest{Query: "kiln", Last: 2}, "Latest:\n- [", "] assistant said: two\n", "user said: three\nRecalled:")
	r.shows(wire.RecallRequest{Last: 2, RecallFilters: wire.RecallFilters{Scope: memory.Scope{Conversation: "old"}}}, "earlier")
}

func TestTheMiddleOfALongMessageIsFoundByMeaning(t *testing.T) {
	r := newRig(t, realEmbedder(t))
	filler := strings.Repeat("The build ran again and the linter printed its usual warnings about imports. ", 40)
	r.blocks("other")
	r.ingest(intoPersonal, chat("c", "", filler+"\n\n"+strings.Repeat("Our beagle is called Biscuit, and the dog sleeps in the hall. ", 12)+"\n\n"+filler))
	r.wait()
	r.andAfterRestart(func() {
		r.shows(wire.RecallRequest{Query: "do I have pets?", Budget: 300}, "[…]", "Biscuit")
		equal(t, []wire.IndexStatus{r.wait().Index}, wire.IndexStatus{Items: 1, Embedded: 1})
	})
}

func TestThoroughUsesTheRerankerOrSaysWhyNot(t *testing.T) {
	const answer, echo = "About 3.7 million people live in Berlin.", "How many museums do people in Berlin have? People ask how many."
	req := wire.RecallRequest{Query: "How many people are in Berlin?", Thorough: true, Explain: true}
	r := newRig(t, realEmbedder(t))
	r.add("", answer)
	r.add("", echo)
	found := r.ask(wire.Owner(), req)
	if equal(t, textsOf(found), answer, echo); found.Results[0].Signals[len(found.Results[0].Signals)-1].Name != "reranker" || len(found.Notes) > 0 {
		t.Errorf("got %+v", found)
	}

	bare := newRig(t)
	bare.add("", answer)
	if found = bare.ask(wire.Owner(), req); len(found.Results) != 1 || len(found.Notes) != 1 || !strings.Contains(found.Notes[0], "cairn model pull") {
		t.Errorf("got %+v", found)
	}
}

func TestThoroughSearchesWithAGuessedAnswer(t *testing.T) {
	model := &script{guess: says("I have a beagle called Rex.")}
	r := modelRig(t, model, false)
	r.add("", "Our beagle is Biscuit")
	equal(t, r.finds(wire.Owner(), "any pets?"))
	found := r.ask(wire.Owner(), wire.RecallRequest{Query: "any pets?", Thorough: true})
	if equal(t, textsOf(found), "Our beagle is Biscuit"); strings.Contains(found.Context, "Rex") || model.loads.Load() != 1 {
		t.Errorf("%d loads, and\n%s", model.loads.Load(), found.Context)
	}
}
