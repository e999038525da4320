package service

import (
	"context"
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// OpenMemoryClient checks the names in an OpenMemory address, and returns the one that the client's grants are under.
func OpenMemoryClient(name, user string) (string, error) {
	_, nameErr := checkName("client", name)
	_, userErr := checkName("user", user)
	full, err := clientName(memory.OpenMemoryPrefix + strings.TrimSpace(name))
	return full, firstError(nameErr, userErr, err)
}

// Undeleted is the result of Undelete.
type Undeleted struct {
	Restored int `json:"restored"`
	// Duplicates were left forgotten, because their Block says the same again.
	Duplicates int `json:"duplicates"`
}

// Undelete restores every memory that the target client forgot, and that is still forgotten.
func (s *Service) Undelete(ctx context.Context, caller Caller, req Target) (done Undeleted, err error) {
	var ids []string
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		name, err := clientName(req.Ref)
		for i := 0; i < len(v.reachable) && err == nil; i++ {
			err = v.EachMemory(schema.MemoryFilter{Block: v.reachable[i].ID, State: memory.Forgotten}, func(m memory.Memory) error {
				if m.Version.Actor == memory.ClientActor(name) && m.Version.Change == memory.Forgot {
					ids = append(ids, string(m.ID))
				}
				return nil
			})
		}
		if err == nil && len(ids) == 0 && v.client(name) == nil {
			return errNoSuchClient(name)
		}
		return err
	})
	// Oldest first, so that a source is back before what came from it.
	slices.Sort(ids)
	for part := range slices.Chunk(ids, maxBulk) {
		if err != nil {
			break
		}
		var outcome BulkOutcome
		outcome, err = s.Bulk(ctx, caller, BulkRequest{IDs: part, Action: "restore"})
		done.Restored, done.Duplicates = done.Restored+len(part)-outcome.Duplicates, done.Duplicates+outcome.Duplicates
	}
	return done, err
}
