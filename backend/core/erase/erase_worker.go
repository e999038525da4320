package erase

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"cairn/backend/core"
	"cairn/backend/lists"
)

const (
	erasingCheckEvery = time.Minute
	// Expiring messages rewrites the vault and its snapshots, so it is done no oftener than this.
	expireEvery = 24 * time.Hour
	// finishRetryAfter is the wait after a failure, such as a full disk.
	finishRetryAfter = 10 * time.Minute
)

// erasing is the state of the work that follows an erasure's transaction.
type erasing struct {
	core.Worker

	// mu is held while files are rewritten.
	mu sync.Mutex
	// missing are the folders that were not there at the last try, and retry is when to try again in any case.
	missing []string
	retry   time.Time
}

// due reports whether a folder has been plugged in again, or it is time for another try.
func (er *erasing) due(now time.Time) bool {
	er.mu.Lock()
	defer er.mu.Unlock()
	return !now.Before(er.retry) || slices.ContainsFunc(er.missing, exists)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *Service) finishErasures(ctx context.Context) error {
	er := &s.erasing
	er.mu.Lock()
	defer er.mu.Unlock()
	defer s.AnnounceChange()
	unreached, err := s.vault.FinishErasures(ctx)
	er.missing, er.retry = slices.DeleteFunc(unreached, exists), s.Clock().Add(expireEvery)
	if err != nil {
		er.retry = s.Clock().Add(finishRetryAfter)
	}
	return err
}

// keepErasing finishes the erasures that were cut short or are waiting for a disk, and expires messages.
func (s *Service) keepErasing(ctx context.Context) {
	var expired time.Time
	for woken := false; ctx.Err() == nil; {
		var err error
		if now := s.Clock(); now.Sub(expired).Abs() >= expireEvery {
			expired, err = now, s.ExpireMessages(ctx)
		}
		if woken || s.erasing.due(s.Clock()) {
			err = lists.FirstError(s.finishErasures(ctx), err)
		}
		if err != nil && ctx.Err() == nil {
			s.Log.Warn("cannot finish erasing", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-s.erasing.Woken:
			woken = true
		case <-time.After(erasingCheckEvery):
			woken = false
		}
	}
}
