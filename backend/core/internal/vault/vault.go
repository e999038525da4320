// Package vault stores everything in one SQLCipher file, and logs each change in a hash chain.
//
// It enforces no access rights and assumes that one process has the folder to itself.
package vault

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
)

// The files of a vault.
const (
	vaultName   = "vault.db"
	anchorName  = "log-head"
	deviceName  = "device-id"
	backupsName = "backups"
)

// Options say how to open a vault.
type Options struct {
	// Keychain may be nil. A new vault then gets a key file.
	Keychain schema.Keychain
	// Keys, if set, are used in place of the keychain or key file. They stay the caller's to wipe.
	Keys *keyring.Keys
	// Clock defaults to time.Now.
	Clock func() time.Time
	// WrapWriter lets a test come between the vault and the connection that writes, to make it fail.
	WrapWriter func(driver.Conn) driver.Conn

	migrations []migration
}

// A Vault is an open vault. It is safe for concurrent use.
type Vault struct {
	dir     string
	id      memory.ID
	keys    *keyring.Keys
	device  memory.ID
	format  int
	clock   func() time.Time
	readers *sql.DB

	// logKey and identityKey live inside the vault, so they outlast a change of its data key.
	logKey, identityKey []byte

	writing sync.Mutex
	writer  *sql.DB
	anchor  anchor
	turns   turnIndex
	// snapshotting is held by whatever writes or opens snapshots. It comes before writing.
	snapshotting sync.Mutex
	// tell passes a committed change on to the copy that Mirror was given. It is guarded by writing.
	tell func(func(Ties))
}

// Open opens the vault in dir, creating it if there has never been one and upgrading it if it is
// of an older format. A vault that cannot be opened is left as it is.
func Open(ctx context.Context, dir string, opts Options) (*Vault, error) {
	if opts.Clock == nil {
		opts.Clock = time.Now
	}
	if opts.migrations == nil {
		opts.migrations = migrations
	}
	v := &Vault{dir: dir, clock: opts.Clock, anchor: anchor{path: filepath.Join(dir, anchorName)}}
	if err := FinishRestore(dir); err != nil {
		return nil, err
	}
	opened, err := v.unlock(opts)
	if err != nil {
		return nil, err
	}
	v.id, v.keys = opened.Vault(), opened
	v.writer, v.readers = openWriter(v.Path(), opened.Data), openReaders(v.Path(), opened.Data)
	v.writer.Driver().(*connector).wrap = opts.WrapWriter
	err = inOrder(
		func() error { return checkEncrypted(v.Path()) },
		func() error { return v.migrate(opts.migrations, opened.Data) },
		v.loadDevice,
		func() error { return v.Read(ctx, v.loadState) },
		func() error { return v.Read(ctx, v.adoptRecoveryKey) },
	)
	if err != nil {
		_ = v.Close()
		return nil, explain(err)
	}
	opened.DeleteRetired()
	return v, nil
}

// keysOf returns the keys of an existing vault, once its files match them.
func (o Options) keysOf(dir string) (keys *keyring.Keys, err error) {
	if keys = o.Keys; keys == nil {
		if keys, err = keyring.Unlock(dir, o.Keychain, schema.Secret{}); err != nil {
			return nil, err
		}
	}
	return keys, settle(keys)
}

