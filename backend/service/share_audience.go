package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
)

// strangersIn returns the names in a memory's audience that no member of its Block has. They may be mistyped, or yet to be invited.
func (s *Service) strangersIn(ctx context.Context, tx *fullReader, m *memory.Memory) []string {
	if len(m.Audience) == 0 {
		return nil
	}
	// A Block that is not shared has no members.
	info, _ := s.describeShare(ctx, tx, m.BlockID)
	return slices.DeleteFunc(slices.Clone(m.Audience), func(name string) bool {
		return slices.ContainsFunc(info.Members, func(member MemberInfo) bool {
			return member.State != memberRemoved && memory.NameKey(member.Name) == memory.NameKey(name)
		})
	})
}
