package wire

import (
	"cairn/backend/core/schema"
	"cairn/backend/memory"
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
	RecoveryKeyWarning = "The recovery key is not saved. Without it, a lost keychain, key file or passphrase loses every memory: " +
		"`cairn recovery-key` shows it."
	SnapshotWarning = "No snapshot is kept off this disk, so losing the disk loses every memory: " +
		"`cairn snapshot folder PATH` keeps copies elsewhere."
	ExposedWarning = "A backup of Cairn's folder from when it had a key file reveals the recovery key, which still opens the vault. " +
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

// A KeyChange is a request about the keys. A vault that has a passphrase wants that, or the recovery key, as proof.
type KeyChange struct {
	schema.Secret
	NewPassphrase  string `json:"new_passphrase,omitempty"`
	NewRecoveryKey bool   `json:"new_recovery_key,omitempty"`
}

// A RotateRequest asks for a new data key.
type RotateRequest struct {
	// Passphrase is needed if the vault has one.
	Passphrase     string `json:"passphrase,omitempty"`
	NewRecoveryKey bool   `json:"new_recovery_key,omitempty"`
}

// A RecoveryKey is the key, and a page that explains it, to print or save.
type RecoveryKey struct {
	Key   string    `json:"recovery_key"`
	Vault memory.ID `json:"vault"`
	Sheet string    `json:"sheet"`
}

// A SavedRequest says that the user has the recovery key. A key, if given, is checked.
type SavedRequest struct {
	RecoveryKey string `json:"recovery_key,omitempty"`
}
