package memories

import (
	"context"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Undelete restores every memory that the target client forgot, and that is still forgotten.
func (s *Service) Undelete(ctx context.Context, caller wire.Caller, req wire.Target) (done wire.Undeleted, err error) {
	var ids []string
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		name, err := intake.ClientName(req.Ref)
		for i := 0; i < len(r.Reachable) && err == nil; i++ {
			err = r.EachMemory(schema.MemoryFilter{Block: r.Reachable[i].ID, State: memory.Forgotten}, func(m memory.Memory) error {
				if m.Version.Actor == memory.ClientActor(name) && m.Version.Change == memory.Forgot {
					ids = append(ids, string(m.ID))
				}
				return nil
			})
		}
		if err == nil && len(ids) == 0 && r.Client(name) == nil {
			return wire.ErrNoSuchClient(name)
		}
		return err
	})
	// Oldest first, so that a source is back before what came from it.
	slices.Sort(ids)
	for part := range slices.Chunk(ids, memory.MaxBulk) {
		if err != nil {
			break
		}
		var outcome wire.BulkOutcome
		outcome, err = s.Bulk(ctx, caller, wire.BulkRequest{IDs: part, Action: "restore"})
		done.Restored, done.Duplicates = done.Restored+len(part)-outcome.Duplicates, done.Duplicates+outcome.Duplicates
	}
	return done, err
}
