package service

import (
	"context"
	"time"

	"cairn/backend/memory"
)

const (
	doubtfulBelow = 0.6
	expiringIn    = 7 * 24 * time.Hour
	maxFindings   = 25
)

// An Audit names the memories of a Block that need a look, the newest 25 of each kind.
type Audit struct {
	Block     string         `json:"block"`
	Checked   int            `json:"checked"`
	Conflicts []ConflictInfo `json:"conflicts"`
	Doubtful  []MemoryInfo   `json:"doubtful"`
	Expiring  []MemoryInfo   `json:"expiring"`
	// Unused are those that Prune would archive.
	Unused []MemoryInfo `json:"unused"`
}

// Audit changes nothing.
func (s *Service) Audit(ctx context.Context, caller Caller, req BlockRequest) (Audit, error) {
	conflicts, err := s.Conflicts(ctx, caller, req)
	if err != nil {
		return Audit{}, err
	}
	audit := Audit{Conflicts: conflicts.Conflicts, Doubtful: []MemoryInfo{}, Expiring: []MemoryInfo{}, Unused: []MemoryInfo{}}
	err = s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		audit.Block = block.Name
		return v.eachInForce(block.ID, func(m memory.Memory) error {
			strength, err := v.strengthOf(&m)
			for findings, found := range map[*[]MemoryInfo]bool{
				&audit.Doubtful: m.Confidence < doubtfulBelow,
				&audit.Expiring: !m.InForce(v.clock().Add(expiringIn)),
				&audit.Unused:   !strength.protected && strength.Strength < defaultPruneBelow,
			} {
				if found && len(*findings) < maxFindings {
					*findings = append(*findings, v.describe(m))
				}
			}
			audit.Checked++
			return err
		})
	})
	return audit, err
}
