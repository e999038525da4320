package service

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

const openingTokens = 24

// A ConversationInfo describes a conversation.
type ConversationInfo struct {
	memory.Conversation
	Block    string    `json:"block"`
	Messages int       `json:"messages"`
	LastTime time.Time `json:"last_time,omitzero" required:"false"`
	// Opening is the start of its first message.
	Opening string `json:"opening"`

	opener memory.ID
}

// ConversationList is the result of Conversations.
type ConversationList struct {
	Conversations []ConversationInfo `json:"conversations"`
}

// Conversations lists a Block's conversations, the latest to be active first.
func (s *Service) Conversations(ctx context.Context, caller Caller, req BlockRequest) (ConversationList, error) {
	list := ConversationList{Conversations: []ConversationInfo{}}
	err := s.look(ctx, caller, func(v *reader) error {
		block, err := v.block(req.Block, memory.Read)
		if err != nil {
			return err
		}
		return v.eachConversation(block, 1, func(info ConversationInfo, _ []memory.Message) {
			list.Conversations = append(list.Conversations, v.describeConversation(info))
		})
	})
	slices.SortStableFunc(list.Conversations, func(a, b ConversationInfo) int { return b.LastTime.Compare(a.LastTime) })
	return list, err
}

func (v *view) describeConversation(info ConversationInfo) ConversationInfo {
	if !v.caller.IsOwner() {
		info.Folder, info.Project, info.Remote = "", "", ""
	}
	return info
}

// eachConversation visits a Block's conversations, each with those of its first messages that are not forgotten.
func (v *reader) eachConversation(block *memory.Block, first int, visit func(ConversationInfo, []memory.Message)) error {
	all, err := v.all.Conversations(block.ID)
	if err != nil {
		return err
	}
	return v.eachOfConversations(block, all, first, visit)
}

func (v *reader) eachOfConversations(block *memory.Block, all []memory.Conversation, first int, visit func(ConversationInfo, []memory.Message)) error {
	hidden, err := v.hiddenMessages(block.ID)
	if err != nil {
		return err
	}
	for _, c := range all {
		extent, extentErr := v.all.Extent(c.ID)
		messages, err := v.all.Messages(c.ID, first)
		if err = firstError(extentErr, err); err == nil {
			c.Title, err = v.all.ShownTitle(c.ID)
		}
		if err != nil {
			return err
		}
		info := ConversationInfo{Conversation: c, Block: block.Name, Messages: extent.Messages, LastTime: extent.LastTime}
		if _, some := hidden[c.ID]; some {
			if info, messages, err = v.withoutHidden(info); err != nil {
				return err
			} else if len(messages) == 0 {
				continue
			}
		}
		if messages = slices.DeleteFunc(messages, func(m memory.Message) bool { return m.Forgotten }); len(messages) > 0 {
			info.Opening, info.opener = recall.Excerpt(messages[0].VisibleText(), nil, openingTokens), messages[0].ID
		}
		visit(info, messages)
	}
	return nil
}

