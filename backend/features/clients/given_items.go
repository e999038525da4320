package clients

import (
	"cmp"
	"strings"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const givenTokens = 60

// givenItem returns nothing for an item that is gone, or whose Block has been deleted.
func givenItem(r *core.FullReader, id memory.ID) ([]wire.GivenItem, error) {
	item, block, err := readGiven(r, id)
	if err != nil || !r.Reaches(block) {
		return nil, err
	}
	item.Block = r.BlockByID(block).Name
	item.Text = recall.Excerpt(item.Text, nil, givenTokens)
	return []wire.GivenItem{item}, nil
}

// readGiven also returns the item's Block, which is empty if the item is gone.
func readGiven(r *core.FullReader, id memory.ID) (wire.GivenItem, memory.ID, error) {
	if subject, ok := id.Summarised(); ok {
		return givenSummary(r, subject)
	}
	held, err := r.HoldingOf(id)
	if err != nil {
		return wire.GivenItem{}, "", err
	}
	item := wire.GivenItem{ID: id, Kind: memory.Kind(held.Kind)}
	switch item.Kind {
	case memory.MemoryKind, memory.MessageKind:
		return givenRecord(r, item)
	case memory.ConversationKind:
		item.Text, err = conversationName(r, id)
	case memory.BlockKind:
		block := r.BlockByID(id)
		item.Text, held.Within = strings.TrimSuffix(block.Name+": "+block.Description, ": "), id
	case memory.EntityKind:
		item.Text, err = entityNames(r, held.Within, id)
	case memory.SummaryKind:
		item.Text, err = topicText(r, held.Within, id)
	case memory.LinkKind:
		item.Text, held.Within, err = r.LinkLabel(id)
	}
	return item, held.Within, err
}

func givenRecord(r *core.FullReader, item wire.GivenItem) (wire.GivenItem, memory.ID, error) {
	found, err := r.LookUp(string(item.ID))
	if err != nil || len(found) == 0 {
		return item, "", err
	}
	record := found[0]
	item.Core, item.Work = record.Memory != nil && record.Memory.Core, record.Message != nil && record.Message.Work
	if item.Forgotten = record.IsForgotten(); !item.Forgotten {
		item.Text = record.VisibleText()
	}
	return item, record.Block(), nil
}

func givenSummary(r *core.FullReader, subject memory.ID) (wire.GivenItem, memory.ID, error) {
	block, conversation := subject, memory.ID("")
	if !r.Reaches(subject) {
		held, err := r.HoldingOf(subject)
		if err != nil {
			return wire.GivenItem{}, "", err
		}
		block, conversation = held.Within, subject
	}
	summary, err := r.Summary(block, conversation)
	return wire.GivenItem{ID: subject, Kind: memory.SummaryKind, Text: summary.Text}, block, err
}

func conversationName(r *core.FullReader, id memory.ID) (string, error) {
	c, err := r.Conversation(id)
	if err != nil {
		return "", err
	}
	title, err := r.ShownTitle(c.ID)
	return cmp.Or(title, c.Key), err
}

func entityNames(r *core.FullReader, block, id memory.ID) (string, error) {
	found, err := r.FindEntities(block, string(id))
	if err != nil || len(found) == 0 {
		return "", err
	}
	return strings.Join(append([]string{found[0].Name}, found[0].Aliases...), ", "), nil
}

// topicText is empty for a topic that is withheld.
func topicText(r *core.FullReader, block, id memory.ID) (string, error) {
	topics, err := r.Topics(block)
	if topic := lists.Find(topics, func(s *memory.Summary) bool { return s.ID == id }); topic != nil {
		return topic.Text, err
	}
	return "", err
}
