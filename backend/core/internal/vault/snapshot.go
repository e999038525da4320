package vault

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	snapshotsName = "snapshots"
	workName      = ".work"
	stampLayout   = "20060102T150405Z"
)

// A Snapshot is the vault as it was at one moment.
type Snapshot struct {
	schema.Snapshot

	files []snapshotFile
}

func unreached(path string, err error) schema.Unreached {
	return schema.Unreached{Path: path, Reason: wire.MessageOf(err)}
}

// A SnapshotList is what the snapshot folders hold of one vault.
type SnapshotList struct {
	// Snapshots are in order, newest first, with this machine's before any other's.
	Snapshots []Snapshot         `json:"snapshots"`
	Unreached []schema.Unreached `json:"unreached"`
}

// SnapshotFolder returns where the vault in dir keeps its snapshots.
func SnapshotFolder(dir string) string { return filepath.Join(dir, snapshotsName) }

// Snapshots lists the vault's snapshots, in its own folder and in every second folder that it has used.
func (v *Vault) Snapshots(ctx context.Context) (list SnapshotList, err error) {
	err = v.Read(ctx, func(tx *Queries) error {
		folders, err := tx.snapshotFolders()
		if err != nil {
			return err
		}
		head, err := tx.loadHead()
		list = listSnapshots(v.id, v.device, SnapshotFolder(v.dir), folders)
		for i, s := range list.Snapshots {
			list.Snapshots[i].Current = s.files[0].State == hex.EncodeToString(head.Hash)
		}
		return err
	})
	return list, err
}

// SnapshotsIn lists the snapshots in the folder of a vault that need not be open.
func SnapshotsIn(dir string) SnapshotList {
	return listSnapshots("", storedDevice(dir), SnapshotFolder(dir), nil)
}

func storedDevice(dir string) memory.ID {
	stored, _ := os.ReadFile(filepath.Join(dir, deviceName))
	return memory.ID(strings.TrimSpace(string(stored)))
}

// listSnapshots reads the heads of a vault's snapshots. With no vault named, it takes those of any.
func listSnapshots(vault, device memory.ID, own string, others []string) SnapshotList {
	list := SnapshotList{Snapshots: []Snapshot{}, Unreached: []schema.Unreached{}}
	var files []snapshotFile
	folders := append([]string{own}, others...)
	for i, folder := range folders {
		if slices.Index(folders, folder) < i {
			continue
		}
		entries, err := os.ReadDir(folder)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && folder != own:
			list.Unreached = append(list.Unreached, unreached(folder, errUnplugged(folder)))
		case err != nil && !missing:
			list.Unreached = append(list.Unreached, unreached(folder, err))
		}
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), snapshotSuffix) || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			file, err := readSnapshot(filepath.Join(folder, entry.Name()))
			if err == nil && (vault == "" || file.Vault == vault) {
				files = append(files, file)
			} else if err != nil && strings.HasPrefix(entry.Name(), snapshotPrefix(vault)) {
				list.Unreached = append(list.Unreached, unreached(file.path, err))
			}
		}
	}
	slices.SortStableFunc(files, func(a, b snapshotFile) int {
		if (a.Device == device) != (b.Device == device) {
			return map[bool]int{true: -1, false: 1}[a.Device == device]
		}
		return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(b.ID, a.ID), cmp.Compare(b.Revision, a.Revision))
	})
	for _, file := range files {
		if last := len(list.Snapshots) - 1; last < 0 || list.Snapshots[last].ID != file.ID {
			list.Snapshots = append(list.Snapshots, file.snapshot(device))
		} else {
			s := &list.Snapshots[last]
			s.Paths, s.files = append(s.Paths, file.path), append(s.files, file)
		}
	}
	return list
}

func (f snapshotFile) snapshot(device memory.ID) Snapshot {
	return Snapshot{files: []snapshotFile{f}, Snapshot: schema.Snapshot{
		ID: f.ID, Taken: f.Taken, Reason: f.Reason, Bytes: f.start + f.Bytes, Elsewhere: f.Device != device,
		Paths: []string{f.path},
	}}
}

// Find returns the snapshot that ref names: an id, a short id, "latest", or the full path of a file or folder, listed or not.
// The latest is never a safety snapshot, so restoring it twice does not undo the first time.
func (l SnapshotList) Find(ref string) (Snapshot, error) {
	ref = strings.TrimSpace(ref)
	if filepath.IsAbs(ref) {
		if info, err := os.Stat(ref); err == nil && info.IsDir() {
			return latestIn(ref)
		}
		file, err := readSnapshot(ref)
		return file.snapshot(file.Device), err
	}
	ref = strings.ToLower(ref)
	for _, s := range l.Snapshots {
		if ref == "latest" && s.Reason != schema.BeforeRestore || ref == string(s.ID) || ref == s.ID.Short() {
			return s, nil
		}
	}
	if ref == "latest" {
		return Snapshot{}, memory.Errorf(memory.NotFound, "There is no snapshot here.").
			WithHint("If you have one in another folder, name its file. `cairn snapshot take` takes a new one.")
	}
	return Snapshot{}, memory.Errorf(memory.NotFound, "There is no snapshot %q.", memory.Head(ref, memory.MaxNameRunes)).
		WithHint("Use an id from `cairn snapshot list`, or the path of a snapshot's file.")
}

// withSnapshots runs use while nothing else touches the snapshots, with an empty folder for encrypted work files.
func (v *Vault) withSnapshots(ctx context.Context, use func(list SnapshotList, work string) error) error {
	v.snapshotting.Lock()
	defer v.snapshotting.Unlock()
	list, err := v.Snapshots(ctx)
	if err != nil {
		return err
	}
	return withWorkFolder(v.dir, func(work string) error { return use(list, work) })
}

