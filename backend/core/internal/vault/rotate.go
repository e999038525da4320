package vault

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/home"
	"cairn/backend/memory"
)

// draftMark is in the name of a file that a rotation made, between the name that it will take and the rotation's id.
const draftMark = ".rotation-"

// Rotate encrypts the closed vault and its backups under a new data key.
//
// The new files are written beside the old and verified. Writing the keyring is the one step that
// decides, and whoever opens the vault next finishes or discards what a crash left.
func Rotate(ctx context.Context, k *keyring.Keys, plan keyring.Rotation) error {
	return k.Rotate(plan, func(id memory.ID, data []byte) error { return draftAll(ctx, k, id, data) }, func() error { return settle(k) })
}

// draftAll writes each file that is under the data key again, under data.
func draftAll(ctx context.Context, k *keyring.Keys, id memory.ID, data []byte) error {
	path := filepath.Join(k.Dir, vaultName)
	backups, err := filesIn(filepath.Join(k.Dir, backupsName), func(name string) bool { return filepath.Ext(name) == ".db" })
	if err != nil {
		return err
	}
	for _, from := range append([]string{path}, backups...) {
		err := reencrypt(ctx, from, k.Data, from+draftMark+string(id), data)
		if from != path && memory.CodeOf(err) == memory.Damaged {
			continue // the old key did not open it either
		}
		if err != nil {
			return err
		}
		k.Reached("file drafted")
	}
	return nil
}

// settle puts the drafts of the keyring's rotation in place, and deletes any others.
func settle(k *keyring.Keys) error {
	for _, folder := range []string{filepath.Join(k.Dir, backupsName), k.Dir} {
		// A half-written keyring or key file holds key material too.
		leftovers, err := filesIn(folder, func(name string) bool {
			return strings.Contains(name, ".db"+draftMark) || strings.HasPrefix(name, "."+keyring.FileName+".") ||
				strings.HasPrefix(name, "."+keyring.KeyFileName+".")
		})
		for _, path := range leftovers {
			if target, decided := strings.CutSuffix(path, draftMark+string(k.RotationID())); decided {
				err = errors.Join(err, removeSideFiles(target), home.Rename(path, target))
				k.Reached("file renamed")
			} else {
				err = errors.Join(err, os.Remove(path))
			}
		}
		if err != nil {
			return memory.Errorf(memory.Unavailable, "A change of the vault's key cannot be finished: %w.", err).
				WithHint("Close any program that has files in %s open, then try again. Nothing is lost.", k.Dir)
		}
	}
	return nil
}

func filesIn(folder string, wanted func(name string) bool) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && wanted(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}

func removeSideFiles(path string) error {
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// reencrypt copies the closed database at from to a new file under another key, and returns once
// that is verified and on disk. It does not use PRAGMA rekey, which reports success after failing.
func reencrypt(ctx context.Context, from string, fromKey []byte, to string, toKey []byte) error {
	// Running out halfway would look like damage, and the draft's removal would hide the cause.
	if file, err := os.Stat(from); err == nil {
		if err := home.CheckRoom(filepath.Dir(to), file.Size()); err != nil {
			return memory.Errorf(memory.Unavailable, "The key was not changed, since that takes a second copy of the vault, and %w.", err)
		}
	}
	if err := os.WriteFile(to, nil, 0o600); err != nil {
		return err
	}
	source := openWriter(from, fromKey)
	want, err := census(source)
	if err == nil {
		err = exportTo(ctx, source, to, toKey)
	}
	err = errors.Join(err, source.Close())
	if err == nil {
		err = inOrder(
			func() error { return checkEncrypted(to) },
			func() error { return checkExport(to, toKey, want) },
			func() error { return syncFile(to) },
			ctx.Err,
		)
	}
	if err != nil {
		_, _ = os.Remove(to), removeSideFiles(to)
	}
	return explain(err)
}

func exportTo(ctx context.Context, source *sql.DB, to string, key []byte) error {
	format, err := formatOf(source)
	if err != nil {
		return err
	}
	// Tables are copied in the order of their making, not of their references.
	if _, err := source.Exec("PRAGMA foreign_keys = OFF; ATTACH ? AS draft KEY ?", to, fmt.Sprintf("x'%x'", key)); err != nil {
		return err
	}
	_, err = source.ExecContext(ctx, fmt.Sprintf(`PRAGMA draft.journal_mode = OFF; PRAGMA draft.synchronous = OFF;
		SELECT sqlcipher_export('draft'); PRAGMA draft.user_version = %d;
		DELETE FROM draft.meta WHERE key = 'recovery_key'; DETACH draft`, format))
	return err
}

// census lists the format, the schema and the number of rows of each table that holds the user's data.
func census(db *sql.DB) ([]string, error) {
	found, err := answers(db, "SELECT user_version FROM pragma_user_version UNION ALL SELECT name FROM sqlite_master ORDER BY 1")
	tables, tablesErr := answers(db, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'meta' ORDER BY 1")
	for _, table := range tables {
		count, countErr := answers(db, `SELECT count(*) FROM "`+strings.ReplaceAll(table, `"`, `""`)+`"`)
		found, err = append(found, count...), errors.Join(err, countErr)
	}
	return found, errors.Join(err, tablesErr)
}

func checkExport(path string, key []byte, want []string) error {
	db := openWriter(path, key)
	got, err := census(db)
	pages, pagesErr := answers(db, "PRAGMA cipher_integrity_check")
	structure, structureErr := answers(db, "PRAGMA quick_check(1)")
	if err = errors.Join(err, pagesErr, structureErr, db.Close()); err != nil {
		return err
	}
	if len(pages) > 0 || !slices.Equal(structure, []string{"ok"}) || !slices.Equal(got, want) {
		return memory.Errorf(memory.Unavailable, "The copy under the new key failed its check.").
			WithHint("Run `cairn verify`, and check the disk. The vault was left as it is.")
	}
	return nil
}

// answers returns the only column of every row, outside a transaction.
func answers(db *sql.DB, query string) (values []string, err error) {
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer home.SyncDir(filepath.Dir(path))
	return errors.Join(file.Sync(), file.Close())
}
