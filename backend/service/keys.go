package service

import (
	"context"
	"os"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/vault"
	"cairn/backend/version"
)

// KeyStatus says how the vault is unlocked, and whether it could be got back after a loss.
type KeyStatus struct {
	schema.KeyInfo
	Locked bool `json:"locked"`
	// Problem says why the keychain or key file did not unlock the vault.
	Problem string `json:"problem,omitempty"`
	// These two are known only while the vault is unlocked.
	LockAfter       string `json:"lock_after,omitempty"`
	SnapshotOffDisk bool   `json:"snapshot_off_disk"`
}

// HasPassphrase reports whether unlocking needs one.
func (s KeyStatus) HasPassphrase() bool { return s.Kind == schema.PassphraseSlot }

// HasKeyFile reports whether the vault's secret lies beside it.
func (s KeyStatus) HasKeyFile() bool { return s.Kind == schema.KeyFileSlot }

// The warnings of Status about getting the vault back.
const (
	RecoveryKeyWarning = "The recovery key is not saved. Without it, a lost keychain, key file or passphrase loses every memory: `cairn recovery-key` shows it."
	SnapshotWarning    = "No snapshot is kept off this disk, so losing the disk loses every memory: `cairn snapshot folder PATH` keeps copies elsewhere."
	ExposedWarning     = "A backup of Cairn's folder from when it had a key file reveals the recovery key, which still opens the vault. " +
		"If there may be such a backup, run `cairn recovery-key replace`."
)

// Warnings returns those that apply.
func (s KeyStatus) Warnings() (warnings []string) {
	if s.HasKeyFile() {
		warnings = append(warnings, KeyFileWarning)
	}
	if s.RecoverySavedAt.IsZero() {
		warnings = append(warnings, RecoveryKeyWarning)
	}
	if !s.Locked && !s.SnapshotOffDisk {
		warnings = append(warnings, SnapshotWarning)
	}
	return warnings
}

func (s *Service) keyStatus() KeyStatus {
	return KeyStatus{KeyInfo: s.vault.Keys().Info(), LockAfter: s.currentCatalog().text(lockAfterSetting), SnapshotOffDisk: s.hasSnapshotOffDisk()}
}

func (k *Keeper) keyStatus(s *session) KeyStatus {
	if s != nil {
		return s.keyStatus()
	}
	return k.lockedStatus().Keys
}

func (k *Keeper) lockedStatus() Status {
	status := Status{PID: os.Getpid(), Version: version.Current().Number, Started: memory.StoredTime(k.started), Home: string(k.opts.Home), Locked: true, WaitingClients: []string{}}
	var problem error
	status.Vault, status.Keys.KeyInfo, problem = vault.Describe(status.Home)
	if k.set(func() { problem = firstError(problem, k.keyless) }); problem != nil {
		status.Keys.Problem = problem.Error()
	}
	status.Keys.Locked = true
	status.Warnings = orEmpty(status.Keys.Warnings())
	return status
}

// Status is the Service's, or as much of it as a locked vault shows.
func (k *Keeper) Status(ctx context.Context, caller Caller, req Nothing) (status Status, err error) {
	if err := caller.mustOwn(); err != nil {
		return Status{}, err
	}
	err = k.Observe(ctx, func(ctx context.Context, s *Service) error {
		status, err = s.Status(ctx, caller, req)
		return err
	})
	if memory.CodeOf(err) == memory.Locked {
		return k.lockedStatus(), nil
	}
	return status, err
}

// A KeyChange is a request about the keys. A vault that has a passphrase wants that, or the recovery key, as proof.
type KeyChange struct {
	schema.Secret
	NewPassphrase  string `json:"new_passphrase,omitempty"`
	NewRecoveryKey bool   `json:"new_recovery_key,omitempty"`
}

