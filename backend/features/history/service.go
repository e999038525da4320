// Package history stores conversations and notes: ingests, followed sources, project rules and the inbox.
package history

import "cairn/backend/core"

// A Service has the use cases.
type Service struct {
	*core.System
	follower follower
}

// New returns the Service of an open vault.
func New(system *core.System) *Service {
	s := &Service{System: system, follower: follower{Worker: core.NewWorker()}}
	s.OnCommit(func(c core.Commit) {
		if c.After != c.Before || c.Erased {
			s.follower.Wake()
		}
	})
	s.InBackground(s.keepFollowing)
	return s
}
