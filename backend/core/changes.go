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
	// lastContent and lastOther are the counts at the latest change of content, and at the latest that had no topic.
	lastContent, lastOther int64
}

// Publish counts a change that may have been to anything.
func (f *ChangeFeed) Publish() { f.publish("") }

func (f *ChangeFeed) publish(only wire.ChangeTopic) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count++
	switch only {
	case wire.OnlyProgress:
	case wire.OnlyContent:
		f.lastContent = f.count
	default:
		f.lastOther = f.count
	}
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

// Current returns the latest revision, and a channel that is closed at the next.
func (f *ChangeFeed) Current() (int64, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changed == nil {
		f.changed = make(chan struct{})
	}
	return f.count, f.changed
}

// since returns the count of changes, and the narrowest topic that covers all those after the count that was seen.
func (f *ChangeFeed) since(seen int64) (count int64, only wire.ChangeTopic) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case seen < f.lastOther || seen > f.count: // also for a revision from before a restart
		return f.count, ""
	case seen < f.lastContent:
		return f.count, wire.OnlyContent
	}
	return f.count, wire.OnlyProgress
}

// Changes returns as soon as the revision is not req.After, or after a while with the same one.
func (s *Store) Changes(ctx context.Context, caller wire.Caller, req wire.ChangesRequest) (wire.Revision, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Revision{}, err
	}
	base := s.Started.UnixMicro()
	if count, changed := s.NextChange(); base+count == req.After {
		select {
		case <-changed:
		case <-ctx.Done():
		case <-time.After(ChangeWait):
		}
	}
	count, only := s.changes.since(req.After - base)
	return wire.Revision{Revision: base + count, Only: only}, nil
}

// AnnounceChange has the window look again, at something that has changed with no commit.
func (s *Store) AnnounceChange() { s.changes.Publish() }

// AnnounceProgress is AnnounceChange for work that has only come further, and has changed no other answer.
func (s *Store) AnnounceProgress() { s.changes.publish(wire.OnlyProgress) }

// announceCommit knows that the catalog is as it was, because a write that changes it reads it again.
func (s *Store) announceCommit(c Commit) {
	if c.Before == c.After && !c.Erased {
		s.changes.publish(wire.OnlyContent)
	} else {
		s.changes.Publish()
	}
}

// NextChange returns the count of changes so far, and a channel that the next closes.
func (s *Store) NextChange() (int64, <-chan struct{}) { return s.changes.Current() }
