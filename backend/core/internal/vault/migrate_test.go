package vault

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"testing"

	"cairn/backend/core/schema"
	"cairn/backend/core/vaulttest"
	"cairn/backend/memory"
)

// reshape rebuilds a table that others refer to, with its columns in another order and one more.
const reshape migration = `
	CREATE TABLE blocks_new (
		salt BLOB NOT NULL, endpoint INTEGER, colour TEXT NOT NULL DEFAULT 'grey', deleted_at INTEGER, archived_at INTEGER, created_at INTEGER,
		personal_data TEXT, visibility TEXT, core_cap INTEGER, everywhere INTEGER, description TEXT, name TEXT, id TEXT PRIMARY KEY,
		message_days INTEGER);
	INSERT INTO blocks_new SELECT salt, endpoint, 'grey', deleted_at, archived_at, created_at, personal_data, visibility, core_cap,
		everywhere, description, name, id, message_days FROM blocks;
	DROP TABLE blocks;
	ALTER TABLE blocks_new RENAME TO blocks;
	ALTER TABLE versions ADD COLUMN language TEXT;
	UPDATE versions SET language = 'en';`

func later(steps ...migration) Options {
	return Options{migrations: append(slices.Clone(migrations), steps...)}
}

func TestVerifyPassesAfterErasureAndMigration(t *testing.T) {
	v, block := seeded(t, Options{})
	kept, erased := add(t, v, block, "The kiln is electric"), add(t, v, block, "Locker word is quillwort")
	erased.Text = "Locker word is quillwort, in capitals"
	put(t, v, erased)
	check(t, v.Write(t.Context(), func(tx *Tx) error {
		return inOrder(
			func() error { return tx.PutLink(memory.Link{ID: memory.NewID(), From: kept.ID, To: erased.ID}) },
			func() error { return tx.PutVectors(block, erased.ID, "m", memory.Vector{Scale: 1, Values: []int8{1}}) },
			func() error {
				plan := must(tx.PlanErasure(Target{Kind: memory.OfMemory, Memories: map[memory.ID]memory.ID{erased.ID: block}}))(t)
				_, err := tx.Erase(plan)
				return err
			},
		)
	}))
	wantSound(t, v)
	check(t, v.Close())
	if plain := vaulttest.Decrypt(t, v.dir); bytes.Contains(plain, []byte("quillwort")) || !bytes.Contains(plain, []byte("The kiln is electric")) {
		t.Fatal("the pages should hold what was kept, and not what was erased")
	}

	v = open(t, v.dir, later(reshape))
	add(t, v, block, "Stored after the upgrade")
	wantSound(t, v)
	if got := texts(t, v, block); v.Info().Format != len(migrations)+1 || !slices.Equal(got, []string{"Stored after the upgrade", "The kiln is electric"}) {
		t.Errorf("format %d holds %q", v.Info().Format, got)
	}
	check(t, v.Read(t.Context(), func(tx *Queries) error {
		if reason := must(tx.Tombstone(v.StatementDigest("locker word is  quillwort.")))(t); reason != schema.Erased {
			t.Errorf("tombstone: %q", reason)
		}
		return nil
	}))
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	for name, step := range map[string]migration{
		"bad SQL": "UPDATE versions SET text = ''; SELECT * FROM nowhere",
		"orphans": "DELETE FROM blocks",
	} {
		t.Run(name, func(t *testing.T) {
			v, block := seeded(t, Options{})
			add(t, v, block, "kept")
			check(t, v.Close())
			if _, err := Open(t.Context(), v.dir, later(reshape, step)); memory.CodeOf(err) != memory.Unavailable {
				t.Fatalf("got %v", err)
			}
			v = open(t, v.dir, Options{})
			if got := texts(t, v, block); v.Info().Format != len(migrations) || !slices.Equal(got, []string{"kept"}) {
				t.Errorf("format %d holds %q", v.Info().Format, got)
			}
			wantSound(t, v)
		})
	}
}

func TestANewerVaultIsRefusedAndCanBeRolledBack(t *testing.T) {
	v, block := seeded(t, Options{})
	add(t, v, block, "before")
	// Copied while open, as a crash leaves it: the last commits are only in the WAL.
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(v.dir)))
	if _, err := RollBack(dir, Options{}); memory.CodeOf(err) != memory.NotFound {
		t.Fatalf("rolling back with no backup: %v", err)
	}
	v = open(t, dir, later(reshape))
	add(t, v, block, "after")
	check(t, v.Close())

	before := fingerprint(t, dir)
	if _, err := Open(t.Context(), dir, Options{}); memory.CodeOf(err) != memory.Unavailable || !maps.Equal(before, fingerprint(t, dir)) {
		t.Fatalf("opening a newer vault gave %v, or changed it", err)
	}

	done := must(RollBack(dir, Options{}))(t)
	v = open(t, dir, Options{})
	wantSound(t, v)
	if got := texts(t, v, block); !slices.Equal(got, []string{"before"}) {
		t.Errorf("after rolling back: %q", got)
	}
	check(t, v.Close())
	check(t, os.Rename(done.Kept, v.Path()))
	if got := texts(t, open(t, dir, later(reshape)), block); !slices.Equal(got, []string{"after", "before"}) {
		t.Errorf("the kept vault holds %q", got)
	}
}
