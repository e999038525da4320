package snapshot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cairn/backend/app"
	"cairn/backend/app/apptest"
	"cairn/backend/core/coretest"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/core/snapshot"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const day = 24 * time.Hour

func overview(r *apptest.Rig) wire.SnapshotOverview {
	return apptest.Call(r, (*snapshot.Service).Snapshots, wire.Nothing{})
}

func TestSnapshotsAreTakenWhenDueWhateverTheClockDoes(t *testing.T) {
	r := apptest.New(t)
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
			r.Add("", fmt.Sprint("Fact number ", i))
		}
		r.Pass(step.passes)
		r.Snapshots.Tend(t.Context())
		if got := len(overview(r).Snapshots); got != step.want {
			t.Fatalf("%s: %d snapshots, want %d", step.what, got, step.want)
		}
	}
	if newest := overview(r).Snapshots[0]; !newest.Current {
		t.Errorf("the one from the future is first: %v", newest.Taken)
	}
	r.Configure("", "snapshot-every", "off")
	r.Pass(9 * day)
	if r.Snapshots.Tend(t.Context()); len(overview(r).Snapshots) != 6 {
		t.Error("one was taken with the schedule off")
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
	for _, s := range snapshot.Surplus(2, 2, all) {
		dropped = append(dropped, s.ID)
	}
	coretest.Equal(t, dropped, "safety 3", "2", "8", "401", "500", "older there")
}

func TestASecondFolderCatchesUpAndItsTroubleIsShown(t *testing.T) {
	r, chosen := apptest.New(t), t.TempDir()
	r.Configure("", "snapshot-keep", "1")
	r.Configure("", "snapshot-weeks", "0")
	for _, bad := range []string{"relative", filepath.Join(chosen, "missing"), string(r.Home)} {
		coretest.Refused(r.Snapshots.SetSnapshotFolder(t.Context(), wire.Owner(), wire.SnapshotFolderRequest{Folder: bad}))(t, memory.Invalid)
	}
	folder := coretest.Must(r.Snapshots.SetSnapshotFolder(t.Context(), wire.Owner(), wire.SnapshotFolderRequest{Folder: chosen}))(t).SecondFolder
	nextDay := func(text string) {
		r.Add("", text)
		r.Pass(day)
		r.Snapshots.Tend(t.Context())
	}
	warned := func() bool {
		return strings.Contains(strings.Join(apptest.Call(r, (*app.App).Status, wire.Nothing{}).Warnings, ""), "Connect its disk")
	}
	nextDay("Rent is 900")
	coretest.Check(t, os.Rename(folder, folder+" unplugged"))
	if nextDay("Rent is 950"); !warned() {
		t.Error("status does not mention the unplugged folder")
	}
	coretest.Check(t, os.Rename(folder+" unplugged", folder))
	r.Snapshots.Tend(t.Context())
	if all := overview(r).Snapshots; len(all) != 1 || len(all[0].Paths) != 2 || !all[0].Current || warned() {
		t.Errorf("got %+v", all)
	}
	if left := coretest.Must(r.Snapshots.ForgetSnapshotFolder(t.Context(), wire.Owner(), wire.SnapshotFolderRequest{Folder: chosen}))(t); left.SecondFolder != "" || len(left.Snapshots[0].Paths) != 1 {
		t.Errorf("got %+v", left)
	}
}
