package vault

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const (
	firstPassphrase  = "heron by the sluice"
	secondPassphrase = "kiln on the fourteenth"
)

// A keyed vault is a closed one with a memory, a backup and its keys.
type keyed struct {
	*keyring.Keys
	block    memory.ID
	chain    *fakeKeychain
	recovery string
}

func newKeyed(t *testing.T, kind schema.SlotKind) keyed {
	t.Helper()
	chain := &fakeKeychain{broken: kind == schema.KeyFileSlot}
	v, block := seeded(t, Options{Keychain: chain})
	add(t, v, block, "kept")
	check(t, v.Close())
	check(t, copyFile(v.Path(), backupPath(v.dir, v.format)))
	if kind == schema.PassphraseSlot {
		check(t, Rotate(t.Context(), v.keys, keyring.Rotation{Passphrase: firstPassphrase}))
	}
	return keyed{v.keys, block, chain, must(v.keys.RecoveryKey())(t)}
}

// frozen returns what a crash at this moment would leave.
func (k keyed) frozen(t *testing.T) (dir string, chain *fakeKeychain) {
	dir, chain = t.TempDir(), &fakeKeychain{broken: k.chain.broken}
	check(t, os.CopyFS(dir, os.DirFS(k.Dir)))
	for account, secret := range k.chain.secrets.Range {
		chain.secrets.Store(account, secret)
	}
	return dir, chain
}

func opensWith(path string, key []byte) bool {
	db := openWriter(path, key)
	defer db.Close()
	_, err := formatOf(db)
	return err == nil
}

func (k keyed) wantWhole(t *testing.T, keys *keyring.Keys) {
	t.Helper()
	v := open(t, keys.Dir, Options{Keys: keys})
	wantSound(t, v)
	if got := texts(t, v, k.block); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("the vault holds %q", got)
	}
	check(t, v.Close())
	if !opensWith(backupPath(keys.Dir, v.format), keys.Data) {
		t.Error("the backup is under another key")
	}
	for name := range fingerprint(t, keys.Dir) {
		if strings.Contains(name, draftMark) {
			t.Errorf("%s is left", name)
		}
	}
	if ring := keys.Encode(); bytes.Contains(ring, []byte(`"retired"`)) {
		t.Errorf("the old secret is still to be deleted: %s", ring)
	}
}

// A keyChange is made to a vault of some kind, which one secret opens before it and one after.
type keyChange struct {
	kind          schema.SlotKind
	change        func(*keyring.Keys) error
	before, after schema.Secret
	newRecovery   bool
}

func keyChanges() map[string]keyChange {
	rotate := func(plan keyring.Rotation) func(*keyring.Keys) error {
		return func(k *keyring.Keys) error { return Rotate(context.Background(), k, plan) }
	}
	none, first, second := schema.Secret{}, schema.Secret{Passphrase: firstPassphrase}, schema.Secret{Passphrase: secondPassphrase}
	return map[string]keyChange{
		"rotate a key file":          {schema.KeyFileSlot, rotate(keyring.Rotation{}), none, none, false},
		"rotate in a keychain":       {schema.KeychainSlot, rotate(keyring.Rotation{}), none, none, false},
		"rotate with a passphrase":   {schema.PassphraseSlot, rotate(keyring.Rotation{Passphrase: firstPassphrase}), first, first, false},
		"replace the recovery key":   {schema.KeyFileSlot, rotate(keyring.Rotation{NewRecoveryKey: true}), none, none, true},
		"passphrase over a key file": {schema.KeyFileSlot, rotate(keyring.Rotation{Passphrase: firstPassphrase}), none, first, false},
		"passphrase over a keychain": {schema.KeychainSlot, rotate(keyring.Rotation{Passphrase: firstPassphrase}), none, first, false},
		"change the passphrase":      {schema.PassphraseSlot, func(k *keyring.Keys) error { return k.ChangePassphrase(secondPassphrase) }, first, second, false},
		"remove the passphrase":      {schema.PassphraseSlot, (*keyring.Keys).RemovePassphrase, first, none, false},
	}
}

