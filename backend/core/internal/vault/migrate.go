package vault

import (
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
)

//go:embed schema_v1.sql
var schemaV1 string

//go:embed schema_v2.sql
var schemaV2 string

//go:embed schema_v3.sql
var schemaV3 string

//go:embed schema_v4.sql
var schemaV4 string

// A migration takes the vault from one format to the next. It may reshape tables freely, but must
// keep each record's salt and the values of its tagged fields.
type migration string

// migrations[n] makes format n+1. A released entry never changes.
var migrations = []migration{migration(schemaV1), migration(schemaV2), migration(schemaV3), migration(schemaV4)}

func formatOf(db *sql.DB) (int, error) {
	var format int
	err := db.QueryRow("PRAGMA user_version").Scan(&format)
	return format, err
}

func (v *Vault) migrate(steps []migration, key []byte) error {
	found, err := formatOf(v.writer)
	switch {
	case err != nil:
		return err
	case found > len(steps):
		return keyring.ErrNewerRelease()
	case found < len(steps):
		if err := v.backUp(found, key); err != nil {
			return memory.Errorf(memory.Unavailable, "The vault needs an upgrade, and the backup that comes first failed: %w.", err).
				WithHint("Free some disk space, then try again. The vault was left as it is.")
		}
		if err := applyMigrations(v.writer, found, steps); err != nil {
			return memory.Errorf(memory.Unavailable, "The vault could not be upgraded from format %d: %w.", found, err).
				WithHint("It was left as it is, and still opens in the release that wrote it.")
		}
	}
	v.format = len(steps)
	return nil
}

// applyMigrations runs all the missing steps in one transaction.
func applyMigrations(db *sql.DB, from int, steps []migration) (err error) {
	// Rebuilding a table needs foreign keys off, so they are checked at the end instead.
	if _, err := db.Exec("PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	defer func() {
		_, restoreErr := db.Exec("PRAGMA foreign_keys = ON")
		err = errors.Join(err, restoreErr)
	}()
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, step := range steps[from:] {
		if _, err := tx.Exec(string(step)); err != nil {
			return err
		}
	}
	var orphans int
	if err := tx.QueryRow("SELECT count(*) FROM pragma_foreign_key_check").Scan(&orphans); err != nil {
		return err
	}
	if orphans > 0 {
		return fmt.Errorf("%d rows would lose what they refer to", orphans)
	}
	if _, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(steps))); err != nil {
		return err
	}
	return tx.Commit()
}

func backupPath(dir string, format int) string {
	return filepath.Join(dir, backupsName, fmt.Sprintf("format-%d.db", format))
}

// backUp copies the encrypted file. Closing the writer first folds the WAL into it.
func (v *Vault) backUp(format int, key []byte) error {
	if err := v.writer.Close(); err != nil {
		return err
	}
	v.writer = openWriter(v.Path(), key)
	return copyFile(v.Path(), backupPath(v.dir, format))
}

func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return home.Replace(to, 0o600, contentOf(from))
}

// RollBack puts back the newest copy that was made before an upgrade and that this release can
// open. The vault must not be open.
func RollBack(dir string, opts Options) (schema.Rollback, error) {
	format := len(migrations)
	for ; format > 0; format-- {
		if _, err := os.Stat(backupPath(dir, format)); err == nil {
			break
		}
	}
	if format == 0 {
		return schema.Rollback{}, memory.Errorf(memory.NotFound, "There is no copy from before an upgrade in %s.",
			filepath.Join(dir, backupsName)).
			WithHint("One is made whenever a release changes the vault's format.")
	}
	opened, err := opts.keysOf(dir)
	if err != nil {
		return schema.Rollback{}, err
	}
	path := filepath.Join(dir, vaultName)
	done := schema.Rollback{Format: format, Kept: filepath.Join(dir, backupsName, "rolled-back-"+string(memory.NewID())+".db")}
	db := openWriter(path, opened.Data)
	_, err = formatOf(db)
	if err = errors.Join(err, db.Close()); err != nil {
		return schema.Rollback{}, explain(err)
	}
	return done, inOrder(
		func() error { return copyFile(path, done.Kept) },
		func() error { return copyFile(backupPath(dir, format), path) },
		func() error { return os.RemoveAll(filepath.Join(dir, anchorName)) },
	)
}
