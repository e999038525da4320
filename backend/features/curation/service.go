// Package curation runs the curator in the background, applies what it proposes, and lets the user review that.
package curation

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/modelhost"
)

// A Service has the use cases.
type Service struct {
	*core.System
	models    *modelhost.Host
	curation  curation
	untouched lastSearch
}

// New returns the Service of an open vault.
func New(system *core.System, host *modelhost.Host) *Service {
	s := &Service{System: system, models: host, curation: newCuration()}
	s.OnCommit(s.heedForCuration)
	s.InBackground(func(ctx context.Context) { s.keepCurating(ctx, s.curation.local) })
	s.InBackground(func(ctx context.Context) { s.keepCurating(ctx, s.curation.remote) })
	return s
}
