// Package erase destroys text for good: in the vault, its free pages and its copies.
package erase

import (
	"cairn/backend/core"
	"cairn/backend/core/internal/vault"
)

// A Service has the use cases.
type Service struct {
	*core.System
	vault   *vault.Vault
	erasing erasing
}

// New returns the Service of an open vault.
func New(system *core.System, v *vault.Vault) *Service {
	s := &Service{System: system, vault: v, erasing: erasing{Worker: core.NewWorker()}}
	s.OnCommit(func(c core.Commit) {
		if c.Erased {
			s.erasing.Wake()
		}
	})
	s.InBackground(s.keepErasing)
	return s
}
