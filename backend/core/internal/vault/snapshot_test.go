package vault

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/core/vaulttest"
	"cairn/backend/memory"
)

var writeSnapshotFixture = flag.Bool("write-snapshot", false, "write the fixture of the present snapshot format")

func take(t *testing.T, v *Vault) Snapshot {
	t.Helper()
	return must(v.TakeSnapshot(t.Context(), schema.OnDemand))(t)
}

// inSnapshot returns a Block's texts as a snapshot has them, which must be sound.
func inSnapshot(t *testing.T, v *Vault, ref string, block memory.ID) (found []string) {
	t.Helper()
	check(t, v.ReadSnapshots(t.Context(), func(list SnapshotList, open func(Snapshot) (*Vault, error)) error {
		copied := must(open(must(list.Find(ref))(t)))(t)
		wantSound(t, copied)
		found = texts(t, copied, block)
		return nil
	}))
	return found
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// secondFolder returns a folder that a user might choose, and the vault's own inside it.
func secondFolder(t *testing.T, v *Vault) (chosen, folder string) {
	t.Helper()
	chosen = filepath.Join(t.TempDir(), "Dropbox")
	check(t, os.MkdirAll(v.SecondFolder(chosen), 0o700))
	check(t, v.CopySnapshots(t.Context(), chosen))
	return chosen, v.SecondFolder(chosen)
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	check(t, os.WriteFile(path, change(must(os.ReadFile(path))(t)), 0o600))
}

func flipNearEnd(data []byte) []byte {
	data[len(data)-2000] ^= 1
	return data
}

func TestASnapshotIsOneStateOfAVaultThatIsBeingWritten(t *testing.T) {
	v, block := seeded(t, Options{})
	var writer sync.WaitGroup
	stop := make(chan struct{})
	writer.Go(func() {
		for i := 0; t.Context().Err() == nil; i++ {
			select {
			case <-stop:
				return
			default:
			}
			_ = v.Write(t.Context(), func(tx *Tx) error {
				one := memory.Memory{ID: memory.NewID(), BlockID: block, Text: fmt.Sprint("quillwort ", i)}
				two := memory.Memory{ID: memory.NewID(), BlockID: block, Text: one.Text}
				return inOrder(func() error { return tx.PutMemory(&one, "", "", "") }, func() error { return tx.PutMemory(&two, "", "", "") })
			})
		}
	})
	add(t, v, block, "quillwort")
	taken := []Snapshot{take(t, v), take(t, v), take(t, v)}
	close(stop)
	writer.Wait()
	for _, s := range taken {
		if held := len(inSnapshot(t, v, s.ID.Short(), block)); held%2 != 1 {
			t.Errorf("%d memories: half a transaction", held)
		}
		if file := must(os.ReadFile(s.Paths[0]))(t); bytes.Contains(file, []byte("quillwort")) || bytes.Contains(file, []byte("CREATE TABLE")) {
			t.Error("plain text in the file")
		}
	}
	if left := must(os.ReadDir(SnapshotFolder(v.dir)))(t); len(left) != len(taken) {
		t.Errorf("the folder holds %v", left)
	}
	wantSound(t, v)
}

func TestADamagedSnapshotIsNamedAndNeverRestored(t *testing.T) {
	for name, c := range map[string]struct {
		damage func([]byte) []byte
		want   string
	}{
		"flipped bit": {flipNearEnd, "checksum"},
		"cut off":     {func(b []byte) []byte { return b[:len(b)-4096] }, "where there should be"},
		"no head":     {func(b []byte) []byte { return b[:40] }, "its head cannot be read"},
		"relabelled":  {func(b []byte) []byte { return bytes.Replace(b, []byte(`"manual"`), []byte(`"safety"`), 1) }, "snapshot"},
	} {
		t.Run(name, func(t *testing.T) {
			v, block := seeded(t, Options{})
			path := take(t, v).Paths[0]
			add(t, v, block, "later")
			rewrite(t, path, c.damage)
			if report := must(v.VerifySnapshot(t.Context(), path))(t); report.OK || !strings.Contains(report.Problems[0], c.want) {
				t.Errorf("got %+v", report)
			}
			check(t, v.Close())
			if _, err := Restore(t.Context(), v.dir, restoration(v, path)); err == nil || memory.CodeOf(err) == memory.Internal {
				t.Errorf("restoring gave %v", err)
			}
			same(t, texts(t, open(t, v.dir, Options{}), block), "later")
		})
	}
}

func TestOnlyASnapshotIsTakenForOne(t *testing.T) {
	dir := t.TempDir()
	for content, want := range map[string]memory.Code{
		"": memory.Invalid, "PK\x03\x04": memory.Invalid, "cairn-snapshot 2\n{}\n": memory.Unavailable,
		"cairn-snapshot 1\n" + `{"id":"../../x","vault":"../y"}` + "\n": memory.Damaged,
		"cairn-snapshot 1\n" + strings.Repeat("[", 1<<20):               memory.Damaged,
	} {
		check(t, os.WriteFile(filepath.Join(dir, "x"), []byte(content), 0o600))
		if _, err := readSnapshot(filepath.Join(dir, "x")); memory.CodeOf(err) != want {
			t.Errorf("%.30q: got %v", content, err)
		}
	}
	if _, err := readSnapshot(dir); memory.CodeOf(err) != memory.Invalid {
		t.Errorf("a folder: got %v", err)
	}
}

func TestEditingReachesEveryCopyOrSaysWhichItCouldNot(t *testing.T) {
	v, block := seeded(t, Options{})
	before := take(t, v)
	m := add(t, v, block, "Locker word is quillwort")
	add(t, v, block, "Rent is 900")
	holding := take(t, v)
	chosen, folder := secondFolder(t, v)
	backup := backupPath(v.dir, 1)
	check(t, os.MkdirAll(filepath.Dir(backup), 0o700))
	must(v.writeCopy(t.Context(), backup, v.keys.Data, 1))(t)
	erase := func(copied *Vault) (changed bool, err error) {
		err = copied.Write(t.Context(), func(tx *Tx) error {
			changed = len(must(tx.History(m.ID))(t)) > 0
			// The identity key has a table that format 1 lacks.
			return inOrder(func() error { return tx.RemoveMemory(m.ID) }, func() error { return tx.ReceiveIdentityKey(randomBytes(keyring.KeySize)) })
		})
		return changed, err
	}
	elsewhere := filepath.Join(folder, filepath.Base(holding.Paths[0]))
	traces := func(path string) bool {
		return bytes.Contains(vaulttest.DecryptSnapshot(t, v.dir, path), []byte("quillwort"))
	}
	if !traces(holding.Paths[0]) || !traces(elsewhere) {
		t.Fatal("the test cannot see into a snapshot")
	}

	check(t, os.Rename(chosen, chosen+" unplugged"))
	done := must(v.EditCopies(t.Context(), erase))(t)
	same(t, done.Changed, holding.Paths[0], backup)
	same(t, done.Unchanged, before.Paths[0])
	if len(done.Unreached) != 1 || done.Unreached[0].Path != folder || traces(holding.Paths[0]) {
		t.Errorf("got %+v", done)
	}
	check(t, os.Rename(chosen+" unplugged", chosen))
	check(t, v.RefreshSnapshots(t.Context()))
	if traces(elsewhere) {
		t.Error("the copy that was unplugged still holds it")
	}
	same(t, inSnapshot(t, v, elsewhere, block), "Rent is 900")

	check(t, v.Close())
	check(t, copyFile(backup, v.Path()))
	check(t, os.Remove(v.anchor.path))
	db := openWriter(v.Path(), v.keys.Data)
	if format := must(formatOf(db))(t); format != 1 || db.Close() != nil {
		t.Errorf("the backup has format %d", format)
	}
	rolledBack := open(t, v.dir, Options{})
	same(t, texts(t, rolledBack, block), "Rent is 900")
	wantSound(t, rolledBack)
}

func TestASecondFolderIsSharedAndMayBeUnplugged(t *testing.T) {
	v, _ := seeded(t, Options{})
	other, _ := seeded(t, Options{})
	offDisk := func() (taken time.Time) {
		check(t, v.Read(t.Context(), func(tx *Queries) (err error) { taken, err = tx.SnapshotOffDisk(); return err }))
		return taken
	}
	taken, theirs := take(t, v), take(t, other)
	nearby := t.TempDir()
	check(t, os.Mkdir(v.SecondFolder(nearby), 0o700))
	if check(t, v.CopySnapshots(t.Context(), nearby)); !offDisk().IsZero() {
		t.Error("a folder on the same disk counts as off it")
	}
	chosen, folder := secondFolder(t, v)
	stray := filepath.Join(folder, filepath.Base(theirs.Paths[0]))
	check(t, copyFile(theirs.Paths[0], stray))

	check(t, os.Rename(folder, folder+" unplugged"))
	if err := v.CopySnapshots(t.Context(), chosen); memory.CodeOf(err) != memory.Unavailable || exists(folder) || !offDisk().Equal(taken.Taken) {
		t.Errorf("got %v, off the disk since %v", err, offDisk())
	}
	check(t, os.Rename(folder+" unplugged", folder))
	check(t, v.DeleteSnapshots(t.Context(), func(list SnapshotList) ([]Snapshot, error) { return list.Snapshots, nil }))
	if left := must(os.ReadDir(folder))(t); len(left) != 1 || !exists(stray) || !offDisk().IsZero() {
		t.Errorf("left %v, off the disk since %v", left, offDisk())
	}
}

func TestSnapshotsFollowTheVaultsKeys(t *testing.T) {
	v, block := seeded(t, Options{})
	add(t, v, block, "Rent is 900")
	path, former := take(t, v).Paths[0], must(v.keys.RecoveryKey())(t)
	check(t, v.Close())
	check(t, Rotate(t.Context(), v.keys, keyring.Rotation{NewRecoveryKey: true}))
	v = open(t, v.dir, Options{})
	same(t, inSnapshot(t, v, "latest", block), "Rent is 900")

	check(t, v.RefreshSnapshots(t.Context()))
	dir := t.TempDir()
	if _, err := Restore(t.Context(), dir, byRecoveryKey(path, former)); memory.CodeOf(err) != memory.Denied {
		t.Errorf("the replaced recovery key gave %v", err)
	}
	must(Restore(t.Context(), dir, byRecoveryKey(path, must(v.keys.RecoveryKey())(t))))(t)
	moved := open(t, dir, Options{})
	same(t, texts(t, moved, block), "Rent is 900")
	if moved.device == v.device || moved.id != v.id {
		t.Errorf("device %s of vault %s", moved.device, moved.id)
	}
}

func TestEveryReleasedSnapshotFormatRestores(t *testing.T) {
	for version := 1; version <= snapshotVersion; version++ {
		path := must(filepath.Abs(fmt.Sprintf("testdata/snapshot-%d", version)))(t)
		if *writeSnapshotFixture && version == snapshotVersion {
			v, block := seeded(t, Options{})
			add(t, v, block, "Đà Nẵng → café ★")
			v.format = 1 // so that restoring it upgrades it too
			check(t, copyFile(take(t, v).Paths[0], path+snapshotSuffix))
			check(t, os.WriteFile(path+".recovery", []byte(must(v.keys.RecoveryKey())(t)+"\n"), 0o600))
		}
		dir := t.TempDir()
		must(Restore(t.Context(), dir, byRecoveryKey(path+snapshotSuffix, string(must(os.ReadFile(path+".recovery"))(t)))))(t)
		v := open(t, dir, Options{})
		wantSound(t, v)
		same(t, texts(t, v, firstBlock(t, v)), "Đà Nẵng → café ★")
	}
}

func firstBlock(t *testing.T, v *Vault) (id memory.ID) {
	t.Helper()
	check(t, v.Read(t.Context(), func(tx *Queries) error {
		id = must(tx.ReadCatalog())(t).Blocks[0].ID
		return nil
	}))
	return id
}
