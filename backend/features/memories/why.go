package memories

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Why explains how a memory came to be, and to be as it is. A client gets only the sources and decisions that it may read.
func (s *Service) Why(ctx context.Context, caller wire.Caller, req wire.Target) (why wire.Explanation, err error) {
	if why.Memory, err = s.Get(ctx, caller, req); err != nil {
		return why, err
	}
	err = s.Read(ctx, caller, func(r *core.Reader) error {
		why.Decisions, err = r.VisibleDecisions(why.Memory.ID)
		if err == nil {
			why.Evidence, err = r.EvidenceFor(why.Memory.ID)
		}
		return err
	})
	return why, err
}

// Trace explains each memory that was drawn from a conversation.
func (s *Service) Trace(ctx context.Context, caller wire.Caller, req wire.Target) (wire.Trail, error) {
	trail := wire.Trail{Memories: []wire.Explanation{}}
	var ids []memory.ID
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		c, err := r.FindConversation(req.Ref, memory.Read)
		if err == nil {
			c.Title, err = r.ShownTitle(c.ID)
		}
		if err != nil {
			return err
		}
		summary, summaryErr := r.Summary(c.BlockID, c.ID)
		extent, extentErr := r.Extent(c.ID)
		read, readErr := r.Reading(c.ID)
		trail.Conversation, trail.Block, trail.Summary = *c, r.BlockByID(c.BlockID).Name, summary.Text
		trail.Messages, trail.Read = extent.NextPosition, read
		ids, err = r.DerivedFromConversation(c.ID)
		return lists.FirstError(summaryErr, extentErr, readErr, err)
	})
	for i := 0; i < len(ids) && err == nil; i++ {
		var why wire.Explanation
		switch why, err = s.Why(ctx, caller, wire.Target{Ref: string(ids[i])}); {
		case memory.CodeOf(err) == memory.NotFound:
			err = nil
		case err == nil && why.Memory.State != memory.Forgotten:
			trail.Memories = append(trail.Memories, why)
		}
	}
	return trail, err
}
