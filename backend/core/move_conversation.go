package core

import (
	"cairn/backend/core/schema"
	"cairn/backend/index"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

// placedReason marks a move that takes the memory's echoes out of its old Block, as one by hand does.
const placedReason = "you moved its conversation"

// MoveConversation puts everything through the intake of the new Block. If that refuses any of it, the
// error is Invalid and nothing has been changed.
func (w *Writer) MoveConversation(c *memory.Conversation, to *memory.Block) error {
	from := c.BlockID
	if from == to.ID {
		return nil
	}
	messages, err := w.Messages(c.ID, -1)
	if err != nil {
		return err
	}
	derived, err := w.derivedIn(from, c.ID)
	if err != nil {
		return err
	}
	in := intake.For(to)
	texts := make([]string, len(messages))
	for i, m := range messages {
		if texts[i] = m.Text; to.PersonalData != memory.KeepPersonal {
			texts[i] = in.Text(m.Text)
			in.Label(m.Speaker)
		}
	}
	for _, m := range derived {
		opened, err := w.Opened(*m)
		if err := lists.FirstError(err, intake.Readmit(&opened, in)); err != nil {
			return err
		}
	}
	if err := in.Refusal(); err != nil {
		return err
	}

	c.BlockID, c.Title = to.ID, intake.For(to).Label(c.Title)
	if err := lists.FirstError(w.tx.PutConversation(*c), w.tx.PutSummary(memory.Summary{BlockID: from, ConversationID: c.ID}), w.FinishJob(schema.SummariseJob, string(c.ID)), w.QueueUnread(c)); err != nil {
		return err
	}
	shared := index.ConversationOf(c)
	for i := range messages {
		if err := w.moveMessage(&messages[i], texts[i], shared, from, to); err != nil {
			return err
		}
	}
	if len(derived) == 0 {
		return nil
	}
	// Summaries are written afresh, since the new Block may be stricter.
	reason := memory.SortedReason
	if c.Placed {
		reason = placedReason
	}
	return lists.FirstError(w.MoveMemories(derived, to, reason), w.QueueSummary(to.ID, c.ID, c.CreatedAt), w.QueueSummary(to.ID, "", c.CreatedAt))
}

// derivedIn returns the memories of a Block that were drawn from a conversation, directly or through one another.
func (w *Writer) derivedIn(block, conversation memory.ID) ([]*memory.Memory, error) {
	ids, err := w.DerivedFromConversation(conversation)
	var derived []*memory.Memory
	for i := 0; i < len(ids) && err == nil; i++ {
		err = w.WithRecord(ids[i], func(r memory.Record) error {
			if r.Block() == block {
				derived = append(derived, r.Memory)
			}
			return nil
		})
	}
	return derived, err
}

func (w *Writer) moveMessage(m *memory.Message, text string, shared *index.Conversation, from memory.ID, to *memory.Block) error {
	before := m.VisibleText()
	speaker := m.Speaker
	if to.PersonalData != memory.KeepPersonal {
		speaker = intake.For(to).Label(speaker)
	}
	if text != m.Text || speaker != m.Speaker {
		m.Speaker = speaker
		if err := lists.FirstError(w.RewriteMessage(m, text), w.tx.PutMessage(m)); err != nil {
			return err
		}
	}
	if err := w.ScreenMessage(to.ID, m); err != nil {
		return err
	}
	// What it shows may depend on its Block.
	found, err := w.FindMessages(string(m.ID))
	if err != nil {
		return err
	}
	return w.displayMove(&found[0], shared, from, to.ID, found[0].VisibleText() == before)
}

func (w *Writer) displayMove(m *memory.Message, shared *index.Conversation, from, to memory.ID, sameText bool) error {
	w.reindex(from, m.ID, nil)
	w.reindex(to, m.ID, index.MessageItem(m, shared))
	return w.moveVector(from, to, m.ID, sameText)
}

// MoveMemories takes memories to another Block. They keep their links among one another.
func (w *Writer) MoveMemories(memories []*memory.Memory, to *memory.Block, reason string) error {
	return lists.Each(memories, func(m *memory.Memory) error { return w.MoveMemory(m, to, intake.For(to), reason) })
}
