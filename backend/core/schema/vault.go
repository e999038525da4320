package schema

import (
	"fmt"
	"path/filepath"
	"time"

	"cairn/backend/memory"
)

// Info describes an open vault.
type Info struct {
	ID     memory.ID `json:"id"`
	Path   string    `json:"path"`
	Format int       `json:"format"`
	Bytes  int64     `json:"bytes"`
	Key    SlotKind  `json:"key"`
}

// A Keychain keeps secrets for the user's account.
type Keychain interface {
	Get(account string) (string, error)
	Set(account, secret string) error
	// Delete succeeds if there is no such entry.
	Delete(account string) error
}

// A SlotKind says where the secret that opens a slot is kept.
type SlotKind string

// The slot kinds. A slot of a kind that this release does not know is passed over.
const (
	KeychainSlot   SlotKind = "keychain"
	KeyFileSlot    SlotKind = "key-file"
	PassphraseSlot SlotKind = "passphrase"
	RecoverySlot   SlotKind = "recovery"
)

// A Secret is what the user typed to unlock a vault. With neither field, the keychain or the key file is asked.
type Secret struct {
	Passphrase  string `json:"passphrase,omitempty"`
	RecoveryKey string `json:"recovery_key,omitempty"`
}

// KeyInfo is what a keyring shows without being unlocked.
type KeyInfo struct {
	// Kind is what unlocks the vault from day to day: keychain, key-file or passphrase.
	Kind SlotKind `json:"kind"`
	// RecoverySavedAt is when the user confirmed that they have the recovery key.
	RecoverySavedAt time.Time `json:"recovery_saved_at,omitzero"`
	// RecoveryExposed says that a backup from when the vault had a key file reveals the recovery key.
	RecoveryExposed bool      `json:"recovery_exposed"`
	RotatedAt       time.Time `json:"rotated_at,omitzero"`
}

// A Rollback says what RollBack did.
type Rollback struct {
	// Format is that of the vault now in place.
	Format int `json:"format"`
	// Kept is where the upgraded vault went, with all that was stored since the upgrade.
	Kept string `json:"kept"`
}

// A Report is the result of Verify.
type Report struct {
	OK      bool `json:"ok"`
	Entries int  `json:"entries"`
	Records int  `json:"records"`
	// Problems name what is wrong, by id and never by content.
	Problems []string `json:"problems"`
	// Unchecked says what could not be looked at this time.
	Unchecked []string `json:"unchecked,omitempty"`

	// Found counts the problems, of which only the first are named.
	Found int `json:"-"`
}

// Note adds a problem.
func (r *Report) Note(format string, args ...any) {
	if r.Found++; r.Found <= maxProblems {
		r.Problems = append(r.Problems, fmt.Sprintf(format, args...))
	} else {
		r.Problems = append(r.Problems[:maxProblems], fmt.Sprintf("and %d more", r.Found-maxProblems))
	}
}

const maxProblems = 50

// An Unreached is a file or folder that Cairn could not use.
type Unreached struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A SnapshotReason says why a snapshot was taken.
type SnapshotReason string

// The reasons.
const (
	OnSchedule    SnapshotReason = "scheduled"
	OnDemand      SnapshotReason = "manual"
	BeforeRestore SnapshotReason = "safety"
)

// A Snapshot describes a copy of the whole vault.
type Snapshot struct {
	ID     memory.ID      `json:"id"`
	Taken  time.Time      `json:"taken"`
	Reason SnapshotReason `json:"reason"`
	Bytes  int64          `json:"bytes"`
	// Paths are its files, the most recently written first.
	Paths []string `json:"paths"`
	// Elsewhere says that another machine took it.
	Elsewhere bool `json:"elsewhere"`
	// Current says that the vault has not changed since.
	Current bool `json:"current"`
}

// Restored says what a restore did.
type Restored struct {
	Snapshot Snapshot `json:"snapshot"`
	// Safety is the snapshot of the vault as it was. Where none could be of use, its files were moved to SetAside.
	Safety   *Snapshot `json:"safety,omitempty"`
	SetAside string    `json:"set_aside,omitempty"`
	// NewDevice says that the vault came with the snapshot's keys, and that this machine has a new id in it.
	NewDevice bool `json:"new_device"`
	// KnownUntil is set when the vault as it was could not be read. Erasures and revocations after it were not applied again.
	KnownUntil time.Time `json:"known_until,omitzero"`
}

// Folders returns the folders that the snapshot's files are in.
func (s Snapshot) Folders() (folders []string) {
	for _, path := range s.Paths {
		folders = append(folders, filepath.Dir(path))
	}
	return folders
}
