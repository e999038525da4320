package app

import (
	"testing"

	"cairn/backend/memory"
	"cairn/backend/project/projecttest"
	"cairn/backend/wire"
)

func (r *rig) brief(caller wire.Caller, req wire.BriefRequest) string {
	r.t.Helper()
	return must(r.Brief(r.ctx, caller, req))(r.t).Context
}

func TestAHandoffIsOfTheBranchFromAnyTool(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t), repository(t, "shop")
	other := worked("other", shop, 1, "> Upgrade the payment library to version nine", "Upgraded.")
	other.Transcripts[0].Format = "codex"
	for i := range other.Transcripts[0].Turns {
		other.Transcripts[0].Turns[i].Branch = "upgrade"
	}
	r.keep(coupons(shop), other)
	tool := r.toolIn(shop)
	inOrder(t, r.recalls(tool, "Where did I leave off?"), "on branch main", "Asked: Add coupon", "on upgrade] Upgrade")
	projecttest.Git(t, shop, "checkout", "-b", "upgrade")
	inOrder(t, r.handoff(tool), "on branch upgrade (codex", "Asked: Upgrade", "Ended: Upgraded.")
	holds(t, r.brief(r.toolIn(t.TempDir()), wire.BriefRequest{Start: true}), false, "Last work")
	refused(r.Handoff(r.ctx, wire.Caller{Client: "stranger", Folders: tool.Folders}, wire.HandoffRequest{}))(t, memory.Denied)
}

func TestAConversationIsToldEachThingOnceUntilItIsCompacted(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t), repository(t, "shop")
	r.keep(coupons(shop))
	tool := r.toolIn(shop)
	r.store(tool, wire.RememberRequest{Text: "Answer in British English", Core: true})
	r.store(tool, wire.RememberRequest{Text: "Run the tests with uv run pytest"})
	start, prompt := wire.BriefRequest{Conversation: "s", Start: true}, wire.BriefRequest{Conversation: "s", Prompt: "run the tests"}
	// The second start is a compaction.
	for range 2 {
		holds(t, r.brief(tool, start), true, "British English", "Asked: Add coupon")
		holds(t, r.brief(tool, prompt), true, "uv run pytest")
		r.andAfterRestart(func() {
			resumed, asked := wire.BriefRequest{Conversation: "s", Start: true, Resumed: true}, wire.BriefRequest{Conversation: "s", Prompt: "where were we?"}
			equal(t, []string{r.brief(tool, prompt), r.brief(tool, resumed), r.brief(tool, asked)}, "", "", "")
		})
	}
	holds(t, r.brief(tool, wire.BriefRequest{Conversation: "another", Prompt: "run the tests"}), true, "uv run pytest")

	r.keep(worked("s", shop, 0, "> Let coupon codes expire at midnight", "They expire."))
	equal(t, []string{r.brief(tool, wire.BriefRequest{Conversation: "s", Prompt: "where were we?"})}, "")
	holds(t, r.brief(tool, wire.BriefRequest{Conversation: "another", Prompt: "where were we?"}), false, "British English")
}

func TestThePromptHookIsQuietUnlessItHelps(t *testing.T) {
	t.Parallel()
	withAndWithoutEmbedder(t, func(t *testing.T, r *rig) {
		shop := repository(t, "shop")
		tool := r.toolIn(shop)
		r.keep(worked("c", shop, 9, "> yes please, run the tests and commit it", "$ Ran: make test", "The tests pass. Shall I continue?"), deploys(shop))
		id := r.store(tool, wire.RememberRequest{Text: "Run the tests with uv run pytest"}).ID
		r.wait()
		for _, prompt := range []string{"yes please", "ok", "thanks!", "continue", "commit it", "do the same for staging"} {
			equal(t, []string{r.brief(tool, wire.BriefRequest{Prompt: prompt})}, "")
		}
		got := r.brief(tool, wire.BriefRequest{Prompt: "run the tests"})
		inOrder(t, got, "- [", id.Short(), "Run the tests with uv run pytest")
		holds(t, r.brief(tool, wire.BriefRequest{Prompt: "how do I deploy the shop to staging?"}), true, "shipit deploy")
	})
}
