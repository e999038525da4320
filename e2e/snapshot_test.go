//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestANewMachineNeedsOnlyASnapshotAndTheRecoveryKey(t *testing.T) {
	old := newMachine(t).withoutEmbedder()
	old.json("remember", "Locker word is quillwort")
	old.json("grant", "zed", "personal", "write")
	must(t, os.Mkdir(old.path("stick"), 0o700))
	file := old.json("snapshot", "folder", "stick").Get("snapshots.0.paths.1").String()
	// After the snapshot: its copies must follow the keys, and a later one knows of the revocation.
	old.json("revoke", "zed")
	old.jsonFrom("correct horse battery staple\n", "passphrase", "set")
	old.json("snapshot", "take")
	key := old.jsonFrom("correct horse battery staple\n", "recovery-key").Get("recovery_key").String()
	device := old.read("vault/device-id")
	old.json("stop")
	must(t, os.RemoveAll(old.vault))
	for _, content := range filesUnder(t, old.path("stick")) {
		lacks(t, string(content), "quillwort")
	}

	for _, usedBefore := range []bool{false, true} {
		m := old.with()
		m.useVault(old.path(fmt.Sprint("new-", usedBefore)))
		t.Cleanup(func() { stopService(m.env) })
		if usedBefore {
			m.json("status")
		}
		contains(t, m.fails("snapshot", "restore", file).stderr, "--recovery")
		done := m.jsonFrom(strings.ToLower(key)+"\r\n", "snapshot", "restore", "--recovery", file)
		equal(t, "what was done", done.Get("[new_device,set_aside]").Raw, "[true]")
		m.jsonFrom("correct horse battery staple\n", "unlock")
		equal(t, "memories", m.memories(), []string{"Locker word is quillwort"})
		equal(t, "zed", m.json("clients").Get("clients.0.state").String(), "revoked")
		lacks(t, m.read(filepath.Base(m.vault)+"/device-id"), device)
		equal(t, "second folder", m.json("snapshot").Get("second_folder").String(), filepath.Dir(file))
		m.json("verify")
	}
}

func TestALockedVaultIsRestoredAndKeepsItsPresentPassphrase(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("remember", "Rent is 900")
	m.json("snapshot", "take")
	m.jsonFrom("correct horse battery staple\n", "passphrase", "set")
	m.json("remember", "Parking is free")
	m.json("lock")
	equal(t, "status", m.start(strings.NewReader("wrong horse\n"), "snapshot", "restore", "latest").wait().status, 1)
	m.jsonFrom("correct horse battery staple\n", "snapshot", "restore", "latest")
	contains(t, m.fails("list").stderr, "locked")
	m.jsonFrom("correct horse battery staple\n", "unlock")
	equal(t, "memories", m.memories(), []string{"Rent is 900"})
}

func TestASaveDuringARestoreIsStoredOrFailsOpenly(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("snapshot", "take")
	var savers sync.WaitGroup
	var saved sync.Map
	saving, restored := make(chan struct{}, 1), make(chan struct{})
	for saver := range 3 {
		savers.Go(func() {
			for i, last := 0, false; !last; i++ {
				select {
				case <-restored:
					last = true
				case saving <- struct{}{}:
				default:
				}
				if text := fmt.Sprintf("Saver %d wrote note %d", saver, i); m.run("remember", text).status == 0 {
					saved.Store(text, last)
				}
			}
		})
	}
	for range 5 {
		<-saving
	}
	got := m.run("snapshot", "restore", "latest")
	close(restored)
	savers.Wait()
	equal(t, "status of the restore", got.status, 0)
	now := m.memories()
	before := texts(m.json("snapshot", "diff", m.json("snapshot").Get("snapshots.0.id").String()).Get("differences.#.before.text"))
	if len(now) < 3 || len(before) == 0 {
		t.Errorf("%d saves are from before the restore, and %d from after", len(before), len(now))
	}
	for text, afterwards := range saved.Range {
		if !slices.Contains(now, text.(string)) && (afterwards.(bool) || !slices.Contains(before, text.(string))) {
			t.Errorf("%q was acknowledged and is nowhere", text)
		}
	}
}
