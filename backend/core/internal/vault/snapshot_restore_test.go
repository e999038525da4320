package vault

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

func restoration(v *Vault, ref string) Restoration {
	return Restoration{Snapshot: ref, Keys: v.keys, Clock: time.Now, Carry: CarryRules}
}

func byRecoveryKey(path, key string) Restoration {
	return Restoration{Snapshot: path, Secret: schema.Secret{RecoveryKey: key}, Clock: time.Now, Carry: CarryRules}
}

// crashes restores, and returns a copy of the folder as a crash after each step would have left it.
func crashes(t *testing.T, dir string, plan Restoration) (steps, folders []string) {
	t.Helper()
	plan.reached = func(step string) {
		folder := filepath.Join(t.TempDir(), "home")
		check(t, os.CopyFS(folder, os.DirFS(dir)))
		steps, folders = append(steps, step), append(folders, folder)
	}
	must(Restore(t.Context(), dir, plan))(t)
	if !slices.Contains(steps, "decided") {
		t.Fatalf("steps: %q", steps)
	}
	return steps, folders
}

func TestACrashInARestoreLeavesOneVaultOrTheOther(t *testing.T) {
	v, block := seeded(t, Options{})
	add(t, v, block, "before")
	s := take(t, v)
	add(t, v, block, "after")
	check(t, v.Close())
	steps, folders := crashes(t, v.dir, restoration(v, s.ID.Short()))
	for i, step := range steps {
		t.Run(step, func(t *testing.T) {
			found, want := open(t, folders[i], Options{}), []string{"before"}
			if i < slices.Index(steps, "decided") {
				want = []string{"after", "before"}
			}
			same(t, texts(t, found, block), want...)
			wantSound(t, found)
			safety := must(found.Snapshots(t.Context()))(t).Snapshots[0]
			same(t, inSnapshot(t, found, safety.ID.Short(), block), "after", "before")
		})
	}
}

func TestACrashWhileAnotherVaultIsSetAsideLosesNeither(t *testing.T) {
	moving, movingBlock := seeded(t, Options{})
	add(t, moving, movingBlock, "moved")
	here, hereBlock := seeded(t, Options{})
	add(t, here, hereBlock, "was here")
	take(t, here)
	check(t, here.Close())
	plan := byRecoveryKey(take(t, moving).Paths[0], must(moving.keys.RecoveryKey())(t))
	plan.Keys = here.keys
	steps, folders := crashes(t, here.dir, plan)
	for i, step := range steps {
		t.Run(strings.SplitAfter(step, string(filepath.Separator))[0], func(t *testing.T) {
			found := open(t, folders[i], Options{})
			if wantSound(t, found); i >= slices.Index(steps, "decided") {
				same(t, texts(t, found, movingBlock), "moved")
				found = open(t, must(filepath.Glob(filepath.Join(folders[i], setAsideName, "*")))(t)[0], Options{})
			}
			same(t, texts(t, found, hereBlock), "was here")
			same(t, inSnapshot(t, found, "latest", hereBlock), "was here")
		})
	}
}

func TestAVaultThatIsDamagedOrMissingIsRestored(t *testing.T) {
	spoil := func(change func([]byte) []byte) func(*testing.T, *Vault) {
		return func(t *testing.T, v *Vault) { rewrite(t, v.Path(), change) }
	}
	for name, c := range map[string]struct {
		harm              func(*testing.T, *Vault)
		setAside, unknown bool
	}{
		"a page":         {spoil(flipNearEnd), true, false},
		"the first page": {spoil(func(b []byte) []byte { b[100] ^= 1; return b }), true, true},
		"cut off":        {spoil(func(b []byte) []byte { return b[:len(b)/2] }), true, true},
		"empty":          {spoil(func([]byte) []byte { return nil }), true, true},
		"missing":        {func(t *testing.T, v *Vault) { check(t, os.Remove(v.Path())) }, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			v, block := seeded(t, Options{})
			client := memory.Client{ID: memory.NewID(), Name: "zed", State: memory.Approved}
			putClient := func() { check(t, v.Write(t.Context(), func(tx *Tx) error { return tx.PutClient(client) })) }
			putClient()
			add(t, v, block, "before")
			first := take(t, v)
			client.State = memory.Revoked
			putClient()
			second := take(t, v)
			add(t, v, block, strings.Repeat("long text ", 5000))
			check(t, v.Close())
			c.harm(t, v)

			done := must(Restore(t.Context(), v.dir, restoration(v, first.ID.Short())))(t)
			if done.Safety != nil || (done.SetAside != "") != c.setAside || c.setAside && !exists(filepath.Join(done.SetAside, vaultName)) ||
				done.KnownUntil.Equal(second.Taken) != c.unknown {
				t.Errorf("got %+v", done)
			}
			v = open(t, v.dir, Options{})
			wantSound(t, v)
			same(t, texts(t, v, block), "before")
			check(t, v.Read(t.Context(), func(tx *Queries) error {
				same(t, []string{string(must(tx.ReadCatalog())(t).Clients[0].State)}, "revoked")
				return nil
			}))
		})
	}
}
