package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestErasureReachesEveryPageOfEveryCopy(t *testing.T) {
	// Opening a vault of format 1 leaves a backup of that format.
	r := newRig(t, func(opts *core.Options) {
		check(t, os.CopyFS(string(opts.Home), os.DirFS(filepath.Join(fixtureDir(1), "home"))))
	})
	second := t.TempDir()
	must(r.SetSnapshotFolder(r.ctx, wire.Owner(), wire.SnapshotFolderRequest{Folder: second}))(t)
	var many []string
	for i := range 300 {
		many = append(many, fmt.Sprintf("Note %d is about %s", i, strings.Repeat([]string{"Quillwort ", "ferns ", "moss "}[i%3], 1+i*i%700)))
	}
	r.ingest(wire.IngestOptions{Block: "personal"}, notes(many...))
	r.snapshot()
	r.restart()
	r.add("personal", "The quillwort is in the WAL")
	equal(t, r.traces("quillwort", second), "backups", "second folder", "snapshots", "vault", "wal")

	done := r.erase(memory.OfPhrase, "quillwort")
	equal(t, r.traces("quillwort", second))
	equal(t, r.traces("rent is 950", second), "backups", "second folder", "snapshots", "vault")
	if done.Copies < 5 || done.Erased.Memories != 102 || done.FinishedAt.IsZero() {
		t.Errorf("got %+v", done)
	}
	r.verifySnapshots()

	// The backup is still of format 1, and sound: the rig verifies it once it has been upgraded again.
	check(t, r.Close())
	if back := must(session.RollBack(r.opts.Home, nil, schema.Secret{}))(t); back.Format != 1 {
		t.Errorf("got %+v", back)
	}
	r.reopen()
	equal(t, r.finds(wire.Owner(), "quillwort"))
	equal(t, r.finds(wire.Caller{Client: "editor"}, "rent"), "Rent is 950")
}

func TestAnErasureThatWasCutShortFinishesAtTheNextStart(t *testing.T) {
	r := newRig(t)
	r.add("", "Locker word is quillwort")
	r.snapshot()
	check(t, r.Close())
	coretest.BeginErasure(t, r.opts.Home, "quillwort")
	equal(t, r.traces("quillwort"), "snapshots")

	r.reopen()
	r.until("it is finished", func() bool {
		return !must(r.Erasures(r.ctx, wire.Owner(), wire.Nothing{}))(t).Erasures[0].FinishedAt.IsZero()
	})
	equal(t, r.traces("quillwort"))
}

func TestMessagesExpireAndTheirMemoriesStay(t *testing.T) {
	r := newRig(t, curated)
	r.blocks("work")
	old := saidOn("2020-03-02", titled("Zymurgy", chat("old", "", "I work at Larkmoor Brewing.", "How very sphagnous")))
	undated := chat("undated", "", "Talk of quinces")
	r.ingest(wire.IngestOptions{Block: "work"}, old, undated)
	r.ingest(wire.IngestOptions{Block: "personal"}, saidOn("2020-03-02", chat("other", "", "Kept for good")))
	r.wait()
	if past := must(r.PreviewExpiry(r.ctx, wire.Owner(), wire.ExpiryRequest{Target: wire.Target{Ref: "work"}, Days: 30}))(t); past.Messages != 2 {
		t.Errorf("got %+v", past)
	}
	refused(r.Set(r.ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{Ref: "keep-messages"}, Value: "-1", Block: "work"}))(t, memory.Invalid)
	r.leavesNoTrace(func() {
		r.set("work", "keep-messages", "30")
		equal(t, r.finds(wire.Owner(), "sphagnous"))
		r.wait()
	}, "sphagnous", "zymurgy")
	equal(t, r.said("work"), "Talk of quinces")
	r.holding("work", "Larkmoor")

	// History that arrives too old is read before it goes.
	r.ingest(wire.IngestOptions{Block: "work"}, saidOn("2021-01-05", chat("late", "", "I prefer tabs over spaces.")))
	r.wait()
	r.holding("work", "tabs")
	equal(t, r.said("work"), "Talk of quinces")

	r.pass(31 * 24 * time.Hour)
	r.restart()
	r.until("it has expired", func() bool { return len(r.said("work")) == 0 })
	r.set("work", "keep-messages", "0")
	if again := r.ingest(wire.IngestOptions{Block: "work"}, old, undated); again.LeftOut[wire.SkipExpired] != 3 {
		t.Errorf("got %+v", again)
	}
	equal(t, slices.Concat(r.said("work"), r.said("personal")), "Kept for good")
}
