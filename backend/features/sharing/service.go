// Package sharing shares Blocks with other people and devices, and keeps them in step.
package sharing

import "cairn/backend/core"

// A Service has the use cases.
type Service struct {
	*core.System
	sharing sharing
}

// New returns the Service of an open vault.
func New(system *core.System) *Service {
	s := &Service{System: system}
	s.InBackground(s.keepSharing)
	return s
}
