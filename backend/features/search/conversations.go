package search

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// Conversations lists a Block's conversations, the latest to be active first.
func (s *Service) Conversations(ctx context.Context, caller wire.Caller, req wire.BlockRequest) (wire.ConversationList, error) {
	list := wire.ConversationList{Conversations: []wire.ConversationInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, err := r.Block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		return r.EachConversation(block, 1, func(info wire.ConversationInfo, _ []memory.Message) {
			list.Conversations = append(list.Conversations, describeConversation(r.View, info))
		})
	})
	slices.SortStableFunc(list.Conversations, func(a, b wire.ConversationInfo) int { return b.LastTime.Compare(a.LastTime) })
	return list, err
}

func describeConversation(v *access.View, info wire.ConversationInfo) wire.ConversationInfo {
	if !v.Caller.IsOwner() {
		info.Folder, info.Project, info.Remote = "", "", ""
	}
	return info
}

// Messages lists messages, conversation by conversation and in the order that they were said.
func (s *Service) Messages(ctx context.Context, caller wire.Caller, req wire.MessagesRequest) (wire.MessageList, error) {
	page, err := newPage(req)
	if err != nil {
		return wire.MessageList{}, err
	}
	var admitted *access.View
	var block *memory.Block
	var conversations []memory.Conversation
	searching := strings.TrimSpace(req.Search) != ""
	err = s.Read(ctx, caller, func(r *core.Reader) (err error) {
		admitted = r.View
		if block, conversations, err = r.SelectConversations(req.Block, req.Conversation); err != nil || searching {
			return err
		}
		return page.fill(r, conversations)
	})
	if err == nil && searching {
		err = s.searchMessages(ctx, admitted, page, block, conversations)
	}
	if err != nil {
		return wire.MessageList{}, err
	}
	page.list.Block = block.Name
	return page.list, nil
}

// A page collects the messages after a cursor, which is how many earlier pages held.
type page struct {
	req        wire.MessagesRequest
	skip, seen int
	list       wire.MessageList
}

func newPage(req wire.MessagesRequest) (*page, error) {
	p := &page{req: req, list: wire.MessageList{Messages: []wire.MessageInfo{}}}
	if req.Cursor != "" {
		var err error
		if p.skip, err = strconv.Atoi(req.Cursor); err != nil || p.skip < 0 {
			return nil, wire.ErrBadCursor()
		}
	}
	if req.Role != "" {
		if err := wire.OneOf("role", req.Role, memory.User, memory.Assistant); err != nil {
			return nil, err
		}
	}
	if len(req.Search) > memory.MaxQueryBytes {
		return nil, wire.TooLarge("A search", len(req.Search), memory.MaxQueryBytes).WithHint("Use a few words.")
	}
	return p, wire.CheckLimit(req.Limit)
}

func (p *page) offer(item *index.Item) {
	if item.Work && !p.req.Work || p.list.Next != "" || p.req.Role != "" && item.Role != p.req.Role {
		return
	}
	if p.req.Limit > 0 && len(p.list.Messages) == p.req.Limit {
		p.list.Next = strconv.Itoa(p.seen)
		return
	}
	if p.seen++; p.seen > p.skip {
		p.list.Messages = append(p.list.Messages, wire.MessageInfo{
			ID: item.ID, Conversation: item.Conversation.Key, ConversationID: item.Conversation.ID,
			SourceID: item.SourceID, Role: item.Role, Speaker: item.Speaker, Text: item.Text, Time: item.Time, Work: item.Work,
			Outdated: item.Outdated,
		})
	}
}

func (p *page) fill(r *core.Reader, conversations []memory.Conversation) error {
	for i := range conversations {
		if err := r.EachMessage(&conversations[i], p.offer); err != nil || p.list.Next != "" {
			return err
		}
	}
	return nil
}

func (s *Service) searchMessages(ctx context.Context, v *access.View, p *page, block *memory.Block, among []memory.Conversation) error {
	selected := map[memory.ID]bool{}
	for _, c := range among {
		selected[c.ID] = true
	}
	items, err := s.ItemsHolding(ctx, v, block, p.req.Search)
	for _, item := range items {
		if item.Memory == nil && selected[item.Conversation.ID] {
			p.offer(item)
		}
	}
	return err
}

const maxRecapMessages = 100

// Recap sums up one conversation.
func (s *Service) Recap(ctx context.Context, caller wire.Caller, req wire.RecapRequest) (wire.Recap, error) {
	recap := wire.Recap{Memories: []wire.MemoryInfo{}}
	err := s.Read(ctx, caller, func(r *core.Reader) error {
		block, conversations, err := r.SelectConversations(req.Block, req.Conversation)
		if err = lists.FirstError(err, wire.InRange("number of last messages", req.Last, 0, maxRecapMessages)); err != nil {
			return err
		}
		err = r.EachOfConversations(block, conversations, 1, func(info wire.ConversationInfo, _ []memory.Message) {
			if !info.LastTime.Before(recap.Conversation.LastTime) {
				recap.Conversation = describeConversation(r.View, info)
			}
		})
		if err != nil || recap.Conversation.ID == "" {
			return lists.FirstError(err, memory.Errorf(memory.NotFound, "There is no conversation in %q.", block.Name).
				WithHint("Name another Block."))
		}
		return fillRecap(r, &recap, req.Last)
	})
	return recap, err
}

func fillRecap(r *core.Reader, recap *wire.Recap, last int) (err error) {
	c := recap.Conversation.Conversation
	all := &page{list: wire.MessageList{Messages: []wire.MessageInfo{}}}
	if err := r.EachMessage(&c, all.offer); err != nil {
		return err
	}
	recap.Messages = all.list.Messages[max(0, len(all.list.Messages)-last):]
	recap.Summary, recap.Memories, err = r.LearntFrom(&c)
	return err
}
