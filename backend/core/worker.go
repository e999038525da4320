package core

import (
	"context"

	"cairn/backend/wire"
)

// RestFactor keeps a history that is slow to read, and always changing, to a small share of a core.
const RestFactor = 20

// A Worker is how others wake a goroutine that works in the background, or wait for it.
type Worker struct {
	Woken    chan struct{}
	CatchUps chan chan error
}

// NewWorker returns one that remembers a Wake which comes while it is busy.
func NewWorker() Worker { return Worker{make(chan struct{}, 1), make(chan chan error)} }

// Wake never waits.
func (w Worker) Wake() {
	select {
	case w.Woken <- struct{}{}:
	default:
	}
}

// CatchUp asks a worker to answer when it next has nothing left to do.
func (s *Store) CatchUp(ctx context.Context, w Worker) error {
	done := make(chan error, 1)
	for asking := w.CatchUps; ; {
		select {
		case asking <- done:
			asking = nil
		case err := <-done:
			return err
		case <-s.background.Done():
			return wire.ErrStopping()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// HoldBackground keeps the embedding and the curator from starting anything new until release is called.
func (s *Store) HoldBackground() (release func()) {
	s.holds.Add(1)
	return func() {
		s.holds.Add(-1)
		s.WakeWorkers()
	}
}

// OnHold reports whether background work should wait.
func (s *Store) OnHold() bool { return s.holds.Load() > 0 }

// InBackground runs a worker from Start on. Its context ends when the vault is about to close.
func (s *System) InBackground(work func(context.Context)) {
	s.workers.Go(func() {
		select {
		case <-s.ready:
			work(s.background)
		case <-s.background.Done():
		}
	})
}
