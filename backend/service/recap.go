package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
)

const maxRecapMessages = 100

// A RecapRequest names a conversation, or leaves it to a Block's latest.
type RecapRequest struct {
	Conversation string `query:"conversation"`
	Block        string `query:"block"`
	// Last is how many of its last messages to give.
	Last int `query:"last"`
}

// A Recap is what it takes to pick a conversation up again.
type Recap struct {
	Conversation ConversationInfo `json:"conversation"`
	Summary      string           `json:"summary"`
	// Memories are those drawn from it that still hold.
	Memories []MemoryInfo  `json:"memories"`
	Messages []MessageInfo `json:"messages"`
}

// Recap sums up one conversation.
func (s *Service) Recap(ctx context.Context, caller Caller, req RecapRequest) (Recap, error) {
	recap := Recap{Memories: []MemoryInfo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		block, conversations, err := v.selectConversations(req.Block, req.Conversation)
		if err = firstError(err, inRange("number of last messages", req.Last, 0, maxRecapMessages)); err != nil {
			return err
		}
		err = v.eachOfConversations(block, conversations, 1, func(info ConversationInfo, _ []memory.Message) {
			if !info.LastTime.Before(recap.Conversation.LastTime) {
				recap.Conversation = v.describeConversation(info)
			}
		})
		if err != nil || recap.Conversation.ID == "" {
			return firstError(err, memory.Errorf(memory.NotFound, "There is no conversation in %q.", block.Name).WithHint("Name another Block."))
		}
		return v.fillRecap(&recap, req.Last)
	})
	return recap, err
}

func (v *reader) fillRecap(recap *Recap, last int) (err error) {
	c := recap.Conversation.Conversation
	all := &page{list: MessageList{Messages: []MessageInfo{}}}
	if err := v.eachMessage(&c, all.offer); err != nil {
		return err
	}
	recap.Messages = all.list.Messages[max(0, len(all.list.Messages)-last):]
	recap.Summary, recap.Memories, err = v.learntFrom(&c)
	return err
}

// learntFrom returns a conversation's summary, and the memories drawn from it that still hold.
func (v *reader) learntFrom(c *memory.Conversation) (string, []MemoryInfo, error) {
	ids, err := v.all.DerivedFromConversation(c.ID)
	if err != nil || !v.reaches(c.BlockID) {
		return "", nil, err
	}
	memories := []MemoryInfo{}
	for _, id := range slices.Sorted(slices.Values(ids)) {
		m, err := v.all.currentMemory(id)
		if err != nil {
			return "", nil, err
		}
		if m != nil && v.sees(m) && m.InForce(v.clock()) {
			memories = append(memories, v.describe(*m))
		}
	}
	summary, err := v.all.Summary(c.BlockID, c.ID)
	return summary.Text, memories, err
}
