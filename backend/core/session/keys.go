package session

import (
	"context"
	"os"

	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/version"
	"cairn/backend/wire"
)

func (s *Parts) KeyStatus() wire.KeyStatus {
	return wire.KeyStatus{KeyInfo: s.vault.Keys().Info(), LockAfter: s.Catalog().Value(settings.LockAfter), SnapshotOffDisk: s.Snapshots.HasSnapshotOffDisk()}
}

func (k *Manager[A]) keyStatus(s *session[A]) wire.KeyStatus {
	if s != nil {
		return s.KeyStatus()
	}
	return k.LockedStatus().Keys
}

func (k *Manager[A]) LockedStatus() wire.Status {
	status := wire.Status{PID: os.Getpid(), Version: version.Current().Number, Started: memory.StoredTime(k.started), Home: string(k.opts.Home), Locked: true, WaitingClients: []string{}}
	var problem error
	status.Vault, status.Keys.KeyInfo, problem = vault.Describe(status.Home)
	if k.set(func() { problem = lists.FirstError(problem, k.keyless) }); problem != nil {
		status.Keys.Problem = problem.Error()
	}
	status.Keys.Locked = true
	status.Warnings = lists.OrEmpty(status.Keys.Warnings())
	return status
}

// withProof runs change on the open vault's keys, for an owner who has the secret.
func (k *Manager[A]) withProof(caller wire.Caller, secret schema.Secret, change func(*vault.Keys) error) (status wire.KeyStatus, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.KeyStatus{}, err
	}
	err = k.withKeys(func(keys *vault.Keys) error {
		if secret == (schema.Secret{}) && keys.Info().Kind == schema.PassphraseSlot {
			return memory.Errorf(memory.Denied, "This needs the vault's passphrase.").WithHint("Give it, or the recovery key.")
		}
		err := k.prove(secret)
		if err == nil {
			err = change(keys)
		}
		if status = k.keyStatus(k.session); err == nil {
			k.session.AnnounceChange()
		}
		return err
	})
	return status, err
}

func (k *Manager[A]) rotate(ctx context.Context, plan vault.Rotation) error {
	plan.Now = k.opts.Clock()
	return k.whileClosed(ctx, func(keys *vault.Keys) error { return keys.Rotate(ctx, plan) })
}

// SetPassphrase sets or changes the passphrase. The first one also rotates the data key, which the
// keychain or key file had access to. With the recovery key it also unlocks the vault.
func (k *Manager[A]) SetPassphrase(ctx context.Context, caller wire.Caller, req wire.KeyChange) (wire.KeyStatus, error) {
	err := lists.FirstError(caller.MustOwn(), vault.CheckNewPassphrase(req.NewPassphrase))
	if err == nil && req.RecoveryKey != "" {
		_, err = k.Unlock(ctx, caller, req.Secret)
	}
	if err != nil {
		return wire.KeyStatus{}, err
	}
	return k.withProof(caller, req.Secret, func(keys *vault.Keys) error {
		if keys.Info().Kind == schema.PassphraseSlot && !req.NewRecoveryKey {
			return keys.ChangePassphrase(req.NewPassphrase)
		}
		return k.rotate(ctx, vault.Rotation{Passphrase: req.NewPassphrase, NewRecoveryKey: req.NewRecoveryKey})
	})
}

// RemovePassphrase lets the keychain, or else a key file, unlock the vault again.
func (k *Manager[A]) RemovePassphrase(_ context.Context, caller wire.Caller, secret schema.Secret) (wire.KeyStatus, error) {
	return k.withProof(caller, secret, func(keys *vault.Keys) error {
		if keys.Info().Kind != schema.PassphraseSlot {
			return nil
		}
		return keys.RemovePassphrase()
	})
}

// Rotate encrypts the vault under a new data key, and renews the secret in the keychain or key file.
func (k *Manager[A]) Rotate(ctx context.Context, caller wire.Caller, req wire.RotateRequest) (wire.KeyStatus, error) {
	return k.withProof(caller, schema.Secret{Passphrase: req.Passphrase}, func(*vault.Keys) error {
		return k.rotate(ctx, vault.Rotation{Passphrase: req.Passphrase, NewRecoveryKey: req.NewRecoveryKey})
	})
}

// RecoveryKey shows the recovery key.
func (k *Manager[A]) RecoveryKey(_ context.Context, caller wire.Caller, secret schema.Secret) (shown wire.RecoveryKey, err error) {
	_, err = k.withProof(caller, secret, func(keys *vault.Keys) (err error) {
		shown.Key, err = keys.RecoveryKey()
		shown.Vault = k.session.vault.Info().ID
		shown.Sheet = "Cairn recovery key\n\n" + shown.Key + "\n\nVault: " + string(shown.Vault) + recoveryAdvice
		return err
	})
	return shown, err
}

const recoveryAdvice = `

Whoever has this key and a copy of the vault or a snapshot can read every
memory. Keep it away from this computer: on paper, or in a password manager.

Forgotten passphrase:       cairn passphrase reset
Lost keychain or key file:  cairn unlock --recovery
New computer:               install Cairn, and restore a snapshot with this key
`

// ConfirmRecoveryKey ends the warning that the recovery key is not saved.
func (k *Manager[A]) ConfirmRecoveryKey(_ context.Context, caller wire.Caller, req wire.SavedRequest) (status wire.KeyStatus, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.KeyStatus{}, err
	}
	err = k.withKeys(func(keys *vault.Keys) (err error) {
		if req.RecoveryKey != "" {
			err = keys.Check(schema.Secret{RecoveryKey: req.RecoveryKey})
		}
		if err == nil {
			err = keys.NoteRecoveryKeySaved(k.opts.Clock())
		}
		status = k.session.KeyStatus()
		k.session.AnnounceChange()
		return err
	})
	return status, err
}
