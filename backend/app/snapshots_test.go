package app

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"cairn/backend/core/access"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/core/snapshot"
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
	r.Service = must(Open(r.ctx, r.opts))(r.t)
	check(r.t, err)
	return done
}

func TestSnapshotsAreTakenWhenDueWhateverTheClockDoes(t *testing.T) {
	r := newRig(t)
	for i, step := range []struct {
		what   string
		change bool
		passes time.Duration
		want   int
	}{
		{"a new vault", true, 0, 0},
		{"an hour old", false, time.Hour, 1},
		{"nothing changed", false, 3 * day, 1},
		{"changed", true, 0, 2},
		{"too soon", true, day - time.Hour, 2},
		{"a day on", false, time.Hour, 3},
		{"ten years ahead", true, 3650 * day, 4},
		{"back again", true, -3650 * day, 5},
		{"too soon after that", true, time.Hour, 5},
		{"a day after that", false, day, 6},
	} {
		if step.change {
			r.add("", fmt.Sprint("Fact number ", i))
		}
		r.pass(step.passes)
		r.tendSnapshots(r.ctx)
		if got := len(r.snapshotList().Snapshots); got != step.want {
			t.Fatalf("%s: %d snapshots, want %d", step.what, got, step.want)
		}
	}
	if newest := r.snapshotList().Snapshots[0]; !newest.Current {
		t.Errorf("the one from the future is first: %v", newest.Taken)
	}
	r.set("", "snapshot-every", "off")
	r.pass(9 * day)
	if r.tendSnapshots(r.ctx); len(r.snapshotList().Snapshots) != 6 {
		t.Error("one was taken with the schedule off")
	}
}

func TestTheScheduleRunsByItself(t *testing.T) {
	r := newRig(t)
	r.pass(day)
	r.set("", "snapshot-every", "6 hours")
	for revision := int64(0); len(r.snapshotList().Snapshots) == 0; {
		revision = must(r.Changes(r.ctx, wire.Owner(), wire.ChangesRequest{revision}))(t).Revision
	}
	for _, typed := range []string{"", "1s", "1m", "-1h", "often", "99999999999999999999d"} {
		refused(r.Set(r.ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{"snapshot-every"}, Value: typed}))(t, memory.Invalid)
	}
}

func TestRetention(t *testing.T) {
	sunday := time.Date(2026, 3, 29, 12, 0, 0, 0, time.UTC)
	var all []vault.Snapshot
	add := func(name string, daysAgo int, reason schema.SnapshotReason, folder string) {
		all = append(all, vault.Snapshot{Snapshot: schema.Snapshot{
			ID: memory.ID(name), Taken: sunday.AddDate(0, 0, -daysAgo), Reason: reason, Elsewhere: name == "theirs", Paths: []string{folder + "/x"},
		}})
	}
	for i := range 4 {
		add(fmt.Sprint("safety ", i), 0, schema.BeforeRestore, "here")
	}
	for _, days := range []int{0, 1, 2, 7, 8, 400, 401, 500} {
		add(fmt.Sprint(days), days, schema.OnSchedule, "here")
	}
	add("by hand", 600, schema.OnDemand, "here")
	add("last on a full disk", 700, schema.OnSchedule, "there")
	add("older there", 701, schema.OnSchedule, "there")
	add("theirs", 800, schema.OnSchedule, "there")
	var dropped []memory.ID
	for _, s := range (snapshot.snapshotPlan{keep: 2, weeks: 2}).surplus(all) {
		dropped = append(dropped, s.ID)
	}
	equal(t, dropped, "safety 3", "2", "8", "401", "500", "older there")
}

