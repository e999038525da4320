// Package hooks runs the user's commands on events.
package hooks

import "cairn/backend/core"

// A Service has the use cases.
type Service struct {
	*core.System
	hooks hookRunners
}

// New returns the Service of an open vault.
func New(system *core.System) *Service {
	s := &Service{System: system, hooks: hookRunners{running: map[string]*hookRunner{}}}
	s.OnCommit(func(c core.Commit) {
		if c.After != c.Before {
			s.matchHookRunners()
		}
	})
	s.matchHookRunners()
	return s
}
