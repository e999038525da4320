// Package graph follows and makes the links among memories and entities.
package graph

import "cairn/backend/core"

// A Service has the use cases.
type Service struct {
	*core.Store
}

// New returns the Service of an open vault.
func New(store *core.Store) *Service {
	return &Service{Store: store}
}