func TestEveryChangeOfKeysSurvivesACrashAtEachStep(t *testing.T) {
	t.Parallel()
	for name, c := range keyChanges() {
		t.Run(name, func(t *testing.T) {
			k := newKeyed(t, c.kind)
			var changed bool
			k.Reached = func(step string) {
				dir, chain := k.frozen(t)
				keys, err := keyring.Unlock(dir, chain, c.after)
				if changed = err == nil; !changed {
					keys, err = keyring.Unlock(dir, chain, c.before)
				}
				if err != nil {
					t.Fatalf("after %q neither secret opens it: %v", step, err)
				}
				shown := must(keys.RecoveryKey())(t)
				recovered := must(keyring.Unlock(dir, chain, schema.Secret{RecoveryKey: shown}))(t)
				if !bytes.Equal(recovered.Data, keys.Data) || shown != k.recovery && !c.newRecovery {
					t.Errorf("after %q the recovery key is no use", step)
				}
				k.wantWhole(t, keys)
			}
			check(t, c.change(k.Keys))
			if !changed {
				t.Error("no step made the change")
			}
		})
	}
}

// The service goes on with the keys that it holds, so after a failure they must still match the disk.
func TestEveryChangeOfKeysSurvivesAKeyringThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	for name, c := range keyChanges() {
		t.Run(name, func(t *testing.T) {
			k := newKeyed(t, c.kind)
			path := filepath.Join(k.Dir, keyring.FileName)
			var err error
			// One more step succeeds at each try, which starts from what the last one left.
			for allowed := 0; allowed == 0 || err != nil; allowed++ {
				steps := 0
				k.Reached = func(string) {
					if steps++; steps == allowed+1 {
						check(t, errors.Join(os.Rename(path, path+".aside"), os.Mkdir(path, 0o700)))
					}
				}
				k.Reached("begun")
				if err = c.change(k.Keys); steps > allowed {
					check(t, errors.Join(os.Remove(path), os.Rename(path+".aside", path)))
				}
				secret := c.after
				if err != nil {
					secret = c.before
				}
				if (err != nil || allowed == 0) && memory.CodeOf(err) != memory.Unavailable {
					t.Fatalf("after %d steps: %v", allowed, err)
				}
				if !bytes.Equal(must(keyring.Unlock(k.Dir, k.chain, secret))(t).Data, k.Data) {
					t.Fatalf("after %d steps the keyring holds another key", allowed)
				}
				k.Reached = func(string) {}
				k.wantWhole(t, k.Keys)
			}
		})
	}
}

func TestRotationLeavesNothingThatTheOldKeysOpen(t *testing.T) {
	for _, kind := range []schema.SlotKind{schema.KeyFileSlot, schema.KeychainSlot} {
		for _, plan := range []keyring.Rotation{{NewRecoveryKey: true}, {NewRecoveryKey: true, Passphrase: firstPassphrase}} {
			k := newKeyed(t, kind)
			oldData := slices.Clone(k.Data)
			stolen, stolenChain := k.frozen(t)
			check(t, Rotate(t.Context(), k.Keys, plan))

			for name := range fingerprint(t, k.Dir) {
				if filepath.Ext(name) == ".db" && opensWith(filepath.Join(k.Dir, name), oldData) {
					t.Errorf("%s: the old data key opens %s", kind, name)
				}
			}
			for _, secret := range []schema.Secret{{}, {RecoveryKey: k.recovery}} {
				if _, err := keyring.UnlockCopy(k.Encode(), stolen, stolenChain, secret); err == nil {
					t.Errorf("%s: an old secret opens the new keyring", kind)
				}
			}
			if _, err := keyring.UnlockCopy(must(os.ReadFile(filepath.Join(stolen, keyring.FileName)))(t), k.Dir, k.chain, schema.Secret{}); err == nil {
				t.Errorf("%s: the old secret is still on this machine", kind)
			}
		}
	}
}

func TestAFailedRotationChangesNothing(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, fail := range map[string]func(keyed) error{
		"interrupted":        func(k keyed) error { return Rotate(cancelled, k.Keys, keyring.Rotation{}) },
		"a short passphrase": func(k keyed) error { return Rotate(t.Context(), k.Keys, keyring.Rotation{Passphrase: "short"}) },
		"a locked keychain": func(k keyed) error {
			k.chain.broken = true
			defer func() { k.chain.broken = false }()
			return Rotate(t.Context(), k.Keys, keyring.Rotation{})
		},
	} {
		k := newKeyed(t, schema.KeychainSlot)
		before := fingerprint(t, k.Dir)
		if err := fail(k); err == nil || !maps.Equal(before, fingerprint(t, k.Dir)) {
			t.Errorf("%s: %v, or the folder was changed", name, err)
		}
		k.wantWhole(t, k.Keys)
	}
}

