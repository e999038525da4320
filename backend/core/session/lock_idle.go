package session

import (
	"context"
	"time"

	"cairn/backend/settings"
)

const (
	idleCheck = 5 * time.Second
)

// idleness tracks the calls of tools, commands and the window. Asking for the status, background work and refused calls do not count.
type idleness struct {
	running int
	since   time.Time
}

// wallTime has no monotonic reading, which would stand still while the computer sleeps.
func (k *Manager[A]) wallTime() time.Time { return k.opts.Clock().Round(0) }

func (k *Manager[A]) noteCall(running int, counts bool) {
	k.set(func() {
		if k.idle.running += running; counts {
			k.idle.since = k.wallTime()
		}
	})
}

func (k *Manager[A]) isIdle() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.session == nil || k.idle.running > 0 {
		return false
	}
	after, err := time.ParseDuration(k.session.Catalog().Value(settings.LockAfter))
	return err == nil && k.wallTime().Sub(k.idle.since) >= after
}

func (k *Manager[A]) lockIfIdle() {
	if !k.isIdle() {
		return
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	if !k.isIdle() {
		return
	}
	if err := k.lock(); err != nil {
		k.opts.Log.Error("cannot close the idle vault cleanly", "error", err)
	}
}

func (k *Manager[A]) lockWhenIdle(ctx context.Context) {
	defer close(k.stopped)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(idleCheck):
			k.lockIfIdle()
		}
	}
}
