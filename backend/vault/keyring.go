package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"cairn/backend/home"
	"cairn/backend/memory"
)

const keyringVersion = 1

// A SlotKind says where the secret that opens a slot is kept.
type SlotKind string

// The slot kinds. A slot of a kind that this release does not know is passed over.
const (
	KeychainSlot SlotKind = "keychain"
	KeyFileSlot  SlotKind = "key-file"
	RecoverySlot SlotKind = "recovery"
)

// A keyring holds the data key once for each way of unlocking the vault, encrypted under that way's secret.
type keyring struct {
	Version int       `json:"version"`
	Vault   memory.ID `json:"vault"`
	Slots   []slot    `json:"slots"`
}

type slot struct {
	Kind SlotKind `json:"kind"`
	// Key is the AES-256-GCM nonce and ciphertext of the data key.
	Key []byte `json:"key"`
}

func (k *keyring) add(kind SlotKind, secret, dataKey []byte) error {
	aead, err := newAEAD(secret)
	if err == nil {
		k.Slots = append(k.Slots, slot{kind, aead.Seal(nil, nil, dataKey, k.binding(kind))})
	}
	return err
}

func (k *keyring) unwrap(s slot, secret []byte) ([]byte, error) {
	aead, err := newAEAD(secret)
	if err != nil {
		return nil, err
	}
	dataKey, err := aead.Open(nil, nil, s.Key, k.binding(s.Kind))
	if err != nil || len(dataKey) != keySize {
		return nil, errors.New("the key does not fit this vault")
	}
	return dataKey, nil
}

// binding ties a slot to its vault and kind, so that it cannot be passed off as another.
func (k *keyring) binding(kind SlotKind) []byte {
	return []byte("cairn-keyring/1/" + string(k.Vault) + "/" + string(kind))
}

func newAEAD(secret []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, errors.New("the key has the wrong length")
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// keys is an opened keyring.
type keys struct {
	ring keyring
	data []byte
	// via is the slot that opened it.
	via SlotKind
	// recovery is set only while a vault is being created.
	recovery []byte
}

// createKeys makes a data key and writes its keyring. The secret goes in the keychain if one answers, else in a file.
func createKeys(dir string, keychain Keychain) (keys, error) {
	made := keys{
		ring: keyring{Version: keyringVersion, Vault: memory.NewID()},
		data: randomBytes(keySize), recovery: randomBytes(keySize), via: KeychainSlot,
	}
	secret := randomBytes(keySize)
	if storeInKeychain(keychain, string(made.ring.Vault), hex.EncodeToString(secret)) != nil {
		// Another secret, in case the keychain stores the first one late.
		made.via, secret = KeyFileSlot, randomBytes(keySize)
		if err := home.WriteFile(filepath.Join(dir, keyFileName), []byte(hex.EncodeToString(secret)+"\n"), 0o600); err != nil {
			return keys{}, err
		}
	}
	if err := errors.Join(made.ring.add(made.via, secret, made.data), made.ring.add(RecoverySlot, made.recovery, made.data)); err != nil {
		return keys{}, err
	}
	encoded, err := json.MarshalIndent(made.ring, "", "  ")
	if err != nil {
		return keys{}, err
	}
	return made, home.WriteFile(filepath.Join(dir, keyringName), append(encoded, '\n'), 0o600)
}

// openKeys unlocks an existing keyring. It never makes a new key.
func openKeys(dir string, keychain Keychain) (keys, error) {
	var ring keyring
	encoded, err := os.ReadFile(filepath.Join(dir, keyringName))
	if err == nil {
		err = json.Unmarshal(encoded, &ring)
	}
	if err != nil {
		return keys{}, memory.Errorf(memory.Damaged, "The vault's keyring cannot be read: %w.", err).
			WithHint("Put %s back from a backup. The vault was left as it is.", keyringName)
	}
	if ring.Version > keyringVersion {
		return keys{}, errNewerRelease()
	}
	failure := memory.Errorf(memory.Locked, "The keyring has no key that this release of Cairn can use.").
		WithHint("Install the latest release. The vault was left as it is.")
	for _, s := range ring.Slots {
		var stored, hint string
		switch s.Kind {
		case KeychainSlot:
			stored, err = fetchFromKeychain(keychain, string(ring.Vault))
			hint = "Unlock your keychain, or run Cairn from your desktop session, then try again."
		case KeyFileSlot:
			encoded, err = os.ReadFile(filepath.Join(dir, keyFileName))
			stored, hint = string(encoded), "Put "+keyFileName+" back from a backup."
		default:
			continue
		}
		var dataKey []byte
		if err == nil {
			secret, _ := hex.DecodeString(strings.Trim(stored, "\uFEFF \t\r\n")) // a bad one fails to unwrap
			dataKey, err = ring.unwrap(s, secret)
		}
		if err == nil {
			return keys{ring: ring, data: dataKey, via: s.Kind}, nil
		}
		failure = memory.Errorf(memory.Locked, "The vault's key is not available from its %s: %w.", s.Kind, err).
			WithHint("%s The vault was left as it is.", hint)
	}
	return keys{}, failure
}
