package keyring

import (
	"errors"
	"slices"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// A Rotation says what changes besides the data key.
type Rotation struct {
	// Passphrase is the passphrase from now on. A vault that has one needs it here, changed or not.
	Passphrase     string
	NewRecoveryKey bool
	Now            time.Time
}

// Rotate replaces the data key. draft must write the vault's files again under the new key, beside the old ones. settle
// then puts them in place if RotationID has become their id, and else discards them.
func (k *Keys) Rotate(plan Rotation, draft func(id memory.ID, data []byte) error, settle func() error) error {
	if plan.Passphrase != "" || k.ring().has(schema.PassphraseSlot) {
		if err := CheckNewPassphrase(plan.Passphrase); err != nil {
			return err
		}
	}
	id, data := memory.NewID(), randomBytes(KeySize)
	defer clear(data)
	err := draft(id, data)
	if err == nil {
		err = k.commitRotation(plan, id, data)
	}
	if err = errors.Join(err, settle()); err == nil {
		k.DeleteRetired()
	}
	return err
}

// RotationID names the rotation that made the data key. It is empty before the first.
func (k *Keys) RotationID() memory.ID { return k.ring().Rotation }

func (k *Keys) commitRotation(plan Rotation, id memory.ID, data []byte) error {
	next, err := k.rotatedRing(plan, data)
	if err != nil {
		return err
	}
	next.Rotation, next.RotatedAt = id, plan.Now.UTC().Truncate(time.Second)
	if err := k.commit(next); err != nil {
		return err
	}
	copy(k.Data, data)
	return nil
}

func (k *Keys) rotatedRing(plan Rotation, data []byte) (keyring, error) {
	ring, recovery := k.ring(), randomBytes(KeySize)
	if plan.NewRecoveryKey {
		ring.Recovery = recoveryRecord{}
	} else {
		var err error
		if recovery, err = k.recoverySecret(); err != nil {
			return ring, err
		}
		ring.Recovery.Exposed = ring.Recovery.Exposed || ring.has(schema.KeyFileSlot)
	}
	defer clear(recovery)
	// A slot of an unknown kind cannot be given the new key.
	ring.Slots = slices.DeleteFunc(slices.Clone(ring.Slots), func(s slot) bool { return !slices.Contains(localKinds, s.Kind) })
	if ring = ring.withRecovery(recovery, data); plan.Passphrase != "" {
		return ring.withPassphrase(plan.Passphrase, data), nil
	}
	local, secret, err := k.renewLocalSecret()
	if err != nil {
		return ring, err
	}
	defer clear(secret)
	return ring.without(localKinds...).with(local, secret, data), nil
}
