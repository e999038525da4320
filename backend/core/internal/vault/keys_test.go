package vault

import (
	"bytes"
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

func TestNoFileHoldsTextOrIsOpenToOthers(t *testing.T) {
	v, block := seeded(t, Options{})
	add(t, v, block, "The kiln firing is on 14 March")
	// A copy from before closing, which has the WAL.
	live := t.TempDir()
	check(t, os.CopyFS(live, os.DirFS(v.dir)))
	check(t, v.Close())
	for _, dir := range []string{live, v.dir} {
		for path := range fingerprint(t, dir) {
			data := must(os.ReadFile(filepath.Join(dir, path)))(t)
			if bytes.Contains(data, []byte("kiln")) || bytes.Contains(data, []byte("SQLite format")) {
				t.Errorf("%s is readable", path)
			}
		}
	}
	for path := range fingerprint(t, v.dir) {
		if mode := must(os.Stat(filepath.Join(v.dir, path)))(t).Mode(); runtime.GOOS != "windows" && mode.Perm() != 0o600 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

func TestTheKeyGoesInTheKeychainAndNowhereElse(t *testing.T) {
	keychain := &fakeKeychain{}
	v, block := seeded(t, Options{Keychain: keychain})
	add(t, v, block, "kept")
	check(t, v.Close())
	if _, hasFile := fingerprint(t, v.dir)[keyring.KeyFileName]; hasFile || v.Info().Key != schema.KeychainSlot {
		t.Fatalf("key is in %s, key file: %v", v.Info().Key, hasFile)
	}
	if got := texts(t, open(t, v.dir, Options{Keychain: keychain}), block); !slices.Equal(got, []string{"kept"}) {
		t.Fatalf("after reopening: %q", got)
	}
}

func TestAKeychainThatDoesNotWorkMeansAKeyFile(t *testing.T) {
	t.Parallel()
	silent := &fakeKeychain{hang: make(chan struct{})}
	defer close(silent.hang)
	for name, keychain := range map[string]schema.Keychain{"none": nil, "forgetful": &fakeKeychain{broken: true}, "silent": silent} {
		if v, _ := seeded(t, Options{Keychain: keychain}); v.Info().Key != schema.KeyFileSlot {
			t.Errorf("%s: key is in %s", name, v.Info().Key)
		}
	}
}

func TestAVaultThatCannotBeOpenedIsLeftAsItIs(t *testing.T) {
	remove := func(name string) func(string) error {
		return func(dir string) error { return os.Remove(filepath.Join(dir, name)) }
	}
	write := func(name, content string) func(string) error {
		return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600) }
	}
	for name, c := range map[string]struct {
		keychain *fakeKeychain
		harm     func(dir string) error
		want     memory.Code
	}{
		"the keychain fails":   {&fakeKeychain{}, func(string) error { return nil }, memory.Locked},
		"no key file":          {nil, remove(keyring.KeyFileName), memory.Locked},
		"another key":          {nil, write(keyring.KeyFileName, strings.Repeat("ab", keyring.KeySize)), memory.Locked},
		"an empty key":         {nil, write(keyring.KeyFileName, ""), memory.Locked},
		"no keyring":           {nil, remove(keyring.FileName), memory.Damaged},
		"a cut-off keyring":    {nil, write(keyring.FileName, `{"version": 1, "va`), memory.Damaged},
		"a newer keyring":      {nil, write(keyring.FileName, `{"version": 2}`), memory.Unavailable},
		"no vault file":        {nil, remove(vaultName), memory.Damaged},
		"an empty vault file":  {nil, write(vaultName, ""), memory.Damaged},
		"not a vault":          {nil, write(vaultName, strings.Repeat("x", 8192)), memory.Damaged},
		"a plain SQLite vault": {nil, write(vaultName, "SQLite format 3\x00"+strings.Repeat("x", 8192)), memory.Damaged},
	} {
		t.Run(name, func(t *testing.T) {
			var opts Options
			if c.keychain != nil {
				opts.Keychain = c.keychain
			}
			v, _ := seeded(t, opts)
			check(t, v.Close())
			check(t, c.harm(v.dir))
			if c.keychain != nil {
				c.keychain.broken = true
			}
			before := fingerprint(t, v.dir)
			_, err := Open(t.Context(), v.dir, opts)
			if memory.CodeOf(err) != c.want || !strings.Contains(err.Error(), ". ") {
				t.Errorf("got %v (%s), want %s with a next step", err, memory.CodeOf(err), c.want)
			}
			if !maps.Equal(before, fingerprint(t, v.dir)) {
				t.Error("the folder was changed")
			}
		})
	}
}

func TestAKeyFileSavedByAnEditorStillOpens(t *testing.T) {
	v, _ := seeded(t, Options{})
	check(t, v.Close())
	path := filepath.Join(v.dir, keyring.KeyFileName)
	key := strings.TrimSpace(string(must(os.ReadFile(path))(t)))
	check(t, os.WriteFile(path, []byte("\uFEFF"+strings.ToUpper(key)+"\r\n\r\n"), 0o600))
	wantSound(t, open(t, v.dir, Options{}))
}

func TestConnectionsAreDurableAndOnlyOneWrites(t *testing.T) {
	v, _ := seeded(t, Options{})
	for _, db := range []*sql.DB{v.writer, v.readers} {
		for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "secure_delete": "1", "temp_store": "2", "foreign_keys": "1"} {
			var got string
			if check(t, db.QueryRow("PRAGMA "+pragma).Scan(&got)); got != want {
				t.Errorf("%s = %s, want %s", pragma, got, want)
			}
		}
	}
	if err := v.Read(t.Context(), func(tx *Queries) error { return (&Tx{&Ledger{tx}}).PutSetting("a", "b") }); err == nil {
		t.Error("a read connection wrote")
	}
}
