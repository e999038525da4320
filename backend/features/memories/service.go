// Package memories remembers, changes, forgets and explains memories, and settles their conflicts.
package memories

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/memory"
)

// A Service has the use cases.
type Service struct {
	*core.Store
	Members
}

// New returns the Service of an open vault.
func New(store *core.Store, members Members) *Service {
	return &Service{Store: store, Members: members}
}

// Members knows who is in a shared Block.
type Members interface {
	StrangersIn(context.Context, *core.FullReader, *memory.Memory) []string
}
