// Package blocks makes, sets up, archives and deletes Blocks.
package blocks

import "cairn/backend/core"

// A Service has the use cases.
type Service struct {
	*core.Store
}

// New returns the Service of an open vault.
func New(store *core.Store) *Service {
	return &Service{Store: store}
}
