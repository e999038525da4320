// Package transfer exports and imports bundles.
package transfer

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.Store
	Snapshots
}

// New returns the Service of an open vault.
func New(store *core.Store, snapshots Snapshots) *Service {
	return &Service{Store: store, Snapshots: snapshots}
}

// Snapshots keeps what an import is about to replace.
type Snapshots interface {
	TakeSnapshot(context.Context, wire.Caller, wire.Nothing) (wire.SnapshotTaken, error)
}
