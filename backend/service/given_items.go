package service

import (
	"cmp"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/recall"
)

const givenTokens = 60

// A GivenItem is something that a client was given, as it is now. One that has been forgotten has no text.
type GivenItem struct {
	// ID is that of the Block or conversation, for its summary.
	ID        memory.ID   `json:"id"`
	Kind      memory.Kind `json:"kind" enum:"memory,message,summary,conversation,entity,link,block"`
	Block     string      `json:"block"`
	Text      string      `json:"text"`
	Forgotten bool        `json:"forgotten,omitempty"`
	Work      bool        `json:"work,omitempty"`
	Core      bool        `json:"core,omitempty"`
}

// givenItem returns nothing for an item that is gone, or whose Block has been deleted.
func (v *fullReader) givenItem(id memory.ID) ([]GivenItem, error) {
	item, block, err := v.readGiven(id)
	if err != nil || !v.reaches(block) {
		return nil, err
	}
	item.Block = v.blockByID(block).Name
	item.Text = recall.Excerpt(item.Text, nil, givenTokens)
	return []GivenItem{item}, nil
}

// readGiven also returns the item's Block, which is empty if the item is gone.
func (v *fullReader) readGiven(id memory.ID) (GivenItem, memory.ID, error) {
	if subject, ok := id.Summarised(); ok {
		return v.givenSummary(subject)
	}
	held, err := v.HoldingOf(id)
	if err != nil {
		return GivenItem{}, "", err
	}
	item := GivenItem{ID: id, Kind: memory.Kind(held.Kind)}
	switch item.Kind {
	case memory.MemoryKind, memory.MessageKind:
		return givenRecord(v, item)
	case memory.ConversationKind:
		item.Text, err = conversationName(v, id)
	case memory.BlockKind:
		block := v.blockByID(id)
		item.Text, held.Within = strings.TrimSuffix(block.Name+": "+block.Description, ": "), id
	case memory.EntityKind:
		item.Text, err = entityNames(v, held.Within, id)
	case memory.SummaryKind:
		item.Text, err = topicText(v, held.Within, id)
	case memory.LinkKind:
		item.Text, held.Within, err = v.LinkLabel(id)
	}
	return item, held.Within, err
}

func givenRecord(tx *fullReader, item GivenItem) (GivenItem, memory.ID, error) {
	found, err := tx.lookUp(string(item.ID))
	if err != nil || len(found) == 0 {
		return item, "", err
	}
	r := found[0]
	item.Core, item.Work = r.memory != nil && r.memory.Core, r.message != nil && r.message.Work
	if item.Forgotten = r.forgotten(); !item.Forgotten {
		item.Text = r.visibleText()
	}
	return item, r.block(), nil
}

func (v *fullReader) givenSummary(subject memory.ID) (GivenItem, memory.ID, error) {
	block, conversation := subject, memory.ID("")
	if !v.reaches(subject) {
		held, err := v.HoldingOf(subject)
		if err != nil {
			return GivenItem{}, "", err
		}
		block, conversation = held.Within, subject
	}
	summary, err := v.Summary(block, conversation)
	return GivenItem{ID: subject, Kind: memory.SummaryKind, Text: summary.Text}, block, err
}

func conversationName(tx *fullReader, id memory.ID) (string, error) {
	c, err := tx.Conversation(id)
	if err != nil {
		return "", err
	}
	title, err := tx.ShownTitle(c.ID)
	return cmp.Or(title, c.Key), err
}

func entityNames(tx *fullReader, block, id memory.ID) (string, error) {
	found, err := tx.FindEntities(block, string(id))
	if err != nil || len(found) == 0 {
		return "", err
	}
	return strings.Join(append([]string{found[0].Name}, found[0].Aliases...), ", "), nil
}

// topicText is empty for a topic that is withheld.
func topicText(tx *fullReader, block, id memory.ID) (string, error) {
	topics, err := tx.Topics(block)
	if topic := findIn(topics, func(s *memory.Summary) bool { return s.ID == id }); topic != nil {
		return topic.Text, err
	}
	return "", err
}