func TestASecondFolderCatchesUpAndItsTroubleIsShown(t *testing.T) {
	r, chosen := newRig(t), t.TempDir()
	r.set("", "snapshot-keep", "1")
	r.set("", "snapshot-weeks", "0")
	for _, bad := range []string{"relative", filepath.Join(chosen, "missing"), string(r.opts.Home)} {
		refused(r.SetSnapshotFolder(r.ctx, wire.Owner(), wire.SnapshotFolderRequest{bad}))(t, memory.Invalid)
	}
	folder := must(r.SetSnapshotFolder(r.ctx, wire.Owner(), wire.SnapshotFolderRequest{chosen}))(t).SecondFolder
	nextDay := func(text string) {
		r.add("", text)
		r.pass(day)
		r.tendSnapshots(r.ctx)
	}
	warned := func() bool { return r.warnsOf("Connect its disk") }
	nextDay("Rent is 900")
	check(t, os.Rename(folder, folder+" unplugged"))
	if nextDay("Rent is 950"); !warned() {
		t.Error("status does not mention the unplugged folder")
	}
	check(t, os.Rename(folder+" unplugged", folder))
	r.tendSnapshots(r.ctx)
	if all := r.snapshotList().Snapshots; len(all) != 1 || len(all[0].Paths) != 2 || !all[0].Current || warned() {
		t.Errorf("got %+v", all)
	}
	if left := must(r.ForgetSnapshotFolder(r.ctx, wire.Owner(), wire.SnapshotFolderRequest{chosen}))(t); left.SecondFolder != "" || len(left.Snapshots[0].Paths) != 1 {
		t.Errorf("got %+v", left)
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
	must(r.DeleteBlock(r.ctx, wire.Owner(), wire.Target{"orchard"}))(t)
	r.ingest(wire.IngestOptions{Block: "work"}, chat("c1", "", "We ship on Fridays", "Noted"))
	second := r.snapshot()
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{ref(locker), wire.MemoryAccess{Sealed: new(true)}}))(t)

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
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{ref(wide), wire.MemoryAccess{Visibility: new(memory.Public)}}))(t)
	r.ingest(wire.IngestOptions{Block: "work"}, chat("c1", "", "My diagnosis is marsh fever"))
	r.set("work", "endpoint", "true")
	taken := r.snapshot()

	must(r.Forget(r.ctx, wire.Owner(), ref(rent)))(t)
	r.add("work", "Parking is free")
	must(r.Revoke(r.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{"revoked"}}))(t)
	must(r.PauseClient(r.ctx, wire.Owner(), wire.PauseRequest{wire.Target{"paused"}, true}))(t)
	must(r.RemoveClient(r.ctx, wire.Owner(), wire.Target{"removed"}))(t)
	r.client("narrowed", memory.Read, "work")
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{ref(salary), wire.MemoryAccess{Deny: []string{"kept"}}}))(t)
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{ref(locker), wire.MemoryAccess{Sealed: new(true)}}))(t)
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{ref(wide), wire.MemoryAccess{Visibility: new(memory.Private)}}))(t)
	must(r.SetAccess(r.ctx, wire.Owner(), wire.AccessRequest{ref(r.add("work", "My diagnosis is marsh fever")), wire.MemoryAccess{Sealed: new(true)}}))(t)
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
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{"work"}, MessageDays: new(30)}))(t)
	taken := r.snapshot()
	must(r.UpdateBlock(r.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{"work"}, MessageDays: new(365)}))(t)
	r.blocks("newer")
	for _, name := range []string{"personal", "work"} {
		must(r.ArchiveBlock(r.ctx, wire.Owner(), wire.Target{name}))(t)
	}
	r.restoreSnapshot(taken)
	for _, name := range []string{"personal", "work"} {
		refused(r.Recall(r.ctx, client, wire.RecallRequest{Query: "rent", Blocks: []string{name}}))(t, memory.Denied)
	}
	if c := r.Catalog(); len(c.OpenBlocks()) != 1 || access.Named(c.LiveBlocks(), "work").MessageDays != 365 {
		t.Errorf("got %+v", c.Blocks)
	}
}