// A MessagesRequest selects messages of one Block, or of one conversation wherever it is.
type MessagesRequest struct {
	Block        string `query:"block"`
	Conversation string `query:"conversation"`
	// Search keeps the messages that have all of these words, best first.
	Search string      `query:"search"`
	Role   memory.Role `query:"role"`
	// Work lists the steps of episodes too.
	Work bool `query:"work"`
	// Limit is the size of a page. Without one the list is whole.
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// A MessageInfo is one message. Conversation and SourceID are the ids that its file gave.
type MessageInfo struct {
	ID             memory.ID   `json:"id"`
	Conversation   string      `json:"conversation"`
	ConversationID memory.ID   `json:"conversation_id"`
	SourceID       string      `json:"source_id,omitempty"`
	Role           memory.Role `json:"role" enum:"user,assistant"`
	Speaker        string      `json:"speaker,omitempty"`
	Text           string      `json:"text"`
	Time           time.Time   `json:"time"`
	// Work says that Text is the steps that the assistant took, a line each.
	Work bool `json:"work,omitempty"`
	// Outdated says that it states what has been corrected or replaced.
	Outdated bool `json:"outdated,omitempty"`
}

// A MessageList is one page of messages.
type MessageList struct {
	Block    string        `json:"block"`
	Messages []MessageInfo `json:"messages"`
	// Next is the cursor of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// Messages lists messages, conversation by conversation and in the order that they were said.
func (s *Service) Messages(ctx context.Context, caller Caller, req MessagesRequest) (MessageList, error) {
	page, err := newPage(req)
	if err != nil {
		return MessageList{}, err
	}
	var admitted *view
	var block *memory.Block
	var conversations []memory.Conversation
	searching := strings.TrimSpace(req.Search) != ""
	err = s.look(ctx, caller, func(v *reader) (err error) {
		admitted = v.view
		if block, conversations, err = v.selectConversations(req.Block, req.Conversation); err != nil || searching {
			return err
		}
		return page.fill(v, conversations)
	})
	if err == nil && searching {
		err = s.searchMessages(ctx, admitted, page, block, conversations)
	}
	if err != nil {
		return MessageList{}, err
	}
	page.list.Block = block.Name
	return page.list, nil
}

// selectConversations returns one conversation, wherever it is unless a Block is named, or else all of a Block's.
// They have no titles, which may repeat what is withheld. eachOfConversations gives those that may be shown.
func (v *reader) selectConversations(blockName, ref string) (*memory.Block, []memory.Conversation, error) {
	block, err := v.block(blockName, memory.Read)
	if err != nil {
		return nil, nil, err
	}
	if ref == "" {
		all, err := v.all.Conversations(block.ID)
		return block, untitled(all), err
	}
	within := v
	if blockName != "" {
		within = v.all.seenBy(v.within(block))
	}
	c, err := within.findConversation(ref, memory.Read)
	if err != nil {
		return nil, nil, err
	}
	return v.blockByID(c.BlockID), untitled([]memory.Conversation{*c}), nil
}

func untitled(all []memory.Conversation) []memory.Conversation {
	for i := range all {
		all[i].Title = ""
	}
	return all
}

// within narrows a view to one of its Blocks.
func (v *view) within(block *memory.Block) *view {
	return &view{catalog: v.catalog, caller: v.caller, rights: map[memory.ID]memory.Right{block.ID: v.rights[block.ID]}}
}

// eachMessage visits a conversation's messages as the caller may read them.
func (v *reader) eachMessage(c *memory.Conversation, visit func(*index.Item)) error {
	messages, err := v.all.Messages(c.ID, -1)
	shared := indexed(c)
	for i := range messages {
		if item := index.MessageItem(&messages[i], shared); item != nil && v.reaches(c.BlockID) && v.seesItem(item) {
			visit(item)
		}
	}
	return err
}

// A page collects the messages after a cursor, which is how many earlier pages held.
type page struct {
	req        MessagesRequest
	skip, seen int
	list       MessageList
}

func newPage(req MessagesRequest) (*page, error) {
	p := &page{req: req, list: MessageList{Messages: []MessageInfo{}}}
	if req.Cursor != "" {
		var err error
		if p.skip, err = strconv.Atoi(req.Cursor); err != nil || p.skip < 0 {
			return nil, errBadCursor()
		}
	}
	if req.Role != "" {
		if err := oneOf("role", req.Role, memory.User, memory.Assistant); err != nil {
			return nil, err
		}
	}
	if len(req.Search) > memory.MaxQueryBytes {
		return nil, tooLarge("A search", len(req.Search), memory.MaxQueryBytes).WithHint("Use a few words.")
	}
	return p, checkLimit(req.Limit)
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
		p.list.Messages = append(p.list.Messages, MessageInfo{
			ID: item.ID, Conversation: item.Conversation.Key, ConversationID: item.Conversation.ID,
			SourceID: item.SourceID, Role: item.Role, Speaker: item.Speaker, Text: item.Text, Time: item.Time, Work: item.Work,
			Outdated: item.Outdated,
		})
	}
}

func (p *page) fill(v *reader, conversations []memory.Conversation) error {
	for i := range conversations {
		if err := v.eachMessage(&conversations[i], p.offer); err != nil || p.list.Next != "" {
			return err
		}
	}
	return nil
}

func (s *Service) searchMessages(ctx context.Context, v *view, p *page, block *memory.Block, among []memory.Conversation) error {
	selected := map[memory.ID]bool{}
	for _, c := range among {
		selected[c.ID] = true
	}
	items, err := s.holding(ctx, v, block, p.req.Search)
	for _, item := range items {
		if item.Memory == nil && selected[item.Conversation.ID] {
			p.offer(item)
		}
	}
	return err
}

// holding returns the items of a Block that have all of some words and that the caller may read, best first.
func (s *Service) holding(ctx context.Context, v *view, block *memory.Block, words string) ([]*index.Item, error) {
	sh, err := s.loadedShelf(ctx, block.ID)
	if err != nil || !v.reaches(block.ID) {
		return nil, err
	}
	items := sh.index.Holding(index.Terms(memory.CleanText(words)))
	return slices.DeleteFunc(items, func(item *index.Item) bool { return !v.seesItem(item) }), nil
}
