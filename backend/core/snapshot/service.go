// Package snapshot takes, keeps, compares and checks copies of the whole vault.
package snapshot

import (
	"cairn/backend/core"
	"cairn/backend/core/internal/vault"
)

// A Service has the use cases.
type Service struct {
	*core.System
	vault     *vault.Vault
	snapshots snapshotter
}

// New returns the Service of an open vault.
func New(system *core.System, v *vault.Vault) *Service {
	s := &Service{System: system, vault: v}
	s.InBackground(s.keepSnapshotting)
	return s
}
