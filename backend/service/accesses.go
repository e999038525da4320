package service

import (
	"context"
	"sync"
	"time"

	"cairn/backend/memory"
)

const (
	accessSaveEvery = 10 * time.Second
	maxUnsaved      = 5000
	maxUnsavedIDs   = 200_000
)

// An accessBuffer keeps reads off the disk until the next batch. A crash loses only that batch.
type accessBuffer struct {
	mu      sync.Mutex
	unsaved []memory.Access
	ids     int
}

// noteAccess has the caller who fills the buffer wait while it is saved, so that no flood of reads goes unrecorded.
func (s *Service) noteAccess(access memory.Access) {
	b := &s.accesses
	b.mu.Lock()
	b.unsaved, b.ids = append(b.unsaved, access), b.ids+len(access.Items)
	full := len(b.unsaved) >= maxUnsaved || b.ids >= maxUnsavedIDs
	b.mu.Unlock()
	if full {
		s.saveAccesses()
	}
}

func (s *Service) saveAccesses() {
	if err := s.briefings.save(s.vault); err != nil {
		s.opts.Log.Warn("cannot save what hooks gave", "error", err)
	}
	s.accesses.mu.Lock()
	batch := s.accesses.unsaved
	s.accesses.unsaved, s.accesses.ids = nil, 0
	s.accesses.mu.Unlock()
	if len(batch) == 0 {
		return
	}
	if err := s.bookkeep(context.Background(), func(tx *ledger) error { return tx.RecordAccesses(batch) }); err != nil {
		s.opts.Log.Warn("cannot save access records", "error", err)
	}
}

// saveAccessesFor lets the owner see the reads so far.
func (s *Service) saveAccessesFor(caller Caller) {
	if caller.IsOwner() {
		s.saveAccesses()
	}
}

func (s *Service) keepAccessesSaved(ctx context.Context) {
	defer s.saveAccesses()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(accessSaveEvery):
			s.saveAccesses()
		}
	}
}
