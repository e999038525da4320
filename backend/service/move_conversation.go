package service

import (
	"context"

	"cairn/backend/index"
	"cairn/backend/memory"
)

// Moved is the result of MoveConversation.
type Moved struct {
	ID    memory.ID `json:"id"`
	Block string    `json:"block"`
}

// MoveConversation takes a conversation, and what was derived from it, to another Block. Only the owner moves things.
func (s *Service) MoveConversation(ctx context.Context, caller Caller, req MoveRequest) (done Moved, err error) {
	if err := caller.mustOwn(); err != nil {
		return done, err
	}
	err = s.withholding(ctx, caller, func(e *edit) error {
		c, err := e.findConversation(req.Ref, memory.Write)
		if err != nil {
			return err
		}
		to, err := e.required(req.Block, memory.Write)
		if err != nil {
			return err
		}
		done, c.Placed = Moved{c.ID, to.Name}, true
		return e.moveConversation(c, to)
	})
	return done, err
}

// placedReason marks a move that takes the memory's echoes out of its old Block, as one by hand does.
const placedReason = "you moved its conversation"

// moveConversation puts everything through the intake of the new Block. If that refuses any of it, the
// error is Invalid and nothing has been changed.
func (e *edit) moveConversation(c *memory.Conversation, to *memory.Block) error {
	from := c.BlockID
	if from == to.ID {
		return nil
	}
	messages, err := e.Messages(c.ID, -1)
	if err != nil {
		return err
	}
	derived, err := e.derivedIn(from, c.ID)
	if err != nil {
		return err
	}
	in := intakeFor(to)
	texts := make([]string, len(messages))
	for i, m := range messages {
		if texts[i] = m.Text; to.PersonalData != memory.KeepPersonal {
			texts[i] = in.text(m.Text)
			in.label(m.Speaker)
		}
	}
	for _, m := range derived {
		opened, err := e.Opened(*m)
		if err := firstError(err, readmit(&opened, in)); err != nil {
			return err
		}
	}
	if err := in.refusal(); err != nil {
		return err
	}

	c.BlockID, c.Title = to.ID, intakeFor(to).label(c.Title)
	if err := firstError(e.tx.PutConversation(*c), e.tx.PutSummary(memory.Summary{BlockID: from, ConversationID: c.ID}), e.FinishJob(summariseJob, string(c.ID)), e.queueUnread(c)); err != nil {
		return err
	}
	shared := indexed(c)
	for i := range messages {
		if err := e.moveMessage(&messages[i], texts[i], shared, from, to); err != nil {
			return err
		}
	}
	if len(derived) == 0 {
		return nil
	}
	// Summaries are written afresh, since the new Block may be stricter.
	reason := sortedReason
	if c.Placed {
		reason = placedReason
	}
	return firstError(e.moveMemories(derived, to, reason), e.queueSummary(to.ID, c.ID, c.CreatedAt), e.queueSummary(to.ID, "", c.CreatedAt))
}

// derivedIn returns the memories of a Block that were drawn from a conversation, directly or through one another.
func (e *edit) derivedIn(block, conversation memory.ID) ([]*memory.Memory, error) {
	ids, err := e.DerivedFromConversation(conversation)
	var derived []*memory.Memory
	for i := 0; i < len(ids) && err == nil; i++ {
		err = e.withRecord(ids[i], func(r record) error {
			if r.block() == block {
				derived = append(derived, r.memory)
			}
			return nil
		})
	}
	return derived, err
}

func (e *edit) moveMessage(m *memory.Message, text string, shared *index.Conversation, from memory.ID, to *memory.Block) error {
	before := m.VisibleText()
	speaker := m.Speaker
	if to.PersonalData != memory.KeepPersonal {
		speaker = intakeFor(to).label(speaker)
	}
	if text != m.Text || speaker != m.Speaker {
		m.Speaker = speaker
		if err := firstError(e.rewrite(m, text), e.tx.PutMessage(m)); err != nil {
			return err
		}
	}
	if err := e.screenMessage(to.ID, m); err != nil {
		return err
	}
	// What it shows may depend on its Block.
	found, err := e.FindMessages(string(m.ID))
	if err != nil {
		return err
	}
	e.reindex(from, m.ID, nil)
	e.reindex(to.ID, m.ID, index.MessageItem(&found[0], shared))
	return e.moveVector(from, to.ID, m.ID, found[0].VisibleText() == before)
}

// moveMemories takes memories to another Block. They keep their links among one another.
func (e *edit) moveMemories(memories []*memory.Memory, to *memory.Block, reason string) error {
	return each(memories, func(m *memory.Memory) error { return e.moveMemory(m, to, intakeFor(to), reason) })
}
