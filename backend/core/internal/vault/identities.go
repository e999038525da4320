package vault

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const identitySize = 16

// maxIdentityKeys bounds the digests that each ingested turn costs.
const maxIdentityKeys = 32

// An identityKey is another vault's key for Identity. With it, the turn keys, tombstones and pairs that came from there mean
// here what they meant there.
type identityKey struct {
	id  memory.ID
	key []byte
}

var identityKeys = newTable("identity key", "identity_keys", func(k *identityKey) []field {
	return []field{{1, "id", &k.id}, {2, "key", &k.key}}
})

// Identity returns a keyed digest of parts, which recognises them again without holding them.
func (v *Vault) Identity(parts ...string) []byte { return identityUnder(v.identityKey, parts) }

// StatementDigest returns the identity of what a memory says.
func (v *Vault) StatementDigest(text string) []byte {
	return v.Identity("statement", memory.Statement(text))
}

// IdentityKeys returns the vault's own key for Identity, and then those that it has received.
func (tx *Queries) IdentityKeys() ([][]byte, error) {
	if tx.identityKeys == nil {
		received, err := column[[]byte](tx, "SELECT key FROM identity_keys ORDER BY rowid")
		if err != nil {
			return nil, err
		}
		tx.identityKeys = append([][]byte{tx.vault.identityKey}, received...)
	}
	return tx.identityKeys, nil
}

// ReceiveIdentityKey keeps another vault's key, unless it is known, malformed or one too many.
func (tx *Ledger) ReceiveIdentityKey(key []byte) error {
	known, err := tx.IdentityKeys()
	if err != nil || len(key) != keyring.KeySize || len(known) >= maxIdentityKeys ||
		slices.ContainsFunc(known, func(k []byte) bool { return bytes.Equal(k, key) }) {
		return err
	}
	tx.identityKeys = append(tx.identityKeys, key)
	return identityKeys.put(tx, &identityKey{memory.NewID(), key})
}

// identities returns the Identity of parts under each of IdentityKeys. Store the first, and look for all.
func (tx *Queries) identities(parts ...string) ([][]byte, error) {
	keys, err := tx.IdentityKeys()
	identities := make([][]byte, len(keys))
	for i, key := range keys {
		identities[i] = identityUnder(key, parts)
	}
	return identities, err
}

func identityUnder(key []byte, parts []string) []byte {
	mac := hmac.New(sha256.New, key)
	var buffer []byte
	for _, part := range parts {
		buffer = appendSized(buffer[:0], part)
		mac.Write(buffer)
	}
	return mac.Sum(nil)[:identitySize]
}

// PutTombstone blocks the turn or statement with this identity from being ingested.
func (tx *Ledger) PutTombstone(identity []byte, reason schema.TombstoneReason) error {
	tx.anyTombstones = new(true)
	return tombstones.put(tx, &tombstone{hex.EncodeToString(identity), reason, tx.now})
}

// Tombstone says why an identity is blocked, or returns "".
func (tx *Queries) Tombstone(identity []byte) (schema.TombstoneReason, error) {
	if tx.anyTombstones == nil {
		found, err := scalar[bool](tx, "SELECT EXISTS (SELECT 1 FROM tombstones)")
		if err != nil {
			return "", err
		}
		tx.anyTombstones = &found
	}
	if !*tx.anyTombstones {
		return "", nil
	}
	return scalar[schema.TombstoneReason](tx, "SELECT reason FROM tombstones WHERE id = ?", hex.EncodeToString(identity))
}

// TombstoneOf is Tombstone for the identity of parts, whichever vault left it.
func (tx *Queries) TombstoneOf(parts ...string) (reason schema.TombstoneReason, err error) {
	if tx.anyTombstones != nil && !*tx.anyTombstones {
		return "", nil
	}
	identities, err := tx.identities(parts...)
	if err != nil {
		return "", err
	}
	for _, identity := range identities {
		if reason, err := tx.Tombstone(identity); err != nil || reason != "" {
			return reason, err
		}
	}
	return "", nil
}

// StatementErased reports whether a memory that said text has been erased.
func (tx *Queries) StatementErased(text string) (bool, error) {
	reason, err := tx.TombstoneOf("statement", memory.Statement(text))
	return reason != "", err
}