func (v *Vault) unlock(opts Options) (*keyring.Keys, error) {
	info, err := os.Stat(v.Path())
	switch {
	case err == nil && info.Size() > 0:
		return opts.keysOf(v.dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if _, anchorErr := os.Stat(v.anchor.path); anchorErr == nil || err == nil {
		// New keys would replace the ones that a backup of the lost file needs.
		return nil, memory.Errorf(memory.Damaged, "The vault file %s is missing or empty.", v.Path()).
			WithHint("`cairn snapshot restore latest` puts back a snapshot; or put the file back from a backup. " +
				"To start afresh instead, move the whole folder away.")
	}
	made, err := keyring.Create(v.dir, opts.Keychain)
	if err == nil {
		err = create(v.Path(), made, opts.migrations)
	}
	if err != nil {
		return nil, memory.Errorf(memory.Unavailable, "A new vault cannot be made in %s: %w.", v.dir, err).
			WithHint("Check that the folder can be written to and that its disk has free space.")
	}
	return made, nil
}

// create builds the vault under another name, so that a vault file is always a whole one.
func create(path string, made *keyring.Keys, steps []migration) error {
	draft := path + ".new"
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		_ = os.Remove(draft + suffix)
	}
	// SQLite gives its side files the mode of the main one.
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	db := openWriter(draft, made.Data)
	err := applyMigrations(db, 0, steps)
	if err == nil {
		_, err = db.Exec("INSERT INTO meta VALUES ('log_key', ?), ('identity_key', ?)",
			randomBytes(keyring.KeySize), randomBytes(keyring.KeySize))
	}
	if err = errors.Join(err, db.Close(), checkEncrypted(draft)); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// checkEncrypted must run before any connection holds a lock on the file: closing a second
// descriptor drops the process's POSIX locks.
func checkEncrypted(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	header := make([]byte, 16)
	if _, err := io.ReadFull(file, header); err == nil && bytes.HasPrefix(header, []byte("SQLite format 3")) {
		return memory.Errorf(memory.Damaged, "The file %s is not encrypted, so Cairn will not use it.", path).
			WithHint("Move it away, and put the vault back from a backup.")
	}
	return nil
}

func (v *Vault) loadDevice() error {
	if v.device = storedDevice(v.dir); v.device != "" {
		return nil
	}
	v.device = memory.NewID()
	return home.WriteFile(filepath.Join(v.dir, deviceName), []byte(v.device+"\n"), 0o600)
}

func (v *Vault) loadState(tx *Queries) (err error) {
	for name, key := range map[string]*[]byte{"log_key": &v.logKey, "identity_key": &v.identityKey} {
		if *key, err = scalar[[]byte](tx, "SELECT value FROM meta WHERE key = ?", name); err != nil {
			return err
		}
	}
	problem, err := tx.anchorProblem(v.anchor.read())
	v.anchor.frozen = problem != ""
	return err
}

// adoptRecoveryKey hands the keyring the recovery key that format 1 kept inside the vault.
func (v *Vault) adoptRecoveryKey(tx *Queries) error {
	secret, err := scalar[[]byte](tx, "SELECT value FROM meta WHERE key = 'recovery_key'")
	if err != nil {
		return err
	}
	defer clear(secret)
	return v.keys.AdoptRecoveryKey(secret)
}

// Close waits for a write in progress and closes the vault.
func (v *Vault) Close() error {
	v.writing.Lock()
	defer v.writing.Unlock()
	v.anchor.close()
	// The writer goes last, so that it folds the WAL into the file.
	err := errors.Join(v.readers.Close(), v.writer.Close())
	clear(v.logKey)
	clear(v.identityKey)
	return err
}

// Path returns the path of the vault file.
func (v *Vault) Path() string { return filepath.Join(v.dir, vaultName) }

// Info returns what status shows of the vault.
func (v *Vault) Info() schema.Info {
	info := infoOf(v.dir, v.keys.Vault(), v.keys.Info())
	info.Format = v.format
	return info
}

// Describe returns what can be known of the vault in dir without its key.
func Describe(dir string) (schema.Info, schema.KeyInfo, error) {
	id, keys, err := keyring.Describe(dir)
	return infoOf(dir, id, keys), keys, err
}

// Keys returns the vault's opened keyring.
func (v *Vault) Keys() *keyring.Keys { return v.keys }

func infoOf(dir string, id memory.ID, keys schema.KeyInfo) schema.Info {
	info := schema.Info{ID: id, Path: filepath.Join(dir, vaultName), Key: keys.Kind}
	for _, suffix := range []string{"", "-wal"} {
		if file, err := os.Stat(info.Path + suffix); err == nil {
			info.Bytes += file.Size()
		}
	}
	return info
}
