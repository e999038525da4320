package vault

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

type fakeKeychain struct {
	secrets sync.Map
	broken  bool
	// hang, if set, holds up every call until it is closed.
	hang chan struct{}
}

func (k *fakeKeychain) Get(account string) (string, error) {
	secret, ok := k.secrets.Load(account)
	if k.broken || !ok {
		return "", errors.New("the keychain is locked")
	}
	return secret.(string), nil
}

func (k *fakeKeychain) Set(account, secret string) error {
	if k.hang != nil {
		<-k.hang
	}
	k.secrets.Store(account, secret)
	return nil
}

func (k *fakeKeychain) Delete(account string) error {
	if k.broken {
		return errors.New("the keychain is locked")
	}
	k.secrets.Delete(account)
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func open(t *testing.T, dir string, opts Options) *Vault {
	t.Helper()
	v := must(Open(t.Context(), dir, opts))(t)
	t.Cleanup(func() { _ = v.Close() })
	return v
}

// seeded returns a new vault with one Block, in a folder whose name is awkward in a URI.
func seeded(t *testing.T, opts Options) (*Vault, memory.ID) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "Zoë Test #1 100%")
	check(t, os.Mkdir(dir, 0o700))
	v := open(t, dir, opts)
	var block memory.Block
	check(t, v.Write(t.Context(), func(tx *Tx) error {
		block = memory.NewBlock("work", tx.Now())
		return tx.PutBlock(block)
	}))
	return v, block.ID
}

func add(t *testing.T, v *Vault, block memory.ID, text string) *memory.Memory {
	t.Helper()
	m := &memory.Memory{ID: memory.NewID(), BlockID: block, Text: text, Type: memory.Fact, State: memory.Current}
	put(t, v, m)
	return m
}

func put(t *testing.T, v *Vault, m *memory.Memory) {
	t.Helper()
	check(t, v.Write(t.Context(), func(tx *Tx) error { return tx.PutMemory(m, memory.OwnerActor, memory.Edited, "") }))
}

func texts(t *testing.T, v *Vault, block memory.ID) (found []string) {
	t.Helper()
	check(t, v.Read(t.Context(), func(tx *Queries) error {
		return tx.EachMemory(schema.MemoryFilter{Block: block}, func(m memory.Memory) error {
			found = append(found, m.Text)
			return nil
		})
	}))
	return found
}

func wantSound(t *testing.T, v *Vault) {
	t.Helper()
	if report := must(v.Verify(t.Context()))(t); !report.OK {
		t.Fatalf("verify: %v", report.Problems)
	}
}

func wantProblem(t *testing.T, v *Vault, words string) {
	t.Helper()
	report := must(v.Verify(t.Context()))(t)
	if report.OK || !strings.Contains(strings.Join(report.Problems, "\n"), words) {
		t.Fatalf("verify gave ok=%v with %q, want a problem with %q", report.OK, report.Problems, words)
	}
}

// fingerprint returns the digest of each file that holds data or keys.
func fingerprint(t *testing.T, dir string) map[string][32]byte {
	t.Helper()
	digests := map[string][32]byte{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "-shm") {
			digests[path] = sha256.Sum256(must(os.ReadFile(filepath.Join(dir, path)))(t))
		}
		return err
	}))
	return digests
}
