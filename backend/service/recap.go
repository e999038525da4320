package service

import (
	"context"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/vault"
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
	err := s.look(ctx, caller, func(tx *vault.Tx, v *view) error {
		block, conversations, err := v.selectConversations(tx, MessagesRequest{Block: req.Block, Conversation: req.Conversation})
		if err = firstError(err, inRange("number of last messages", req.Last, 0, maxRecapMessages)); err != nil {
			return err
		}
		err = v.eachOfConversations(tx, block, conversations, 1, func(info ConversationInfo, _ []memory.Message) {
			if !info.LastTime.Before(recap.Conversation.LastTime) {
				recap.Conversation = v.describeConversation(info)
			}
		})
		if err != nil || recap.Conversation.ID == "" {
			return firstError(err, memory.Errorf(memory.NotFound, "There is no conversation in %q.", block.Name).WithHint("Name another Block."))
		}
		return v.fillRecap(tx, &recap, req.Last)
	})
	return recap, err
}

func (v *view) fillRecap(tx *vault.Tx, recap *Recap, last int) error {
	c := recap.Conversation.Conversation
	summary, summaryErr := tx.Summary(c.BlockID, c.ID)
	all := &page{view: v, list: MessageList{Messages: []MessageInfo{}}}
	messagesErr := all.fill(tx, []memory.Conversation{c})
	recap.Summary, recap.Messages = summary.Text, all.list.Messages[max(0, len(all.list.Messages)-last):]
	ids, err := tx.DerivedFromConversation(c.ID)
	slices.Sort(ids)
	for i := 0; i < len(ids) && err == nil; i++ {
		var m *memory.Memory
		if m, err = currentMemory(tx, ids[i]); m != nil && v.sees(m) && m.InForce(tx.Now()) {
			recap.Memories = append(recap.Memories, v.describe(*m))
		}
	}
	return firstError(summaryErr, messagesErr, err)
}
