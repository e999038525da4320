package sharing

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// StrangersIn returns the names in a memory's audience that no member of its Block has. They may be mistyped, or yet to be invited.
func (s *Service) StrangersIn(ctx context.Context, r *core.FullReader, m *memory.Memory) []string {
	if len(m.Audience) == 0 {
		return nil
	}
	// A Block that is not shared has no members.
	info, _ := s.describeShare(ctx, r, m.BlockID)
	return slices.DeleteFunc(slices.Clone(m.Audience), func(name string) bool {
		return slices.ContainsFunc(info.Members, func(member wire.MemberInfo) bool {
			return member.State != memberRemoved && memory.NameKey(member.Name) == memory.NameKey(name)
		})
	})
}
