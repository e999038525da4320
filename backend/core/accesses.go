package core

import (
	"context"
	"sync"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/memory"
	"cairn/backend/wire"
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
func (s *Store) noteAccess(access memory.Access) {
	b := &s.accesses
	b.mu.Lock()
	b.unsaved, b.ids = append(b.unsaved, access), b.ids+len(access.Items)
	full := len(b.unsaved) >= maxUnsaved || b.ids >= maxUnsavedIDs
	b.mu.Unlock()
	if full {
		s.saveAccesses()
	}
}

func (s *Store) saveAccesses() {
	if err := s.briefings.save(s.vault); err != nil {
		s.Log.Warn("cannot save what hooks gave", "error", err)
	}
	s.accesses.mu.Lock()
	batch := s.accesses.unsaved
	s.accesses.unsaved, s.accesses.ids = nil, 0
	s.accesses.mu.Unlock()
	if len(batch) == 0 {
		return
	}
	if err := s.vault.Write(context.Background(), func(tx *vault.Tx) error { return tx.RecordAccesses(batch) }); err != nil {
		s.Log.Warn("cannot save access records", "error", err)
	}
}

// SaveAccessesFor lets the owner see the reads so far.
func (s *Store) SaveAccessesFor(caller wire.Caller) {
	if caller.IsOwner() {
		s.saveAccesses()
	}
}

func (s *Store) keepAccessesSaved(ctx context.Context) {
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
