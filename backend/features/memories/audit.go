package memories

import (
	"context"
	"time"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	doubtfulBelow = 0.6
	expiringIn    = 7 * 24 * time.Hour
	maxFindings   = 25
)

// Audit changes nothing.
func (s *Service) Audit(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (wire.Audit, error) {
	conflicts, err := s.Conflicts(ctx, caller, req)
	if err != nil {
		return wire.Audit{}, err
	}
	audit := wire.Audit{Conflicts: conflicts.Conflicts, Doubtful: []wire.MemoryInfo{}, Expiring: []wire.MemoryInfo{}, Unused: []wire.MemoryInfo{}}
	err = s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		audit.Block = block.Name
		return r.EachInForce(block.ID, func(m memory.Memory) error {
			strength, err := r.StrengthOf(&m)
			for findings, found := range map[*[]wire.MemoryInfo]bool{
				&audit.Doubtful: m.Confidence < doubtfulBelow,
				&audit.Expiring: !m.InForce(r.Clock().Add(expiringIn)),
				&audit.Unused:   !strength.Protected && strength.Strength < defaultPruneBelow,
			} {
				if found && len(*findings) < maxFindings {
					*findings = append(*findings, r.Describe(m))
				}
			}
			audit.Checked++
			return err
		})
	})
	return audit, err
}
