package core

import (
	"context"
	"sync"
	"time"

	"cairn/backend/wire"
)

// ChangeWait is below the time-outs of web views and proxies.
const ChangeWait = 25 * time.Second

// A ChangeFeed counts changes, and wakes those who wait for the next.
type ChangeFeed struct {
	mu      sync.Mutex
	count   int64
	changed chan struct{}
}

func (f *ChangeFeed) Publish() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

func (f *ChangeFeed) Current() (int64, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.count, f.changed
}

// Changes returns as soon as the revision is not req.After, or after a while with the same one.
func (s *Store) Changes(ctx context.Context, caller wire.Caller, req wire.ChangesRequest) (wire.Revision, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Revision{}, err
	}
	base := s.Started.UnixMicro()
	count, changed := s.NextChange()
	if base+count == req.After {
		select {
		case <-changed:
		case <-ctx.Done():
		case <-time.After(ChangeWait):
		}
		count, _ = s.NextChange()
	}
	return wire.Revision{Revision: base + count}, nil
}

// AnnounceChange has the window look again, at something that has changed with no commit.
func (s *Store) AnnounceChange() { s.changes.Publish() }

// NextChange returns the count of changes so far, and a channel that the next closes.
func (s *Store) NextChange() (int64, <-chan struct{}) { return s.changes.Current() }
