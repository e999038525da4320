// Package clients has the AI tools: their grants, tokens and ports, and the log of what they were given.
package clients

import "cairn/backend/core"

// A Service has the use cases.
type Service struct {
	*core.Store
}

// New returns the Service of an open vault.
func New(store *core.Store) *Service {
	s := &Service{Store: store}
	s.OnCommit(s.hangUpRevoked)
	return s
}