// withProof runs change on the open vault's keys, for an owner who has the secret.
func (k *Keeper) withProof(caller Caller, secret schema.Secret, change func(*vault.Keys) error) (status KeyStatus, err error) {
	if err := caller.mustOwn(); err != nil {
		return KeyStatus{}, err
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
			k.session.announceChange()
		}
		return err
	})
	return status, err
}

func (k *Keeper) rotate(ctx context.Context, plan vault.Rotation) error {
	plan.Now = k.opts.Clock()
	return k.whileClosed(ctx, func(keys *vault.Keys) error { return keys.Rotate(ctx, plan) })
}

// SetPassphrase sets or changes the passphrase. The first one also rotates the data key, which the
// keychain or key file had access to. With the recovery key it also unlocks the vault.
func (k *Keeper) SetPassphrase(ctx context.Context, caller Caller, req KeyChange) (KeyStatus, error) {
	err := firstError(caller.mustOwn(), vault.CheckNewPassphrase(req.NewPassphrase))
	if err == nil && req.RecoveryKey != "" {
		_, err = k.Unlock(ctx, caller, req.Secret)
	}
	if err != nil {
		return KeyStatus{}, err
	}
	return k.withProof(caller, req.Secret, func(keys *vault.Keys) error {
		if keys.Info().Kind == schema.PassphraseSlot && !req.NewRecoveryKey {
			return keys.ChangePassphrase(req.NewPassphrase)
		}
		return k.rotate(ctx, vault.Rotation{Passphrase: req.NewPassphrase, NewRecoveryKey: req.NewRecoveryKey})
	})
}

// RemovePassphrase lets the keychain, or else a key file, unlock the vault again.
func (k *Keeper) RemovePassphrase(_ context.Context, caller Caller, secret schema.Secret) (KeyStatus, error) {
	return k.withProof(caller, secret, func(keys *vault.Keys) error {
		if keys.Info().Kind != schema.PassphraseSlot {
			return nil
		}
		return keys.RemovePassphrase()
	})
}

// A RotateRequest asks for a new data key.
type RotateRequest struct {
	// Passphrase is needed if the vault has one.
	Passphrase     string `json:"passphrase,omitempty"`
	NewRecoveryKey bool   `json:"new_recovery_key,omitempty"`
}

// Rotate encrypts the vault under a new data key, and renews the secret in the keychain or key file.
func (k *Keeper) Rotate(ctx context.Context, caller Caller, req RotateRequest) (KeyStatus, error) {
	return k.withProof(caller, schema.Secret{Passphrase: req.Passphrase}, func(*vault.Keys) error {
		return k.rotate(ctx, vault.Rotation{Passphrase: req.Passphrase, NewRecoveryKey: req.NewRecoveryKey})
	})
}

// A RecoveryKey is the key, and a page that explains it, to print or save.
type RecoveryKey struct {
	Key   string    `json:"recovery_key"`
	Vault memory.ID `json:"vault"`
	Sheet string    `json:"sheet"`
}

// RecoveryKey shows the recovery key.
func (k *Keeper) RecoveryKey(_ context.Context, caller Caller, secret schema.Secret) (shown RecoveryKey, err error) {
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

// A SavedRequest says that the user has the recovery key. A key, if given, is checked.
type SavedRequest struct {
	RecoveryKey string `json:"recovery_key,omitempty"`
}

// ConfirmRecoveryKey ends the warning that the recovery key is not saved.
func (k *Keeper) ConfirmRecoveryKey(_ context.Context, caller Caller, req SavedRequest) (status KeyStatus, err error) {
	if err := caller.mustOwn(); err != nil {
		return KeyStatus{}, err
	}
	err = k.withKeys(func(keys *vault.Keys) (err error) {
		if req.RecoveryKey != "" {
			err = keys.Check(schema.Secret{RecoveryKey: req.RecoveryKey})
		}
		if err == nil {
			err = keys.NoteRecoveryKeySaved(k.opts.Clock())
		}
		status = k.session.keyStatus()
		k.session.announceChange()
		return err
	})
	return status, err
}
