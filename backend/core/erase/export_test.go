package erase

import (
	"testing"
	"time"

	"cairn/backend/core/vaulttest"
)

func (s *Service) Due(now time.Time) bool { return s.erasing.due(now) }

// Traces looks while no file is being rewritten.
func (s *Service) Traces(t *testing.T, word string, folders ...string) []string {
	t.Helper()
	s.erasing.mu.Lock()
	defer s.erasing.mu.Unlock()
	return vaulttest.Traces(t, string(s.Home), word, folders...)
}
