package keyring

import (
	"bytes"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/paperkey"
)

// withRecovery returns a copy whose recovery slot opens with secret, and that keeps secret for showing.
func (r keyring) withRecovery(secret, dataKey []byte) keyring {
	r = r.without(schema.RecoverySlot)
	r.Slots = append(r.Slots, slot{Kind: schema.RecoverySlot, Key: r.wrap(schema.RecoverySlot, secret, dataKey)})
	r.Recovery.Key = r.wrap(recoveryCopy, dataKey, secret)
	return r
}

func (r keyring) openByRecoveryKey(typed string) ([]byte, error) {
	secret, err := paperkey.Parse(typed)
	if err != nil {
		return nil, err
	}
	defer clear(secret)
	s, _ := r.find(schema.RecoverySlot)
	data, err := r.unwrap(s, secret)
	if err != nil {
		return nil, memory.Errorf(memory.Denied, "That recovery key is typed correctly, but %w.", ErrWrongSecret).
			WithHint("It belongs to another vault, or was replaced. This vault's id is %s.", r.Vault)
	}
	return data, nil
}

// AdoptRecoveryKey moves the recovery key of a format-1 vault to where it can change together with its slot.
func (k *Keys) AdoptRecoveryKey(secret []byte) error {
	ring := k.ring()
	if ring.Recovery.Key != nil {
		return nil
	}
	s, _ := ring.find(schema.RecoverySlot)
	if data, _ := ring.unwrap(s, secret); !bytes.Equal(data, k.Data) {
		return nil
	}
	ring.Recovery.Key = ring.wrap(recoveryCopy, k.Data, secret)
	return k.commit(ring)
}

func (k *Keys) recoverySecret() ([]byte, error) {
	ring := k.ring()
	secret, err := ring.unwrap(slot{Kind: recoveryCopy, Key: ring.Recovery.Key}, k.Data)
	if err != nil {
		return nil, memory.Errorf(memory.Damaged, "The keyring has lost its copy of the recovery key.").
			WithHint("Make a new one with `cairn recovery-key replace`.")
	}
	return secret, nil
}

// RecoveryKey returns the recovery key as it is printed.
func (k *Keys) RecoveryKey() (string, error) {
	secret, err := k.recoverySecret()
	if err != nil {
		return "", err
	}
	defer clear(secret)
	return paperkey.Format(secret), nil
}

// NoteRecoveryKeySaved records that the user has the recovery key.
func (k *Keys) NoteRecoveryKeySaved(now time.Time) error {
	ring := k.ring()
	ring.Recovery.SavedAt = now.UTC().Truncate(time.Second)
	return k.commit(ring)
}
