package transfer

import (
	"slices"
	"strings"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
)

const skipMoved = "its conversation is in another Block here"

// A grownConversation has gained the messages from a position on.
type grownConversation struct {
	memory.Conversation
	from int
}

func (im *importer) conversations() error {
	sent := map[memory.ID][]*memory.Message{}
	for i := range im.c.Messages {
		m := &im.c.Messages[i]
		sent[m.ConversationID] = append(sent[m.ConversationID], m)
	}
	return lists.Each(im.c.Conversations, func(c memory.Conversation) error {
		messages := sent[c.ID]
		if len(messages) == 0 {
			return nil
		}
		slices.SortStableFunc(messages, func(a, b *memory.Message) int { return a.Position - b.Position })
		return lists.FirstError(im.conversation(c, messages), im.interrupted())
	})
}

// sameConversation returns the conversation here with c's id, or else the Block's own copy of its source.
func (im *importer) sameConversation(c memory.Conversation) (*memory.Conversation, error) {
	_, held, err := im.held("conversation", c.ID)
	if err != nil || !held && !im.targets[c.BlockID].occupied {
		return nil, err
	}
	copies, err := im.ConversationsFrom(c.Format, c.Key)
	here := lists.Find(copies, func(other *memory.Conversation) bool { return other.ID == c.ID || !held && other.BlockID == c.BlockID })
	if held && here == nil && err == nil {
		var stored memory.Conversation
		if stored, err = im.Conversation(c.ID); err == nil && stored.BlockID != c.BlockID {
			err = errForeign("conversation", c.ID)
		}
		here = &stored
	}
	return here, err
}

func (im *importer) conversation(c memory.Conversation, sent []*memory.Message) error {
	target := im.targets[c.BlockID]
	here, err := im.sameConversation(c)
	if err != nil {
		return err
	}
	g := grownConversation{Conversation: c}
	var stored []memory.Message
	if here != nil {
		g.Conversation = *here
		stored, err = im.Messages(here.ID, -1)
	}
	if len(stored) > 0 {
		g.from = stored[len(stored)-1].Position + 1
	}
	if err == nil {
		sent, err = im.withoutKnown(sent, stored, &g.Conversation, target)
	}
	im.landed[c.ID] = landing{g.ID, g.BlockID, here == nil, true}
	switch {
	case err != nil || len(sent) == 0:
		return err
	case g.BlockID != c.BlockID:
		im.done.LeftOut[skipMoved] += len(sent)
		return nil
	case here == nil:
		target.Conversations++
		if err = im.SettleProject(&g.Conversation); err == nil {
			err = im.PutConversation(g.Conversation)
		}
	}
	if err != nil {
		return err
	}
	target.Messages, im.grown = target.Messages+len(sent), append(im.grown, g)
	next := g.from
	return lists.Each(sent, func(m *memory.Message) error {
		m.ConversationID, m.Position = g.ID, max(m.Position, next)
		next = m.Position + 1
		return im.message(m, &g.Conversation)
	})
}

// withoutKnown leaves the messages that the conversation has neither by id nor, from another reading of its source, by their words.
func (im *importer) withoutKnown(
	sent []*memory.Message, stored []memory.Message, c *memory.Conversation, target *importTarget,
) (fresh []*memory.Message, err error) {
	type words struct{ source, role, text string }
	byID, byWords := map[memory.ID]*memory.Message{}, map[words][]*memory.Message{}
	for i := range stored {
		m := &stored[i]
		if byID[m.ID] = m; !im.listed[m.ID] {
			said := words{m.SourceID, string(m.Role), m.Text}
			byWords[said] = append(byWords[said], m)
		}
	}
	err = lists.Each(sent, func(m *memory.Message) error {
		same := byID[m.ID]
		if said := (words{m.SourceID, string(m.Role), m.Text}); same == nil && len(byWords[said]) > 0 {
			same, byWords[said] = byWords[said][0], byWords[said][1:]
		}
		if same == nil {
			fresh = append(fresh, m)
			return nil
		}
		im.landed[m.ID] = landing{id: same.ID, block: c.BlockID, inStep: strings.HasPrefix(m.Text, same.Text)}
		return im.catchUp(same, m, c, target)
	})
	return fresh, err
}

// catchUp forgets a message that was forgotten elsewhere, and completes a reply that was still being written.
func (im *importer) catchUp(here, sent *memory.Message, c *memory.Conversation, target *importTarget) error {
	switch {
	case here.Forgotten || im.targets[c.BlockID] != target:
	case sent.Forgotten:
		target.Updated++
		return im.Forget(memory.Record{Message: here, Conversation: c}, "")
	case here.ID == sent.ID && len(sent.Text) > len(here.Text) && strings.HasPrefix(sent.Text, here.Text):
		target.Updated++
		here.Text, here.Digest, here.Length = sent.Text, im.Identity("text", sent.Text), sent.Length
		if err := im.ScreenMessage(c.BlockID, here); err != nil {
			return err
		}
		return im.SaveMessage(here, c)
	}
	target.Known++
	return nil
}

func (im *importer) message(m *memory.Message, c *memory.Conversation) error {
	if _, held, err := im.held("message", m.ID); err != nil || held {
		return lists.FirstError(err, errForeign("message", m.ID))
	}
	if m.Digest = im.Identity("text", m.Text); len(m.Key) == 0 {
		m.Key = im.Identity(memory.WordedTurn(c, m.Role, m.Text)...)
	}
	if original := im.original[m.ID]; original != "" && !im.empty {
		found, err := im.FindMessages(string(original))
		if err != nil {
			return err
		}
		m.Forgotten = m.Forgotten || len(found) > 0 && found[0].Forgotten
	}
	im.landed[m.ID] = landing{m.ID, c.BlockID, true, true}
	return im.PutMessage(m, nil)
}

// showGrown indexes new messages as the vault reads them back, less the words that are forgotten or restricted.
func (im *importer) showGrown() error {
	return lists.Each(im.grown, func(g grownConversation) error {
		messages, err := im.MessagesFrom(g.ID, g.from, -1)
		if err != nil {
			return err
		}
		screened := im.targets[g.BlockID].occupied || len(im.forgetting)+len(im.restricting) > 0
		if err := im.ShowMessages(&g.Conversation, messages, screened); err != nil {
			return err
		}
		return im.QueueUnread(&g.Conversation)
	})
}

func (im *importer) clearMessages(block memory.ID, target *importTarget) error {
	conversations, err := im.Conversations(block)
	if err != nil {
		return err
	}
	var going []schema.Placement
	for _, c := range conversations {
		messages, err := im.Messages(c.ID, -1)
		if err != nil {
			return err
		}
		for _, m := range messages {
			if !im.listed[m.ID] && !m.Forgotten {
				going = append(going, schema.Placement{Message: m.ID, Conversation: c.ID, Block: block})
			}
		}
	}
	if target.Removed = len(going); target.Removed == 0 {
		return nil
	}
	if _, err := im.RemoveMessages(going...); err != nil {
		return err
	}
	return im.ClearFileMarks()
}