func withWorkFolder(dir string, use func(work string) error) error {
	work := filepath.Join(SnapshotFolder(dir), workName)
	removeDrafts(SnapshotFolder(dir), 0)
	defer os.RemoveAll(work)
	// A failure shows when the folder is first needed, so that deleting snapshots works on a full disk.
	_, _ = os.RemoveAll(work), os.MkdirAll(work, 0o700)
	return use(work)
}

// removeDrafts deletes the half-written snapshots that a crash left, unless they were written to within idle.
func removeDrafts(folder string, idle time.Duration) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if draft, _ := filepath.Match(".cairn-*"+snapshotSuffix+".*.tmp", entry.Name()); draft {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()).Abs() >= idle {
				_ = os.Remove(filepath.Join(folder, entry.Name()))
			}
		}
	}
}

// TakeSnapshot writes the vault, as it is at one moment, to its snapshot folder. Writes go on meanwhile.
func (v *Vault) TakeSnapshot(ctx context.Context, reason schema.SnapshotReason) (taken Snapshot, err error) {
	err = v.withSnapshots(ctx, func(list SnapshotList, work string) (err error) {
		taken, err = v.takeSnapshot(ctx, reason, list, work)
		return err
	})
	return taken, err
}

func (v *Vault) takeSnapshot(ctx context.Context, reason schema.SnapshotReason, others SnapshotList, work string) (Snapshot, error) {
	head := snapshotHead{Keyring: v.keys.Encode(), snapshotLabel: snapshotLabel{
		ID: memory.NewID(), Vault: v.id, Device: v.device, Number: 1, Taken: v.clock().UTC().Truncate(time.Millisecond), Reason: reason,
	}}
	for _, s := range others.Snapshots {
		head.Number = max(head.Number, s.files[0].Number+1)
	}
	var file snapshotFile
	path := filepath.Join(SnapshotFolder(v.dir), head.fileName())
	err := explain(inOrder(
		func() error { return home.CheckRoom(v.dir, 2*v.usedBytes()) },
		func() error { return v.rememberDataKey(ctx) },
		func() error { return v.writeSnapshot(ctx, head, v.keys.Data, work, path) },
		func() (err error) { file, err = readSnapshot(path); return err },
	))
	if err != nil && memory.CodeOf(err) != memory.Damaged && ctx.Err() == nil {
		err = memory.Errorf(memory.Unavailable, "No snapshot could be taken: %w.", causeOf(err)).
			WithHint("Check that %s can be written to, and that its disk has room for two copies of the vault.", SnapshotFolder(v.dir))
	}
	return file.snapshot(v.device), err
}

// usedBytes is about how large a copy will be, or 0 if that cannot be read.
func (v *Vault) usedBytes() (bytes int64) {
	_ = v.readers.QueryRow("SELECT (page_count - freelist_count) * 4096 FROM pragma_page_count, pragma_freelist_count").Scan(&bytes)
	return bytes
}

// causeOf strips the advice from an error that is about to be given other advice.
func causeOf(err error) error {
	if known, ok := errors.AsType[*memory.Error](err); ok {
		return cmp.Or(known.Unwrap(), errors.New(strings.TrimSuffix(known.Message, ".")))
	}
	return err
}

// writeSnapshot writes the vault under a new key, and that key under dataKey, which the head's keyring must hold.
func (v *Vault) writeSnapshot(ctx context.Context, head snapshotHead, dataKey []byte, work, path string) error {
	key, file := randomBytes(keyring.KeySize), snapshotFile{snapshotHead: head, path: filepath.Join(work, "export.db")}
	defer clear(key)
	defer os.Remove(file.path)
	last, err := v.writeCopy(ctx, file.path, key, v.format)
	if err != nil {
		return err
	}
	file.State = cmp.Or(file.State, hex.EncodeToString(last.Hash))
	return inOrder(file.measure, func() error { return file.wrap(dataKey, key) }, func() error { return file.writeTo(path) })
}

func (v *Vault) rememberDataKey(ctx context.Context) error {
	return v.Write(ctx, func(tx *Tx) error { return tx.keepDataKey(v.keys.Data) })
}

func (tx *Tx) keepDataKey(key []byte) error {
	return tx.exec("INSERT OR IGNORE INTO snapshot_keys VALUES (?)", key)
}

// dataKeys returns the present data key, and those of the earlier ones that can be read.
func (v *Vault) dataKeys(ctx context.Context) (known [][]byte) {
	_ = v.Read(ctx, func(tx *Queries) (err error) {
		known, err = column[[]byte](tx, "SELECT key FROM snapshot_keys")
		return err
	})
	return append([][]byte{v.keys.Data}, known...)
}

// DeleteSnapshots removes the files of the snapshots that choose returns.
func (v *Vault) DeleteSnapshots(ctx context.Context, choose func(SnapshotList) ([]Snapshot, error)) error {
	return v.withSnapshots(ctx, func(list SnapshotList, _ string) error {
		chosen, err := choose(list)
		for _, s := range chosen {
			for _, path := range s.Paths {
				if failure := os.Remove(path); failure != nil && err == nil {
					err = memory.Errorf(memory.Unavailable, "A snapshot could not be deleted: %w.", failure).
						WithHint("Check that its folder can be written to.")
				}
			}
		}
		if len(chosen) == 0 {
			return err
		}
		noteErr := v.noteFolders(ctx) // even after a failure, since others may have gone
		return cmp.Or(err, noteErr)
	})
}
