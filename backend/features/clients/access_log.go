package clients

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

const (
	defaultLogPage = 30
	maxLogPage     = 200
	// maxGivenShown bounds one entry, since a client may list a whole Block at once.
	maxGivenShown = 100
)

// AccessLog lists what clients were given.
func (s *Service) AccessLog(ctx context.Context, caller wire.Caller, req wire.AccessLogRequest) (wire.AccessLog, error) {
	page := wire.AccessLog{Entries: []wire.AccessEntry{}}
	s.SaveAccessesFor(caller)
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		limit := cmp.Or(req.Limit, defaultLogPage)
		if err := wire.InRange("limit", limit, 1, maxLogPage); err != nil {
			return err
		}
		filter := schema.AccessFilter{Client: memory.NameKey(req.Client), Before: req.Before}
		if req.Item != "" {
			item, err := r.Find(req.Item, memory.Read)
			if err != nil {
				return err
			}
			filter.Item = item.ID()
		}
		accesses, err := r.Accesses(filter, limit+1)
		if len(accesses) > limit {
			accesses, page.Next = accesses[:limit], accesses[limit-1].Seq
		}
		// The same few items make up most entries.
		known := map[memory.ID][]wire.GivenItem{}
		for _, a := range accesses {
			entry := wire.AccessEntry{Seq: a.Seq, Time: a.Time, Client: a.Client, Count: a.Given, Items: []wire.GivenItem{}}
			for _, id := range lists.Stretch(a.Items, 0, maxGivenShown) {
				if _, ok := known[id]; !ok && err == nil {
					known[id], err = givenItem(r, id)
				}
				entry.Items = append(entry.Items, known[id]...)
			}
			page.Entries = append(page.Entries, entry)
		}
		return err
	})
	return page, err
}

// Readers puts each client through the access check for a memory, and counts its reads. The latest to read come first.
func (s *Service) Readers(ctx context.Context, caller wire.Caller, req wire.Target) (wire.ReaderList, error) {
	list := wire.ReaderList{Readers: []wire.Reader{}}
	s.SaveAccessesFor(caller)
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		m, err := r.FindMemory(req.Ref, memory.Read)
		if err != nil {
			return err
		}
		reads, err := r.ReadsOf(m.ID)
		for _, client := range r.Clients {
			theirs, refusal := r.ViewFor(wire.Caller{Client: client.Name}, r.Now())
			if refusal == nil && theirs.Sees(m) && m.State != memory.Forgotten {
				right, past := string(theirs.Rights[m.BlockID]), reads[client.Name]
				list.Readers = append(list.Readers, wire.Reader{Client: client.Name, Right: right, Reads: past.Count, LastRead: past.Last})
				delete(reads, client.Name)
			}
		}
		for client, past := range reads {
			list.Readers = append(list.Readers, wire.Reader{Client: client, Right: "none", Reads: past.Count, LastRead: past.Last})
		}
		return err
	})
	slices.SortFunc(list.Readers, func(a, b wire.Reader) int {
		return cmp.Or(b.LastRead.Compare(a.LastRead), cmp.Compare(a.Client, b.Client))
	})
	return list, err
}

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
