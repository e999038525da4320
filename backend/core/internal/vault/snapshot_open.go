package vault

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// A workCopy is a private copy of a snapshot or backup, open as a vault of the present format.
type workCopy struct {
	*Vault
	// found is the format that it had.
	found int
	// file is the snapshot that it came from, whose key was under dataKey.
	file    snapshotFile
	dataKey []byte
}

// openCopy opens the database that write gives, in a folder of its own under work.
func openCopy(ctx context.Context, work string, key []byte, like *Vault, write func(io.Writer) error) (workCopy, error) {
	dir, err := os.MkdirTemp(work, "")
	if err != nil {
		return workCopy{}, err
	}
	c := workCopy{Vault: &Vault{
		dir: dir, id: like.id, device: like.device, clock: like.clock, keys: keyring.Bare(key), format: len(migrations),
		anchor: anchor{path: filepath.Join(dir, anchorName)},
	}}
	c.writer, c.readers = openWriter(c.Path(), key), openReaders(c.Path(), key)
	err = inOrder(
		func() error {
			file, err := os.OpenFile(c.Path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			if err != nil {
				return err
			}
			return cmp.Or(write(file), file.Close())
		},
		func() (err error) {
			if c.found, err = formatOf(c.writer); err != nil || c.found == c.format {
				return err
			}
			if c.found > c.format {
				return errNewerSnapshot()
			}
			return applyMigrations(c.writer, c.found, migrations)
		},
		func() error { return c.Read(ctx, c.loadState) },
	)
	if err != nil {
		c.discard()
	}
	return c, err
}

func (c workCopy) discard() {
	_ = c.Close()
	_ = os.RemoveAll(c.dir)
}

// open opens the first of a snapshot's files that is whole.
func (s Snapshot) open(ctx context.Context, work string, like *Vault, dataKeys [][]byte) (c workCopy, failure error) {
	for _, file := range s.files {
		key, dataKey, err := file.unwrap(dataKeys)
		if err == nil {
			if c, err = openCopy(ctx, work, key, like, file.copyDatabase); err == nil {
				c.id, c.file, c.dataKey = file.Vault, file, dataKey
				return c, nil
			}
		}
		if code := memory.CodeOf(explain(err)); code == memory.Damaged && memory.CodeOf(err) != code {
			err = errDamagedSnapshot(file.path, "its database cannot be read")
		} else if memory.CodeOf(err) == memory.Internal && ctx.Err() == nil {
			err = memory.Errorf(memory.Unavailable, "The snapshot %s cannot be opened: %w.", file.path, err).
				WithHint("Check that Cairn's folder can be written to, and that its disk has room for a copy of the snapshot.")
		}
		failure = cmp.Or(failure, err)
	}
	return c, failure
}

// ReadSnapshots lets look open snapshots as vaults, until it returns. What it writes to them is lost.
func (v *Vault) ReadSnapshots(ctx context.Context, look func(list SnapshotList, open func(Snapshot) (*Vault, error)) error) error {
	return v.withSnapshots(ctx, func(list SnapshotList, work string) error {
		var opened []workCopy
		defer func() {
			for _, c := range opened {
				c.discard()
			}
		}()
		return look(list, func(s Snapshot) (*Vault, error) {
			c, err := s.open(ctx, work, v, v.dataKeys(ctx))
			if err == nil {
				opened = append(opened, c)
			}
			return c.Vault, err
		})
	})
}

// writeCopy writes one consistent state of the vault to a new file, without its free pages, and returns
// its log's head. For an earlier format it writes the tables and columns that that had.
func (v *Vault) writeCopy(ctx context.Context, path string, key []byte, format int) (head logHead, err error) {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return head, err
	}
	// No journal: a file that is not finished is thrown away.
	db := openPool(path, key, 1, url.Values{"mode": {"rw"}},
		"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF")
	defer func() { err = cmp.Or(err, db.Close(), checkEncrypted(path)) }()
	if _, err := db.Exec("ATTACH ? AS source KEY ?", fileURI(v.Path(), "mode=ro"), fmt.Sprintf("x'%x'", v.keys.Data)); err != nil {
		return head, err
	}
	// The transaction is over before the pool closes, whatever becomes of ctx.
	tx, err := db.Begin()
	if err != nil {
		return head, err
	}
	defer func() { _ = tx.Rollback() }()
	err = tx.QueryRow("SELECT seq, hash FROM source.log ORDER BY seq DESC LIMIT 1").Scan(&head.Seq, &head.Hash)
	switch {
	case err != nil && !errors.Is(err, sql.ErrNoRows):
	case format == len(migrations):
		_, err = tx.ExecContext(ctx, "SELECT sqlcipher_export('main', 'source')")
	default:
		err = copyAsFormat(&Queries{sql: tx, statements: map[string]*sql.Stmt{}}, format)
	}
	if err == nil {
		_, err = tx.Exec(fmt.Sprintf("PRAGMA main.user_version = %d", format))
	}
	if err != nil {
		return head, cmp.Or(ctx.Err(), err)
	}
	return head, tx.Commit()
}

func copyAsFormat(tx *Queries, format int) error {
	for _, step := range migrations[:format] {
		// Not tx.exec: a step has many statements, and only the first would be prepared.
		if _, err := tx.sql.Exec(string(step)); err != nil {
			return tx.note(err)
		}
	}
	copies, err := column[string](tx, `SELECT printf('INSERT INTO main."%w" SELECT %s FROM source."%w"', t.name,
			(SELECT group_concat(printf('"%w"', c.name)) FROM pragma_table_info(t.name, 'main') c), t.name)
		FROM main.sqlite_master t WHERE t.type = 'table'`)
	if err != nil {
		return err
	}
	return lists.Each(copies, func(statement string) error { return tx.exec(statement) })
}

// ChangedMemories returns the memories whose newest version differs between two states, and all those of
// the whole Blocks, newest first.
func ChangedMemories(before, after *Queries, whole []memory.ID) ([]schema.MemoryChange, error) {
	type head struct{ version, block memory.ID }
	sides := map[memory.ID][2]head{}
	for side, tx := range []*Queries{before, after} {
		err := tx.query(func(rows *sql.Rows) error {
			var id memory.ID
			var found head
			err := rows.Scan(&id, &found.version, &found.block)
			both := sides[id]
			if both[side] = found; both[0] == both[1] && !slices.Contains(whole, found.block) {
				delete(sides, id)
			} else {
				sides[id] = both
			}
			return err
		}, "SELECT id, head, block_id FROM memories")
		if err != nil {
			return nil, err
		}
	}
	var changes []schema.MemoryChange
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(sides))) {
		changes = append(changes, schema.MemoryChange{ID: id, BlockBefore: sides[id][0].block, BlockAfter: sides[id][1].block})
	}
	return changes, nil
}

// ConversationSizes measures every conversation.
func (tx *Queries) ConversationSizes() (map[memory.ID]schema.ConversationSize, error) {
	return collectBy[memory.ID](tx, func(size *schema.ConversationSize) []any { return []any{&size.Block, &size.Messages, &size.Bytes} },
		`SELECT c.id, c.block_id, count(m.id), coalesce(sum(length(CAST(m.text AS BLOB))), 0)
		FROM conversations c LEFT JOIN messages m ON m.conversation_id = c.id AND NOT m.forgotten GROUP BY c.id`)
}
