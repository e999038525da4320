package app

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestAGrantExpiresOnAnOpenConnectionAndSaysSo(t *testing.T) {
	r := newRig(t)
	r.blocks("health")
	r.add("health", "The clinic is on Friday")
	grant := func(block string, lasts time.Duration) (wire.ClientInfo, error) {
		return r.Grant(r.ctx, wire.Owner(), wire.GrantRequest{Target: wire.Target{Ref: "zed"}, Block: block, Right: memory.Read, ExpiresAt: r.opts.Clock().Add(lasts)})
	}
	refused(grant("health", -time.Second))(t, memory.Invalid)
	must(grant("health", time.Hour))(t)
	must(grant("personal", 3*time.Hour))(t)
	zed := wire.Caller{Client: "zed"}
	equal(t, r.finds(zed, "clinic", "health"), "The clinic is on Friday")

	toldExpired := func(caller wire.Caller, blocks ...string) {
		t.Helper()
		if _, err := r.Recall(r.ctx, caller, wire.RecallRequest{Query: "clinic", Blocks: blocks}); memory.CodeOf(err) != memory.Denied || !strings.Contains(err.Error(), "expired at") {
			t.Errorf("got %v", err)
		}
	}
	r.pass(2 * time.Hour)
	r.andAfterRestart(func() {
		toldExpired(zed, "health")
		toldExpired(wire.Caller{Client: "zed", Using: "health"})
		equal(t, r.ask(zed, wire.RecallRequest{Query: "clinic"}).Blocks, "personal")
		grants := must(r.Clients(r.ctx, wire.Owner(), wire.Nothing{}))(t).Clients[0].Grants
		equal(t, []bool{grants[0].Expired, grants[1].Expired}, true, false)
	})
	r.pass(2 * time.Hour)
	toldExpired(zed)

	r.client("zed", memory.Read, "health")
	r.pass(10_000 * time.Hour)
	equal(t, r.finds(zed, "clinic"), "The clinic is on Friday")
}

func TestAnArchivedBlockIsReadOnlyOutOfReachAndComesBackWhole(t *testing.T) {
	r := newRig(t, curated)
	r.blocks("kiln")
	zed := r.client("zed", memory.Write, "kiln")
	id := r.add("kiln", "The firing is on 14 March")
	folder := t.TempDir()
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: folder, Block: "kiln"}))(t)
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "kiln"}, Active: true}))(t)
	must(r.ArchiveBlock(r.ctx, wire.Owner(), wire.Target{Ref: "kiln"}))(t)

	later := chat("c", folder, "We chose Postgres for the glazes.")
	r.andAfterRestart(func() {
		equal(t, r.finds(wire.Owner(), "firing"))
		equal(t, r.finds(wire.Owner(), "firing", "kiln"), "The firing is on 14 March")
		equal(t, []string{r.wait().ActiveBlock}, "personal")
		equal(t, []int{r.ingest(wire.IngestOptions{}, later).LeftOut[wire.SkipArchivedBlock]}, 1)
		for _, hint := range []string{
			refused(r.Get(r.ctx, zed, ref(id)))(t, memory.Denied),
			refused(r.Remember(r.ctx, wire.Owner(), wire.RememberRequest{Block: "kiln", Text: "More"}))(t, memory.Invalid),
			refused(r.Forget(r.ctx, wire.Owner(), ref(id)))(t, memory.Invalid),
			refused(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(id), Block: "personal"}))(t, memory.Invalid),
			refused(r.Upkeep(r.ctx, wire.Owner(), wire.BlocksScope{Block: "kiln"}))(t, memory.Invalid),
		} {
			if !strings.Contains(hint, "block unarchive") {
				t.Errorf("the hint is %q", hint)
			}
		}
		refused(r.ArchiveBlock(r.ctx, wire.Owner(), wire.Target{Ref: "personal"}))(t, memory.Invalid)
		refused(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "personal"}))(t, memory.Invalid)
	})

	must(r.UnarchiveBlock(r.ctx, wire.Owner(), wire.Target{Ref: "kiln"}))(t)
	r.ingest(wire.IngestOptions{}, later)
	equal(t, r.finds(zed, "firing"), "The firing is on 14 March")
	equal(t, append(r.said("kiln"), r.wait().ActiveBlock), "We chose Postgres for the glazes.", "kiln")
}
