package search

import (
	"context"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/wire"
)

// OpenItem gives an item whole, with its line breaks, and a message with what surrounds it.
func (s *Service) OpenItem(ctx context.Context, caller wire.Caller, req wire.OpenRequest) (wire.Opened, error) {
	var opened recall.Opened
	page := max(req.Page, 1)
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		record, err := findToOpen(r, req.Ref)
		if err != nil {
			return err
		}
		marks := ", in " + r.BlockByID(record.Block()).Name
		if record.Memory != nil {
			record.Memory.Text = record.VisibleText()
			opened = recall.OpenMemory(record.Memory, marks+projectMark(r.View, record.Memory.Scope.Project), page)
			return nil
		}
		episodes, err := r.EpisodesOf(record.Conversation, 0)
		if err == nil {
			opened = recall.OpenMessage(episodes, record.ID(), marks+projectMark(r.View, record.Conversation.Project), page)
		}
		return err
	})
	if err != nil {
		return wire.Opened{}, err
	}
	if err := wire.InRange("page", page, 1, opened.Pages); err != nil {
		return wire.Opened{}, err
	}
	return wire.Opened{Context: opened.Text, Pages: opened.Pages, Sources: opened.Items}, nil
}

func projectMark(v *access.View, label string) string {
	if !memory.IsFolder(label) {
		return ""
	}
	return ", project " + v.ProjectName(label)
}

// findToOpen takes a conversation for its first message.
func findToOpen(r *core.Reader, ref string) (memory.Record, error) {
	record, err := r.Find(ref, memory.Read)
	if err == nil && (record.IsForgotten() || record.Message != nil && record.Message.WhollyWithheld()) {
		return memory.Record{}, wire.ErrNoSuchID()
	}
	if memory.CodeOf(err) != memory.NotFound {
		return record, err
	}
	c, err := r.FindConversation(wire.CleanRef(ref), memory.Read)
	if memory.CodeOf(err) == memory.NotFound {
		return memory.Record{}, wire.ErrNoSuchID()
	} else if err != nil {
		return memory.Record{}, err
	}
	episodes, err := r.EpisodesOf(c, 0)
	if err != nil || len(episodes) == 0 {
		return memory.Record{}, lists.FirstError(err, wire.ErrNoSuchID())
	}
	return memory.Record{Message: episodes[0].Request(), Conversation: c}, nil
}
