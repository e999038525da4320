package vault

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// CopiesEdited says what EditCopies came to.
type CopiesEdited struct {
	// Changed and Unchanged are the paths of the files that were reached.
	Changed, Unchanged []string
	// Unreached are the files and folders that are as they were, for want of a way to edit them.
	Unreached []schema.Unreached
}

func (e *CopiesEdited) note(path string, changed bool, err error) {
	switch {
	case err != nil:
		e.Unreached = append(e.Unreached, unreached(path, err))
	case changed:
		e.Changed = append(e.Changed, path)
	default:
		e.Unchanged = append(e.Unchanged, path)
	}
}

// A CopyEdit is given a snapshot or backup as a vault of the present format, and says whether to keep its changes.
// It must leave the vault open, and must not take, list or edit snapshots.
type CopyEdit func(copied *Vault) (changed bool, err error)

// EditCopies runs edit on each of the vault's snapshots, in every folder, and on each file in backups/. A file that
// it changes is rebuilt without free pages and replaced whole. A snapshot that is being taken is waited for.
func (v *Vault) EditCopies(ctx context.Context, edit CopyEdit) (done CopiesEdited, err error) {
	err = v.withSnapshots(ctx, func(list SnapshotList, work string) error {
		done.Unreached = list.Unreached
		for _, s := range list.Snapshots {
			v.editSnapshot(ctx, s, work, edit, &done)
		}
		folder := filepath.Join(v.dir, backupsName)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			switch path := filepath.Join(folder, entry.Name()); filepath.Ext(path) {
			case ".db":
				changed, err := v.editBackup(ctx, path, work, edit)
				done.note(path, changed, err)
			case ".tmp":
				_ = os.Remove(path) // a copy that a crash cut short
			default:
				done.note(path, false, memory.Errorf(memory.Invalid, "It is not a vault that Cairn can open."))
			}
		}
		aside, _ := os.ReadDir(filepath.Join(v.dir, setAsideName))
		for _, entry := range aside {
			done.note(filepath.Join(v.dir, setAsideName, entry.Name()), false,
				memory.Errorf(memory.Damaged,
					"A restore set it aside, as damaged or of another vault. Delete it once you no longer need it."))
		}
		return ctx.Err()
	})
	return done, err
}

func (v *Vault) editSnapshot(ctx context.Context, s Snapshot, work string, edit CopyEdit, done *CopiesEdited) {
	source, changed, err := v.rewriteSnapshot(ctx, s, work, edit)
	for _, file := range s.files {
		switch {
		case err != nil, file.path == source.path:
			done.note(file.path, changed, err)
		case file.SHA256 == source.SHA256 && file.copyDatabase(io.Discard) == nil:
			done.note(file.path, false, nil)
		default:
			done.note(file.path, true, source.writeTo(file.path))
		}
	}
}

// rewriteSnapshot returns the file that all of a snapshot's copies should now equal.
func (v *Vault) rewriteSnapshot(ctx context.Context, s Snapshot, work string, edit CopyEdit) (file snapshotFile, changed bool, err error) {
	c, err := s.open(ctx, work, v, v.dataKeys(ctx))
	if err != nil {
		return file, false, err
	}
	defer c.discard()
	if changed, err = edit(c.Vault); err != nil || !changed {
		return c.file, false, err
	}
	head := c.file.snapshotHead
	head.Revision = s.files[0].Revision + 1
	if err = c.writeSnapshot(ctx, head, c.dataKey, work, c.file.path); err == nil {
		file, err = readSnapshot(c.file.path)
	}
	return file, true, explain(err)
}

func (v *Vault) editBackup(ctx context.Context, path, work string, edit CopyEdit) (changed bool, err error) {
	c, err := openCopy(ctx, work, v.keys.Data, v, contentOf(path))
	if err != nil {
		return false, explain(err)
	}
	defer c.discard()
	if changed, err = edit(c.Vault); err != nil || !changed {
		return false, err
	}
	// It keeps its format, since it is there for the release that wrote it.
	rebuilt := filepath.Join(c.dir, "rebuilt.db")
	return true, inOrder(
		func() error { return c.Write(ctx, func(tx *Tx) error { return tx.removeRecordsAfter(c.found) }) },
		func() error {
			_, err := c.writeCopy(ctx, rebuilt, v.keys.Data, c.found)
			return err
		},
		func() error { return copyFile(rebuilt, path) },
	)
}

func contentOf(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}
}

// removeRecordsAfter removes, through the log, the records that an earlier format has no table for.
func (tx *Tx) removeRecordsAfter(format int) error {
	for _, t := range loggedTables {
		later := !slices.ContainsFunc(migrations[:format], func(step migration) bool {
			return strings.Contains(string(step), "CREATE TABLE "+t.tableName()+" ")
		})
		if later {
			if err := t.remove(tx, ""); err != nil {
				return err
			}
		}
	}
	return nil
}
