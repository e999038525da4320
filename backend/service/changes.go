package service

import (
	"context"
	"sync"
	"time"
)

// changeWait is below the time-outs of web views and proxies.
const changeWait = 25 * time.Second

// A changeFeed counts changes, and wakes those who wait for the next.
type changeFeed struct {
	mu      sync.Mutex
	count   int64
	changed chan struct{}
}

func (f *changeFeed) publish() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

func (f *changeFeed) current() (int64, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.count, f.changed
}

// A ChangesRequest gives the last revision that the caller saw.
type ChangesRequest struct {
	After int64 `query:"after"`
}

// A Revision differs from the one before whenever anything has changed, across restarts too.
type Revision struct {
	Revision int64 `json:"revision"`
	Locked   bool  `json:"locked,omitempty"`
}

// Changes returns as soon as the revision is not req.After, or after a while with the same one.
func (s *Service) Changes(ctx context.Context, caller Caller, req ChangesRequest) (Revision, error) {
	if err := caller.mustOwn(); err != nil {
		return Revision{}, err
	}
	base := s.started.UnixMicro()
	count, changed := s.nextChange()
	if base+count == req.After {
		select {
		case <-changed:
		case <-ctx.Done():
		case <-time.After(changeWait):
		}
		count, _ = s.nextChange()
	}
	return Revision{Revision: base + count}, nil
}

// announceChange has the window look again, at something that has changed with no commit.
func (s *Service) announceChange() { s.changes.publish() }

// nextChange returns the count of changes so far, and a channel that the next closes.
func (s *Service) nextChange() (int64, <-chan struct{}) { return s.changes.current() }
