package session

import (
	"context"
	"os"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/version"
	"cairn/backend/wire"
)

func (m *Manager[A]) keyStatus(s *session[A]) wire.KeyStatus {
	if s != nil {
		return s.KeyStatus()
	}
	return m.LockedStatus().Keys
}

// LockedStatus is what can be known of the vault without its key.
func (m *Manager[A]) LockedStatus() wire.Status {
	status := wire.Status{
		PID: os.Getpid(), Version: version.Current().Number, Started: memory.StoredTime(m.started),
		Home: string(m.opts.Home), Locked: true, WaitingClients: []string{},
	}
	var problem error
	status.Vault, status.Keys.KeyInfo, problem = vault.Describe(status.Home)
	if m.set(func() { problem = lists.FirstError(problem, m.keyless) }); problem != nil {
		status.Keys.Problem = problem.Error()
	}
	status.Keys.Locked = true
	status.Warnings = lists.OrEmpty(status.Keys.Warnings())
	return status
}

// withProof runs change on the open vault's keys, for an owner who has the secret.
func (m *Manager[A]) withProof(
	caller wire.Caller, secret schema.Secret, change func(*keyring.Keys) error,
) (status wire.KeyStatus, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.KeyStatus{}, err
	}
	err = m.withKeys(func(keys *keyring.Keys) error {
		if secret == (schema.Secret{}) && keys.Info().Kind == schema.PassphraseSlot {
			return memory.Errorf(memory.Denied, "This needs the vault's passphrase.").WithHint("Give it, or the recovery key.")
		}
		err := m.prove(secret)
		if err == nil {
			err = change(keys)
		}
		if status = m.keyStatus(m.session); err == nil {
			m.session.AnnounceChange()
		}
		return err
	})
	return status, err
}

func (m *Manager[A]) rotate(ctx context.Context, plan keyring.Rotation) error {
	plan.Now = m.opts.Clock()
	return m.whileClosed(ctx, func(keys *keyring.Keys) error { return vault.Rotate(ctx, keys, plan) })
}

// SetPassphrase sets or changes the passphrase. The first one also rotates the data key, which the
// keychain or key file had access to. With the recovery key it also unlocks the vault.
func (m *Manager[A]) SetPassphrase(ctx context.Context, caller wire.Caller, req wire.KeyChange) (wire.KeyStatus, error) {
	err := lists.FirstError(caller.MustOwn(), keyring.CheckNewPassphrase(req.NewPassphrase))
	if err == nil && req.RecoveryKey != "" {
		_, err = m.Unlock(ctx, caller, req.Secret)
	}
	if err != nil {
		return wire.KeyStatus{}, err
	}
	return m.withProof(caller, req.Secret, func(keys *keyring.Keys) error {
		if keys.Info().Kind == schema.PassphraseSlot && !req.NewRecoveryKey {
			return keys.ChangePassphrase(req.NewPassphrase)
		}
		return m.rotate(ctx, keyring.Rotation{Passphrase: req.NewPassphrase, NewRecoveryKey: req.NewRecoveryKey})
	})
}

// RemovePassphrase lets the keychain, or else a key file, unlock the vault again.
func (m *Manager[A]) RemovePassphrase(_ context.Context, caller wire.Caller, secret schema.Secret) (wire.KeyStatus, error) {
	return m.withProof(caller, secret, func(keys *keyring.Keys) error {
		if keys.Info().Kind != schema.PassphraseSlot {
			return nil
		}
		return keys.RemovePassphrase()
	})
}

// Rotate encrypts the vault under a new data key, and renews the secret in the keychain or key file.
func (m *Manager[A]) Rotate(ctx context.Context, caller wire.Caller, req wire.RotateRequest) (wire.KeyStatus, error) {
	return m.withProof(caller, schema.Secret{Passphrase: req.Passphrase}, func(*keyring.Keys) error {
		return m.rotate(ctx, keyring.Rotation{Passphrase: req.Passphrase, NewRecoveryKey: req.NewRecoveryKey})
	})
}

// RecoveryKey shows the recovery key.
func (m *Manager[A]) RecoveryKey(_ context.Context, caller wire.Caller, secret schema.Secret) (shown wire.RecoveryKey, err error) {
	_, err = m.withProof(caller, secret, func(keys *keyring.Keys) (err error) {
		shown.Key, err = keys.RecoveryKey()
		shown.Vault = m.session.vault.Info().ID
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
func (m *Manager[A]) ConfirmRecoveryKey(_ context.Context, caller wire.Caller, req wire.SavedRequest) (status wire.KeyStatus, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.KeyStatus{}, err
	}
	err = m.withKeys(func(keys *keyring.Keys) (err error) {
		if req.RecoveryKey != "" {
			err = keys.Check(schema.Secret{RecoveryKey: req.RecoveryKey})
		}
		if err == nil {
			err = keys.NoteRecoveryKeySaved(m.opts.Clock())
		}
		status = m.session.KeyStatus()
		m.session.AnnounceChange()
		return err
	})
	return status, err
}
