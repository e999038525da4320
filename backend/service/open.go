package service

import (
	"context"

	"cairn/backend/memory"
	"cairn/backend/recall"
)

// An OpenRequest names a memory, a message, the work of an episode or a conversation.
type OpenRequest struct {
	Target
	// Page counts from 1. Only a text of over 40,000 bytes has more.
	Page int `query:"page"`
}

// Opened is the result of OpenItem.
type Opened struct {
	// Context is the item as a model is given it.
	Context string `json:"context"`
	Pages   int    `json:"pages"`

	sources []memory.ID
}

// OpenItem gives an item whole, with its line breaks, and a message with what surrounds it.
func (s *Service) OpenItem(ctx context.Context, caller Caller, req OpenRequest) (Opened, error) {
	var opened recall.Opened
	page := max(req.Page, 1)
	err := s.look(ctx, caller, func(v *reader) error {
		r, err := v.findToOpen(req.Ref)
		if err != nil {
			return err
		}
		marks := ", in " + v.blockByID(r.block()).Name
		if r.memory != nil {
			r.memory.Text = r.visibleText()
			opened = recall.OpenMemory(r.memory, marks+v.projectMark(r.memory.Scope.Project), page)
			return nil
		}
		episodes, err := v.episodesOf(r.conversation, 0)
		if err == nil {
			opened = recall.OpenMessage(episodes, r.id(), marks+v.projectMark(r.conversation.Project), page)
		}
		return err
	})
	if err != nil {
		return Opened{}, err
	}
	if err := inRange("page", page, 1, opened.Pages); err != nil {
		return Opened{}, err
	}
	return Opened{opened.Text, opened.Pages, opened.Items}, nil
}

func (v *view) projectMark(label string) string {
	if !memory.IsFolder(label) {
		return ""
	}
	return ", project " + v.projectName(label)
}

// findToOpen takes a conversation for its first message.
func (v *reader) findToOpen(ref string) (record, error) {
	r, err := v.find(ref, memory.Read)
	if err == nil && (r.forgotten() || r.message != nil && r.message.WhollyWithheld()) {
		return record{}, errNoSuchID()
	}
	if memory.CodeOf(err) != memory.NotFound {
		return r, err
	}
	c, err := v.findConversation(cleanRef(ref), memory.Read)
	if memory.CodeOf(err) == memory.NotFound {
		return record{}, errNoSuchID()
	} else if err != nil {
		return record{}, err
	}
	episodes, err := v.episodesOf(c, 0)
	if err != nil || len(episodes) == 0 {
		return record{}, firstError(err, errNoSuchID())
	}
	return record{message: episodes[0].Request(), conversation: c}, nil
}
