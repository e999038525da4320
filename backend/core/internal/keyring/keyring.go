// Package keyring keeps a vault's data key, wrapped once for each way of unlocking: keychain, key file, passphrase and
// recovery key. It opens no database.
package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
)

const (
	// KeySize is the length of the data key, and of every secret that wraps it.
	KeySize = 32
	// FileName is the keyring's file in a vault's folder.
	FileName = "keyring.json"
	// KeyFileName is the file beside it that stands in for a keychain.
	KeyFileName = "vault.key"

	keyringVersion = 1
	maxSlots       = 16
)

// A keyring holds the data key once for each way of unlocking the vault, encrypted under that way's secret.
type keyring struct {
	Version int       `json:"version"`
	Vault   memory.ID `json:"vault"`
	Slots   []slot    `json:"slots"`
	// Recovery is missing from a keyring written for format 1, which kept the recovery key inside the vault.
	Recovery recoveryRecord `json:"recovery,omitzero"`
	// Rotation names the data key, so that files encrypted under it can be told from those of a rotation that was cut short.
	Rotation  memory.ID `json:"rotation,omitempty"`
	RotatedAt time.Time `json:"rotated_at,omitzero"`
	// Retired are former slots whose secrets have yet to be deleted from the keychain or the disk.
	Retired []slot `json:"retired,omitempty"`
}

type slot struct {
	Kind schema.SlotKind `json:"kind"`
	// Key is the AES-256-GCM nonce and ciphertext of the data key.
	Key []byte `json:"key,omitempty"`
	// Account is the keychain's name for the secret, if not the vault's id.
	Account string      `json:"account,omitempty"`
	Argon2  *stretching `json:"argon2id,omitempty"`
}

type recoveryRecord struct {
	// Key is the recovery key, encrypted under the data key.
	Key     []byte    `json:"key"`
	SavedAt time.Time `json:"saved_at,omitzero"`
	// Exposed says that the key was once reachable through a key file, so a backup of that time reveals it.
	Exposed bool `json:"exposed,omitempty"`
}

// recoveryCopy is the binding of recoveryRecord.Key.
const recoveryCopy schema.SlotKind = "recovery-copy"

var errMisfit = errors.New("the key does not fit this vault")

func readKeyring(dir string) (keyring, error) {
	encoded, err := os.ReadFile(filepath.Join(dir, FileName))
	if err != nil {
		return keyring{}, errKeyring(err)
	}
	return parseKeyring(encoded)
}

func parseKeyring(encoded []byte) (ring keyring, err error) {
	switch err = json.Unmarshal(encoded, &ring); {
	case ring.Version > keyringVersion:
		return ring, ErrNewerRelease()
	case err != nil:
		return ring, errKeyring(err)
	case len(ring.Slots)+len(ring.Retired) > maxSlots:
		return ring, errKeyring(errors.New("it has too many slots"))
	}
	return ring, nil
}

func errKeyring(cause error) error {
	return memory.Errorf(memory.Damaged, "The vault's keyring cannot be read: %w.", cause).
		WithHint("Put %s back from a backup, or run `cairn snapshot restore latest`: "+
			"a snapshot carries a copy. The vault was left as it is.", FileName)
}

// ErrNewerRelease refuses a keyring or a vault that this release cannot read.
func ErrNewerRelease() error {
	return memory.Errorf(memory.Unavailable, "This vault was written by a newer release of Cairn.").
		WithHint("Install the latest release. To stay on this one, `cairn rollback` puts back the copy made before the upgrade. " +
			"The vault was left as it is.")
}

func (r keyring) encode() []byte {
	encoded, _ := json.MarshalIndent(r, "", "  ") // nothing in it can fail to encode
	return append(encoded, '\n')
}

func (r keyring) write(dir string) error {
	return home.WriteFile(filepath.Join(dir, FileName), r.encode(), 0o600)
}

func (r keyring) find(kinds ...schema.SlotKind) (slot, bool) {
	at := slices.IndexFunc(r.Slots, func(s slot) bool { return slices.Contains(kinds, s.Kind) })
	if at < 0 {
		return slot{}, false
	}
	return r.Slots[at], true
}

func (r keyring) has(kind schema.SlotKind) bool {
	_, found := r.find(kind)
	return found
}

// without returns a copy that lacks the slots of these kinds.
func (r keyring) without(kinds ...schema.SlotKind) keyring {
	r.Slots = slices.DeleteFunc(slices.Clone(r.Slots), func(s slot) bool { return slices.Contains(kinds, s.Kind) })
	return r
}

// with returns a copy that has s first, holding dataKey under secret.
func (r keyring) with(s slot, secret, dataKey []byte) keyring {
	s.Key = r.wrap(s.Kind, secret, dataKey)
	r.Slots = append([]slot{s}, r.Slots...)
	return r
}

func (r keyring) wrap(kind schema.SlotKind, secret, key []byte) []byte {
	aead, err := NewAEAD(secret)
	if err != nil {
		panic("keyring: wrapping key of the wrong size")
	}
	return aead.Seal(nil, nil, key, r.binding(kind))
}

func (r keyring) unwrap(s slot, secret []byte) ([]byte, error) {
	aead, err := NewAEAD(secret)
	if err != nil {
		return nil, err
	}
	key, err := aead.Open(nil, nil, s.Key, r.binding(s.Kind))
	if err != nil || len(key) != KeySize {
		return nil, errMisfit
	}
	return key, nil
}

// binding ties a slot to its vault and kind, so that it cannot be passed off as another.
func (r keyring) binding(kind schema.SlotKind) []byte {
	return []byte("cairn-keyring/1/" + string(r.Vault) + "/" + string(kind))
}

// NewAEAD returns AES-256-GCM under a key of KeySize. It puts a random nonce before each ciphertext.
func NewAEAD(secret []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, errors.New("the key has the wrong length")
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func randomBytes(n int) []byte {
	bytes := make([]byte, n)
	_, _ = rand.Read(bytes) // never fails, by its contract
	return bytes
}
