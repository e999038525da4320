package vault

import (
	"crypto/cipher"
	"encoding/json"
	"slices"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// sealFormat is the first byte of a sealed version. The AES-256-GCM nonce and ciphertext of its sealedFields follow.
const sealFormat = 1

// A seal is one memory's own key.
type seal struct {
	memory memory.ID
	key    []byte
}

var seals = newTable("seal", "seals", func(s *seal) []field { return []field{{1, "id", &s.memory}, {2, "key", &s.key}} })

type sealedFields struct {
	Text     string            `json:"text"`
	Label    string            `json:"label,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

func (f sealedFields) putIn(m *memory.Memory) {
	m.Text, m.Label, m.Tags, m.Metadata = f.Text, f.Label, f.Tags, f.Metadata
}

// Seal encrypts the text, label, tags and metadata of every version of a memory under a key of its own. It adds no version.
func (tx *Tx) Seal(id memory.ID) error {
	history, err := tx.History(id)
	if err != nil {
		return err
	}
	return lists.Each(history, func(version memory.Memory) error {
		if version.IsSealed() {
			return nil
		}
		version.MarkSealed()
		return tx.storeVersion(&version)
	})
}

// Unseal undoes Seal, and destroys the key.
func (tx *Tx) Unseal(id memory.ID) error {
	history, err := tx.OpenedHistory(id)
	if err != nil {
		return err
	}
	for _, version := range history {
		if version.IsSealed() {
			version.Sealed = nil
			if err := tx.storeVersion(&version); err != nil {
				return err
			}
		}
	}
	return seals.remove(tx, "WHERE id = ?", id)
}

// matchSeals seals all of a memory's versions or none, as its head is.
func (tx *Tx) matchSeals(lineage *memory.Lineage) error {
	switch head := lineage.Head(); {
	case head.IsSealed():
		return tx.Seal(head.ID)
	case slices.ContainsFunc(lineage.Versions, func(m memory.Memory) bool { return m.IsSealed() }):
		return tx.Unseal(head.ID)
	default:
		return nil
	}
}

// Opened returns a version with what is sealed in it filled in. It is still marked as sealed, so storing it seals it again.
func (tx *Queries) Opened(m memory.Memory) (memory.Memory, error) {
	if !m.IsSealed() || m.Text != "" {
		return m, nil
	}
	aead, err := tx.cipherOf(m.ID)
	if err != nil {
		return m, err
	}
	if aead != nil && m.Sealed[0] == sealFormat {
		var fields sealedFields
		if plain, err := aead.Open(nil, nil, m.Sealed[1:], []byte(m.ID)); err == nil && json.Unmarshal(plain, &fields) == nil {
			fields.putIn(&m)
			return m, nil
		}
	}
	return m, memory.Errorf(memory.Damaged, "The seal of memory %s does not open.", m.ID.Short()).WithHint("Run `cairn verify`.")
}

// OpenedHistory is History with each version Opened.
func (tx *Queries) OpenedHistory(id memory.ID) ([]memory.Memory, error) {
	history, err := tx.History(id)
	if err != nil {
		return nil, err
	}
	return lists.Map(history, tx.Opened)
}

// storeVersion stores a version, and leaves one that is marked as sealed closed, in the vault and in m.
func (tx *Tx) storeVersion(m *memory.Memory) error {
	if m.IsSealed() && m.Text != "" {
		if err := tx.encrypt(m); err != nil {
			return err
		}
	}
	if m.IsSealed() {
		sealedFields{}.putIn(m)
	}
	return versions.put(tx, m)
}

func (tx *Tx) encrypt(m *memory.Memory) error {
	aead, err := tx.cipherOf(m.ID)
	if err == nil && aead == nil {
		if err = seals.put(tx, &seal{m.ID, randomBytes(keyring.KeySize)}); err == nil {
			aead, err = tx.cipherOf(m.ID)
		}
	}
	if err != nil {
		return err
	}
	plain, err := json.Marshal(sealedFields{m.Text, m.Label, m.Tags, m.Metadata})
	m.Sealed = aead.Seal([]byte{sealFormat}, nil, plain, []byte(m.ID))
	return err
}

// cipherOf returns nil for a memory that has no key.
func (tx *Queries) cipherOf(id memory.ID) (cipher.AEAD, error) {
	found, err := seals.all(tx, "WHERE r.id = ?", id)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return keyring.NewAEAD(found[0].key)
}
