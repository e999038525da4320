package schema

import (
	"path/filepath"
	"time"

	"cairn/backend/memory"
)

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
