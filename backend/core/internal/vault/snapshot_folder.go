package vault

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// draftIdle spares the snapshot that another machine is writing to a second folder.
const draftIdle = time.Hour

// SecondFolder returns where this vault's snapshots go inside the folder that the user chose. Other
// vaults get other folders there, and an empty mount point is told from a connected disk by its absence.
func (v *Vault) SecondFolder(chosen string) string {
	return filepath.Join(chosen, snapshotPrefix(v.id))
}

func errUnplugged(folder string) error {
	return memory.Errorf(memory.Unavailable, "The second folder for snapshots, %s, is not there.", folder).
		WithHint("Connect its disk. If it is gone for good, choose a folder again with `cairn snapshot folder`.")
}

// CopySnapshots gives the second folder each snapshot that it lacks, newest first.
func (v *Vault) CopySnapshots(ctx context.Context, chosen string) error {
	folder := v.SecondFolder(chosen)
	if _, err := os.Stat(folder); err != nil {
		return errUnplugged(folder)
	}
	// Before any file goes there, so that erasure never overlooks one.
	if err := v.Write(ctx, func(tx *Tx) error {
		return tx.exec("INSERT OR IGNORE INTO snapshot_folders VALUES (?, 0, NULL)", folder)
	}); err != nil {
		return err
	}
	return v.withSnapshots(ctx, func(list SnapshotList, _ string) (failure error) {
		removeDrafts(folder, draftIdle)
		for _, s := range list.Snapshots {
			if ctx.Err() != nil || s.in(folder) || !s.in(SnapshotFolder(v.dir)) {
				continue
			}
			err := home.CheckRoom(folder, s.Bytes)
			if err == nil {
				err = s.files[0].writeTo(filepath.Join(folder, s.files[0].fileName()))
			}
			if memory.CodeOf(err) == memory.Damaged {
				failure = cmp.Or(failure, err)
			} else if err != nil {
				failure = memory.Errorf(memory.Unavailable, "A snapshot could not be copied to the second folder: %w.", err).
					WithHint("Check that its disk has free space and can be written to.")
				break
			}
		}
		noteErr := v.noteFolders(ctx) // even after a failure, since others may have been copied
		return cmp.Or(failure, noteErr)
	})
}

func (s Snapshot) in(folder string) bool { return slices.Contains(s.Folders(), folder) }

func (tx *Queries) snapshotFolders() ([]string, error) {
	return column[string](tx, "SELECT path FROM snapshot_folders ORDER BY path")
}

// noteFolders records what each connected second folder holds, for when it is not connected.
func (v *Vault) noteFolders(ctx context.Context) error {
	list, err := v.Snapshots(ctx)
	if err != nil {
		return err
	}
	return v.Write(ctx, func(tx *Tx) error {
		folders, err := tx.snapshotFolders()
		if err != nil {
			return err
		}
		return lists.Each(folders, func(folder string) error {
			if slices.ContainsFunc(list.Unreached, func(u schema.Unreached) bool { return u.Path == folder }) {
				return nil
			}
			var newest time.Time
			if i := slices.IndexFunc(list.Snapshots, func(s Snapshot) bool { return s.in(folder) }); i >= 0 {
				newest = list.Snapshots[i].Taken
			}
			return tx.exec("UPDATE snapshot_folders SET off_disk = ?2, newest = ?3 "+
				"WHERE path = ?1 AND (off_disk != ?2 OR newest IS NOT ?3)",
				folder, home.LeavesDisk(v.dir, folder), millis(newest))
		})
	})
}

// ForgetFolder stops looking in a second folder, whose files stay as they are.
func (tx *Ledger) ForgetFolder(folder string) (bool, error) {
	known, err := scalar[bool](tx, "SELECT 1 FROM snapshot_folders WHERE path = ?", folder)
	if !known {
		return false, err
	}
	return true, tx.exec("DELETE FROM snapshot_folders WHERE path = ?", folder)
}

// SnapshotOffDisk returns when the newest snapshot that is kept off the vault's disk was taken, or the
// zero time if there is none. It looks at no folder, so a disk that is unplugged still counts.
func (tx *Queries) SnapshotOffDisk() (taken time.Time, err error) {
	err = tx.queryRow("SELECT max(newest) FROM snapshot_folders WHERE off_disk").Scan(field{target: &taken})
	return taken, err
}

// latestIn returns the latest snapshot in a folder that the user chose, or in one vault's folder inside it.
func latestIn(folder string) (latest Snapshot, err error) {
	within := os.DirFS(folder)
	// The patterns are sound, and Glob has no other error.
	direct, _ := fs.Glob(within, "*"+snapshotSuffix)
	nested, _ := fs.Glob(within, "*/*"+snapshotSuffix)
	names := direct
	if len(direct) == 0 {
		names = nested
	}
	if slices.ContainsFunc(names, func(name string) bool { return path.Dir(name) != path.Dir(names[0]) }) {
		return latest, memory.Errorf(memory.Invalid, "%s has the snapshots of more than one vault.", folder).
			WithHint("Name one of the folders in it.")
	}
	for _, name := range names {
		file, err := readSnapshot(filepath.Join(folder, name))
		if found := file.snapshot(file.Device); err == nil && found.Reason != schema.BeforeRestore && found.Taken.After(latest.Taken) {
			latest = found
		}
	}
	if latest.ID == "" {
		return latest, memory.Errorf(memory.NotFound, "There is no snapshot in %s.", folder).
			WithHint("Name the folder that they were copied to, or one snapshot's file.")
	}
	return latest, nil
}

// RefreshSnapshots gives this machine's snapshots the present keyring, so that a former passphrase or recovery key
// stops opening them. It also brings up to date the copies that were unplugged when their snapshot was rewritten.
func (v *Vault) RefreshSnapshots(ctx context.Context) error {
	return v.withSnapshots(ctx, func(list SnapshotList, _ string) error {
		// As a head holds it.
		ring, failure := json.Marshal(json.RawMessage(v.keys.Encode()))
		for _, s := range list.Snapshots {
			if s.Elsewhere || ctx.Err() != nil {
				continue
			}
			if err := v.refresh(ctx, s, ring); err != nil && failure == nil {
				failure = memory.Errorf(memory.Unavailable, "Snapshot %s could not be given the vault's present keys: %w.",
					s.ID.Short(), causeOf(err)).
					WithHint("Check its disk, or remove it with `cairn snapshot delete %s`.", s.ID.Short())
			}
		}
		return failure
	})
}

func (v *Vault) refresh(ctx context.Context, s Snapshot, ring []byte) error {
	newest := s.files[0]
	stale := slices.DeleteFunc(slices.Clone(s.files), func(f snapshotFile) bool {
		return f.Revision == newest.Revision && bytes.Equal(f.Keyring, ring)
	})
	if len(stale) == 0 {
		return nil
	}
	key, _, err := newest.unwrap(v.dataKeys(ctx))
	if err != nil {
		return err
	}
	defer clear(key)
	newest.Keyring = ring
	if err := v.rememberDataKey(ctx); err != nil {
		return err
	}
	if err := newest.wrap(v.keys.Data, key); err != nil {
		return err
	}
	// The file that is being read from goes last.
	slices.Reverse(stale)
	return lists.Each(stale, func(file snapshotFile) error { return newest.writeTo(file.path) })
}
