package app

import (
	"fmt"
	"testing"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/core/session"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const day = 24 * time.Hour

func (r *rig) snapshot() string {
	r.t.Helper()
	return must(r.TakeSnapshot(r.ctx, wire.Owner(), wire.Nothing{}))(r.t).ID.Short()
}

func (r *rig) snapshotList() wire.SnapshotOverview {
	r.t.Helper()
	return must(r.Snapshots(r.ctx, wire.Owner(), wire.Nothing{}))(r.t)
}

func (r *rig) restoreSnapshot(ref string) wire.SnapshotRestored {
	r.t.Helper()
	check(r.t, r.Close())
	done, err := session.RestoreSnapshot(r.ctx, r.opts, wire.RestoreRequest{Snapshot: ref})
	r.reopen()
	check(r.t, err)
	return done
}

func TestTheScheduleRunsByItself(t *testing.T) {
	r := newRig(t)
	r.pass(day)
	r.set("", "snapshot-every", "6 hours")
	for revision := int64(0); len(r.snapshotList().Snapshots) == 0; {
		revision = must(r.Changes(r.ctx, wire.Owner(), wire.ChangesRequest{After: revision}))(t).Revision
	}
	for _, typed := range []string{"", "1s", "1m", "-1h", "often", "99999999999999999999d"} {
		refused(r.Set(r.ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{Ref: "snapshot-every"}, Value: typed}))(t, memory.Invalid)
	}
}

func TestDiffShowsBothSides(t *testing.T) {
	r := newRig(t)
	r.blocks("work", "orchard")
	rent, lift, locker := r.add("", "Rent is 900"), r.add("work", "The lift is broken"), r.add("", "Locker word is quillwort")
	r.add("orchard", "Prune in February")
	r.add("", "Unchanged")
	first := r.snapshot()
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(rent), Text: new("Rent is 950")}))(t)
	must(r.Forget(r.ctx, wire.Owner(), ref(lift)))(t)
	must(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{Ref: "orchard"}))(t)
	r.ingest(wire.IngestOptions{Block: "work"}, chat("c1", "", "We ship on Fridays", "Noted"))
	second := r.snapshot()
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(locker), MemoryAccess: wire.MemoryAccess{Sealed: new(true)}}))(t)

	lines := func(req wire.DiffRequest) (lines []string) {
		for _, d := range must(r.DiffSnapshots(r.ctx, wire.Owner(), req))(t).Differences {
			lines = append(lines, fmt.Sprint(d.Change, " ", d.Kind, " ", d.Before, " ", d.After, " ", d.Fields))
		}
		return lines
	}
	equal(t, lines(wire.DiffRequest{From: first, To: second}),
		"removed block &{orchard  false  0} <nil> []",
		"removed memory &{orchard Prune in February false current 0} <nil> []",
		"changed memory &{work The lift is broken false current 0} &{work The lift is broken false forgotten 0} [state]",
		"changed memory &{personal Rent is 900 false current 0} &{personal Rent is 950 false current 0} [text]",
		"added conversation <nil> &{work  false  2} []")
	equal(t, lines(wire.DiffRequest{From: second}), "changed memory &{personal  true current 0} &{personal  true current 0} [sealed]")
	equal(t, lines(wire.DiffRequest{From: "now", To: "now"}))
	if diff := must(r.DiffSnapshots(r.ctx, wire.Owner(), wire.DiffRequest{From: second, To: first, Block: "Work", Limit: 1}))(t); len(diff.Differences) != 1 || diff.Changed != 1 || diff.Removed != 1 {
		t.Errorf("got %+v", diff)
	}
	refused(r.DiffSnapshots(r.ctx, wire.Owner(), wire.DiffRequest{From: "0badc0de"}))(t, memory.NotFound)
	refused(r.DiffSnapshots(r.ctx, r.client("zed", memory.Write, "work"), wire.DiffRequest{From: first}))(t, memory.Denied)
}

