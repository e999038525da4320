package service

import (
	"context"
	"slices"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

// earlierVersions returns, for each Block, a stand-in that holds the memories that have changed since a time, as they were then.
// Those that were in core join the Block's.
// What has been forgotten or moved away since stays away, and so does what is now kept from a client.
func (s *Service) earlierVersions(ctx context.Context, blocks []*recall.Block, at time.Time) (earlier []*recall.Block, err error) {
	if at.IsZero() {
		return nil, nil
	}
	err = s.inspect(ctx, func(tx *fullReader) error {
		for _, block := range blocks {
			then := index.New()
			err := tx.EachChangedSince(block.ID, at, func(was, now memory.Memory) {
				was.DeniedClients = slices.Concat(was.DeniedClients, now.DeniedClients)
				if item := index.MemoryItem(&was); item != nil && len(now.Sealed) == 0 {
					if then.Put(item); was.Core {
						block.Core = append(slices.Clip(block.Core), was)
					}
				}
			})
			if err != nil {
				return err
			}
			then.BorrowVectors(block.Index)
			earlier = append(earlier, &recall.Block{ID: block.ID, Name: block.Name, Index: then})
		}
		return nil
	})
	return earlier, err
}
