package keyring

import (
	"errors"
	"sync/atomic"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// ErrWrongSecret is the cause of a failure to unlock with a passphrase or recovery key that does not fit.
var ErrWrongSecret = errors.New("does not open this vault")

// Keys is an opened keyring. Its methods that change it must be called one at a time.
type Keys struct {
	// Dir is the vault's folder, and Data the key that its files are encrypted under.
	Dir  string
	Data []byte
	// Reached is told of each step of a change that leaves something on disk. Tests stop there.
	Reached func(step string)

	keychain schema.Keychain
	current  *atomic.Pointer[keyring]
}

func newKeys(dir string, keychain schema.Keychain, ring keyring, data []byte) *Keys {
	k := &Keys{Dir: dir, Data: data, Reached: func(string) {}, keychain: keychain, current: new(atomic.Pointer[keyring])}
	k.current.Store(&ring)
	return k
}

// Bare returns a data key that has no keyring, as that of a working copy.
func Bare(data []byte) *Keys { return newKeys("", nil, keyring{}, data) }

func (k *Keys) ring() keyring { return *k.current.Load() }

// commit makes ring the keyring, on disk first.
func (k *Keys) commit(ring keyring) error {
	if err := ring.write(k.Dir); err != nil {
		return memory.Errorf(memory.Unavailable, "The keyring cannot be written: %w.", err).
			WithHint("Check that Cairn's folder can be written to and that its disk has free space.")
	}
	k.current.Store(&ring)
	k.Reached("keyring written")
	return nil
}

// Save writes the keyring to its folder, in place of one that was lost.
func (k *Keys) Save() error { return k.commit(k.ring()) }

// Wipe zeroes the data key. The vault must have been closed.
func (k *Keys) Wipe() { clear(k.Data) }

// Create makes a data key and a recovery key, and writes their keyring.
func Create(dir string, keychain schema.Keychain) (*Keys, error) {
	data, recovery := randomBytes(KeySize), randomBytes(KeySize)
	defer clear(recovery)
	k := newKeys(dir, keychain, keyring{Version: keyringVersion, Vault: memory.NewID()}.withRecovery(recovery, data), data)
	return k, k.Install(dir, keychain)
}

// Unlock opens the keyring in dir. It never makes a new key.
func Unlock(dir string, keychain schema.Keychain, secret schema.Secret) (*Keys, error) {
	ring, err := readKeyring(dir)
	if err != nil {
		return nil, err
	}
	return ring.open(dir, keychain, secret)
}

// UnlockCopy is Unlock for a keyring that was kept elsewhere, as a snapshot's is.
func UnlockCopy(encoded []byte, dir string, keychain schema.Keychain, secret schema.Secret) (*Keys, error) {
	ring, err := parseKeyring(encoded)
	if err != nil {
		return nil, err
	}
	return ring.open(dir, keychain, secret)
}

// Describe returns what the keyring in dir says without being opened.
func Describe(dir string) (vault memory.ID, info schema.KeyInfo, err error) {
	ring, err := readKeyring(dir)
	return ring.Vault, ring.info(), err
}

func (r keyring) open(dir string, keychain schema.Keychain, secret schema.Secret) (*Keys, error) {
	var data []byte
	var err error
	switch {
	case secret.RecoveryKey != "":
		data, err = r.openByRecoveryKey(secret.RecoveryKey)
	case secret.Passphrase != "":
		data, err = r.openByPassphrase(secret.Passphrase)
	case r.has(schema.PassphraseSlot):
		err = memory.Errorf(memory.Locked, "The vault needs its passphrase.").
			WithHint("Give it, or if you have forgotten it, run `cairn passphrase reset` with the recovery key.")
	default:
		data, err = r.openLocally(dir, keychain)
	}
	if err != nil {
		return nil, err
	}
	return newKeys(dir, keychain, r, data), nil
}

// Check fails unless secret opens the keyring. A vault with no passphrase needs none.
func (k *Keys) Check(secret schema.Secret) error {
	ring := k.ring()
	if secret == (schema.Secret{}) && !ring.has(schema.PassphraseSlot) {
		return nil
	}
	other, err := ring.open(k.Dir, k.keychain, secret)
	if err == nil {
		other.Wipe()
	}
	return err
}

// Info describes the keyring.
func (k *Keys) Info() schema.KeyInfo { return k.ring().info() }

// Encode returns the content of the keyring's file.
func (k *Keys) Encode() []byte { return k.ring().encode() }

// Vault returns the id of the vault that the keys open.
func (k *Keys) Vault() memory.ID { return k.ring().Vault }

func (r keyring) info() schema.KeyInfo {
	daily, _ := r.find(schema.PassphraseSlot, schema.KeychainSlot, schema.KeyFileSlot)
	return schema.KeyInfo{Kind: daily.Kind, RecoverySavedAt: r.Recovery.SavedAt, RecoveryExposed: r.Recovery.Exposed &&
		daily.Kind != schema.KeyFileSlot, RotatedAt: r.RotatedAt}
}
