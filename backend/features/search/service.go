// Package search answers questions: recall, the handoff, what hooks add to a conversation, and the conversations themselves.
package search

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/modelhost"
)

// A Service has the use cases.
type Service struct {
	*core.Store
	Sources
	models *modelhost.Host
}

// New returns the Service of an open vault.
func New(store *core.Store, host *modelhost.Host, sources Sources) *Service {
	return &Service{Store: store, models: host, Sources: sources}
}

// Sources are the histories that are followed.
type Sources interface {
	AwaitSources(context.Context) error
}
