package vault

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"

	sqlcipher "github.com/mutecomm/go-sqlcipher/v4"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/internal/vault/pagecrypto"
	"cairn/backend/memory"
)

const readerCount = 3

// connector opens SQLCipher connections without going through a registered driver name.
type connector struct {
	*sqlcipher.SQLiteDriver
	dsn string
	// wrap is Options.WrapWriter.
	wrap func(driver.Conn) driver.Conn
}

func (c *connector) Driver() driver.Driver { return c }

func (c *connector) Connect(context.Context) (driver.Conn, error) {
	conn, err := c.Open(c.dsn)
	if err == nil && c.wrap != nil {
		conn = c.wrap(conn)
	}
	return conn, err
}

// openWriter returns a pool of one connection, which alone writes and checkpoints: this SQLite
// can lose a commit when two connections do so at once.
func openWriter(path string, key []byte) *sql.DB {
	return openPool(path, key, 1, url.Values{"mode": {"rwc"}, "_txlock": {"immediate"}},
		"PRAGMA cache_size = -16384; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 16777216")
}

func openReaders(path string, key []byte) *sql.DB {
	return openPool(path, key, readerCount, url.Values{"mode": {"ro"}}, "PRAGMA cache_size = -1024")
}

func openPool(path string, key []byte, size int, params url.Values, pragmas string) *sql.DB {
	if len(key) != keyring.KeySize {
		// SQLCipher would take a short key as a passphrase, and an empty one as "do not encrypt".
		panic("vault: data key of the wrong size")
	}
	pagecrypto.Install()
	params.Set("_pragma_key", fmt.Sprintf("x'%x'", key))
	params.Set("_journal_mode", "WAL")
	params.Set("_synchronous", "FULL")
	params.Set("_secure_delete", "on")
	params.Set("_foreign_keys", "on")
	db := sql.OpenDB(&connector{dsn: fileURI(path, params.Encode()), SQLiteDriver: &sqlcipher.SQLiteDriver{
		ConnectHook: func(conn *sqlcipher.SQLiteConn) error {
			// Its own wiping makes queries six times slower. A lock ends the process instead.
			_, err := conn.Exec("PRAGMA cipher_memory_security = OFF; PRAGMA temp_store = MEMORY; "+pragmas, nil)
			return err
		},
	}})
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db
}

func fileURI(path, query string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}).String()
}

// explain turns the SQLite failures that a person can do something about into errors that say what.
func explain(err error) error {
	cause, ok := errors.AsType[sqlcipher.Error](err)
	if !ok || memory.CodeOf(err) != memory.Internal {
		return err
	}
	if cause.Code == sqlcipher.ErrError && cause.Error() == sqlcipher.ErrError.Error() {
		// How SQLCipher reports a page that fails authentication. A mistake in a query comes with its own words.
		cause.Code, err = sqlcipher.ErrCorrupt, errors.New("a page failed its check")
	}
	if cause.SystemErrno == syscall.ENOSPC {
		cause.Code = sqlcipher.ErrFull
	}
	switch cause.Code {
	case sqlcipher.ErrFull:
		return memory.Errorf(memory.Unavailable, "Nothing was saved: %w.", err).
			WithHint("Free some disk space, then try again. Recall still works.")
	case sqlcipher.ErrReadonly, sqlcipher.ErrCantOpen, sqlcipher.ErrPerm, sqlcipher.ErrIoErr:
		return memory.Errorf(memory.Unavailable, "The vault cannot be read or written: %w.", err).
			WithHint("Check that its disk is connected, has free space and can be written to.")
	case sqlcipher.ErrCorrupt, sqlcipher.ErrNotADB:
		return memory.Errorf(memory.Damaged, "The vault is damaged, or does not match its keyring: %w.", err).
			WithHint("`cairn snapshot restore latest` puts back a snapshot, and keeps this vault too. " +
				"With no snapshot, put back Cairn's whole folder from a backup.")
	default:
		return err
	}
}
