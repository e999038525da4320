package app

import (
	"fmt"
	"strings"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// fillCore adds entries to a Block's core until it has about that many tokens, and returns their texts.
func (r *rig) fillCore(block string, tokens int) (texts []string) {
	r.t.Helper()
	for i := 0; must(r.Block(r.ctx, wire.Owner(), wire.Target{Ref: block}))(r.t).CoreTokens < tokens-20; i++ {
		text := fmt.Sprintf("Rule %d of %s is to label shelf %d", i, block, i*7)
		must(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Block: block, Text: text, Core: true}))(r.t)
		texts = append(texts, text)
	}
	return texts
}

func wantAll(t *testing.T, context string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(context, part) {
			t.Fatalf("%q is missing from\n%s", part, context)
		}
	}
}

func TestCoreOfEveryAttachedBlockIsGivenWhole(t *testing.T) {
	r := newRig(t)
	r.blocks("me", "apart")
	summary := strings.Repeat("The studio makes stoneware for restaurants. ", 10) + "It closes in August."
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Summary: &summary}))(t)
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "me"}, Everywhere: new(true), CoreCap: new(900)}))(t)
	core := append(r.fillCore("personal", 240), r.fillCore("me", 120)...)
	r.fillCore("apart", 40)
	r.add("personal", "The kiln is booked on Friday")
	editor := r.client("editor", memory.Read, "personal", "me")

	found := r.ask(editor, wire.RecallRequest{Query: "kiln"})
	wantAll(t, found.Context, append(core, summary, "booked on Friday")...)
	equal(t, []int{found.Budget, found.CoreLeftOut}, 800, 0)
	me := must(r.Block(r.ctx, wire.Owner(), wire.Target{Ref: "me"}))(t)
	equal(t, must(r.Core(r.ctx, wire.Owner(), wire.Target{Ref: "personal"}))(t).Beside, wire.CoreShare{Block: "me", Tokens: me.CoreTokens})

	small := r.ask(editor, wire.RecallRequest{Query: "kiln", Budget: 200})
	wantAll(t, small.Context, fmt.Sprint(small.CoreLeftOut, " left out"), "booked on Friday")
	if small.Tokens > 200 || small.CoreLeftOut == 0 {
		t.Errorf("a budget of 200 gave %d tokens, and left out %d entries", small.Tokens, small.CoreLeftOut)
	}

	core = append(core, r.fillCore("me", 900)...)
	large := r.ask(editor, wire.RecallRequest{Query: "kiln"})
	wantAll(t, large.Context, append(core, "booked on Friday")...)
	if large.Tokens <= 800 || large.Tokens > large.Budget {
		t.Errorf("a large core gave %d tokens of %d", large.Tokens, large.Budget)
	}
	greeting := must(r.Brief(r.ctx, editor, wire.BriefRequest{Start: true}))(t).Context
	wantAll(t, greeting, core...)
	if recall.Tokens(greeting) <= recall.HandoffBudget {
		t.Errorf("the start hook's core is too small to prove anything:\n%s", greeting)
	}
}

func TestTheLogHasCoreAndTheSummaryAndTheyGrowNoStronger(t *testing.T) {
	r := newRig(t)
	entry := must(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Text: "I am a potter", Core: true}))(t).ID
	summarise := func(text string) {
		must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Summary: &text}))(t)
	}
	summarise("All about clay.")
	editor := r.client("editor", memory.Read, "personal")
	r.ask(editor, wire.RecallRequest{Query: "zeppelin"})
	r.NoteGiven(editor, must(r.Brief(r.ctx, editor, wire.BriefRequest{Start: true}))(t))
	summarise("All about glaze.")
	equal(t, r.given(wire.AccessLogRequest{}), "editor: I am a potter All about glaze.", "editor: I am a potter")
	equal(t, []int{r.get(entry).Uses}, 0)
}