func TestACopyThatDiffersIsNotAccepted(t *testing.T) {
	k := newKeyed(t, schema.KeyFileSlot)
	path := filepath.Join(k.Dir, vaultName)
	db := openWriter(path, k.Data)
	want := must(census(db))(t)
	check(t, db.Close())
	check(t, checkExport(path, k.Data, want))

	db = openWriter(path, k.Data)
	must(db.Exec("DELETE FROM log WHERE seq = 1"))(t)
	check(t, db.Close())
	if checkExport(path, k.Data, want) == nil {
		t.Error("a missing row went unnoticed")
	}
}

func TestRollBackWorksAfterARotation(t *testing.T) {
	k := newKeyed(t, schema.KeyFileSlot)
	v := open(t, k.Dir, Options{})
	add(t, v, k.block, "since the upgrade")
	check(t, v.Close())
	check(t, os.WriteFile(filepath.Join(k.Dir, backupsName, "unreadable.db"), bytes.Repeat([]byte("x"), 8192), 0o600))
	check(t, Rotate(t.Context(), k.Keys, keyring.Rotation{Passphrase: firstPassphrase}))

	if _, err := RollBack(k.Dir, Options{}); memory.CodeOf(err) != memory.Locked {
		t.Fatalf("without the passphrase: %v", err)
	}
	must(RollBack(k.Dir, Options{Keys: k.Keys}))(t)
	k.wantWhole(t, k.Keys)
}

func TestASecretThatCannotBeDeletedNowIsDeletedLater(t *testing.T) {
	k := newKeyed(t, schema.KeychainSlot)
	k.chain.broken = true
	check(t, Rotate(t.Context(), k.Keys, keyring.Rotation{Passphrase: firstPassphrase}))
	k.chain.broken = false
	must(k.chain.Get(string(k.Vault())))(t)
	k.wantWhole(t, k.Keys)
	if _, err := k.chain.Get(string(k.Vault())); err == nil {
		t.Error("the keychain still has it")
	}
}

func TestTheRecoveryKeyReplacesALostSecret(t *testing.T) {
	for _, kind := range []schema.SlotKind{schema.KeyFileSlot, schema.KeychainSlot} {
		k := newKeyed(t, kind)
		k.chain.secrets.Clear()
		check(t, os.RemoveAll(filepath.Join(k.Dir, keyring.KeyFileName)))
		if _, err := keyring.Unlock(k.Dir, k.chain, schema.Secret{}); memory.CodeOf(err) != memory.Locked {
			t.Fatalf("%s: %v", kind, err)
		}
		if _, err := keyring.Unlock(k.Dir, k.chain, schema.Secret{RecoveryKey: newKeyed(t, kind).recovery}); !errors.Is(err, keyring.ErrWrongSecret) {
			t.Fatalf("%s, with another vault's key: %v", kind, err)
		}
		check(t, must(keyring.Unlock(k.Dir, k.chain, schema.Secret{RecoveryKey: k.recovery}))(t).Repair())
		again := must(keyring.Unlock(k.Dir, k.chain, schema.Secret{}))(t)
		if k.wantWhole(t, again); again.Info().Kind != kind {
			t.Errorf("%s became %s", kind, again.Info().Kind)
		}
	}
}

func TestASecondCopyOnTheMachineLeavesTheFirstItsKeychainEntry(t *testing.T) {
	k := newKeyed(t, schema.KeychainSlot)
	dir, _ := k.frozen(t)
	second := must(keyring.Unlock(dir, nil, schema.Secret{RecoveryKey: k.recovery}))(t)
	check(t, second.Install(dir, k.chain))
	check(t, Rotate(t.Context(), second, keyring.Rotation{}))
	check(t, Rotate(t.Context(), second, keyring.Rotation{Passphrase: firstPassphrase}))
	k.wantWhole(t, must(keyring.Unlock(k.Dir, k.chain, schema.Secret{}))(t))
}
