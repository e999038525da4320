package search

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const maxRecapMessages = 100

// Recap sums up one conversation.
func (s *Service) Recap(ctx context.Context, caller wire.Caller, req wire.RecapRequest) (wire.Recap, error) {
	recap := wire.Recap{Memories: []wire.MemoryInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, conversations, err := r.SelectConversations(req.Block, req.Conversation)
		if err = lists.FirstError(err, wire.InRange("number of last messages", req.Last, 0, maxRecapMessages)); err != nil {
			return err
		}
		err = r.EachOfConversations(block, conversations, 1, func(info wire.ConversationInfo, _ []memory.Message) {
			if !info.LastTime.Before(recap.Conversation.LastTime) {
				recap.Conversation = describeConversation(r.View, info)
			}
		})
		if err != nil || recap.Conversation.ID == "" {
			return lists.FirstError(err, memory.Errorf(memory.NotFound, "There is no conversation in %q.", block.Name).WithHint("Name another Block."))
		}
		return fillRecap(r, &recap, req.Last)
	})
	return recap, err
}

func fillRecap(r *core.Reader, recap *wire.Recap, last int) (err error) {
	c := recap.Conversation.Conversation
	all := &page{list: wire.MessageList{Messages: []wire.MessageInfo{}}}
	if err := r.EachMessage(&c, all.offer); err != nil {
		return err
	}
	recap.Messages = all.list.Messages[max(0, len(all.list.Messages)-last):]
	recap.Summary, recap.Memories, err = r.LearntFrom(&c)
	return err
}
