// Package browse gives the owner the window's lists, counts and timeline.
package browse

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.System
	Searcher
	cards cardList
}

// New returns the Service of an open vault.
func New(system *core.System, searcher Searcher) *Service {
	s := &Service{System: system, Searcher: searcher}
	s.OnCommit(func(c core.Commit) {
		if c.Erased {
			s.cards.reset()
		}
	})
	return s
}

// A Searcher ranks what matches a query.
type Searcher interface {
	Recall(context.Context, wire.Caller, wire.RecallRequest) (wire.Recalled, error)
}