func TestARestoreBringsBackMemoriesButNoRightThatWasTakenAway(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	clients := map[string]wire.Caller{}
	for _, name := range []string{"kept", "revoked", "paused", "narrowed", "removed"} {
		clients[name] = r.client(name, memory.Write, "work")
	}
	rent, salary, locker := r.add("work", "Rent is 900"), r.add("work", "Salary is 70000"), r.add("work", "Locker word is quillwort")
	wide := r.add("work", "The office is in Ghent")
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(wide), MemoryAccess: wire.MemoryAccess{Visibility: new(memory.Public)}}))(t)
	r.ingest(wire.IngestOptions{Block: "work"}, chat("c1", "", "My diagnosis is marsh fever"))
	r.set("work", "endpoint", "true")
	taken := r.snapshot()

	must(r.Forget(r.ctx, wire.Owner(), ref(rent)))(t)
	r.add("work", "Parking is free")
	must(r.Revoke(r.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{Ref: "revoked"}}))(t)
	must(r.PauseClient(r.ctx, wire.Owner(), wire.PauseRequest{Target: wire.Target{Ref: "paused"}, Paused: true}))(t)
	must(r.RemoveClient(r.ctx, wire.Owner(), wire.Target{Ref: "removed"}))(t)
	r.client("narrowed", memory.Read, "work")
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(salary), MemoryAccess: wire.MemoryAccess{Deny: []string{"kept"}}}))(t)
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(locker), MemoryAccess: wire.MemoryAccess{Sealed: new(true)}}))(t)
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(wide), MemoryAccess: wire.MemoryAccess{Visibility: new(memory.Private)}}))(t)
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{Target: ref(r.add("work", "My diagnosis is marsh fever")), MemoryAccess: wire.MemoryAccess{Sealed: new(true)}}))(t)
	r.set("work", "endpoint", "false")
	r.set("", settings.PausedKey, "true")
	r.blocks("acme")
	project := t.TempDir()
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: project, Block: "acme"}))(t)

	done := r.restoreSnapshot(taken)
	equal(t, r.finds(clients["kept"], "rent"), "Rent is 900")
	for _, query := range []string{"parking", "salary", "quillwort", "marsh fever"} {
		equal(t, r.finds(clients["kept"], query))
	}
	equal(t, r.finds(clients["narrowed"], "salary"), "Salary is 70000")
	refused(r.Remember(r.ctx, clients["narrowed"], wire.RememberRequest{Text: "Lunch is at noon"}))(t, memory.Denied)
	for _, caller := range []wire.Caller{clients["revoked"], clients["paused"], clients["removed"], {Client: "kept", Folders: []string{project}}} {
		refused(r.Recall(r.ctx, caller, wire.RecallRequest{Query: "rent"}))(t, memory.Denied)
	}
	if c := r.Catalog(); r.get(wide).Visibility != memory.Private || access.Named(c.LiveBlocks(), "work").Endpoint || !c.Enabled(settings.CapturePaused) || access.Named(c.LiveBlocks(), "acme") != nil {
		t.Errorf("got %+v", c)
	}
	equal(t, []string{must(r.Reveal(r.ctx, wire.Owner(), ref(locker)))(t).Text}, "Locker word is quillwort")

	r.restoreSnapshot(done.Safety.ID.Short())
	equal(t, r.finds(clients["kept"], "parking"), "Parking is free")
	equal(t, r.finds(clients["kept"], "rent"))
}

func TestARestoreLeavesBlocksArchivedAndLimitedAsTheyNowAre(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	client := r.client("zed", memory.Write, "personal", "work")
	r.add("", "Rent is 900")
	r.add("work", "Rent of the office is 3000")
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "work"}, MessageDays: new(30)}))(t)
	taken := r.snapshot()
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "work"}, MessageDays: new(365)}))(t)
	r.blocks("newer")
	for _, name := range []string{"personal", "work"} {
		must(r.ArchiveBlock(r.ctx, wire.Owner(), wire.Target{Ref: name}))(t)
	}
	r.restoreSnapshot(taken)
	for _, name := range []string{"personal", "work"} {
		refused(r.Recall(r.ctx, client, wire.RecallRequest{Query: "rent", Blocks: []string{name}}))(t, memory.Denied)
	}
	if c := r.Catalog(); len(c.OpenBlocks()) != 1 || access.Named(c.LiveBlocks(), "work").MessageDays != 365 {
		t.Errorf("got %+v", c.Blocks)
	}
}
