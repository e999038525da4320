package snapshot

import (
	"context"

	"cairn/backend/core/internal/vault"
)

func (s *Service) Tend(ctx context.Context) { s.tendSnapshots(ctx) }

func Surplus(keep, weeks int, all []vault.Snapshot) []vault.Snapshot {
	return snapshotPlan{keep: keep, weeks: weeks}.surplus(all)
}
