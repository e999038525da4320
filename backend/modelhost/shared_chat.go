package modelhost

import (
	"sync"

	"cairn/backend/core"
)

// sharedChats lets the curator and a thorough recall use one copy of a model, which takes gigabytes.
type sharedChats struct {
	mu     sync.Mutex
	loaded map[string]*sharedChat
}

// A sharedChat must be closed once for each time that it was opened.
type sharedChat struct {
	core.ChatModel
	of    *sharedChats
	key   string
	users int
}

func (s *Host) OpenChat(choice Choice) (core.ChatModel, error) {
	all := &s.chats
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.loaded[choice.Key] == nil {
		model, err := s.LoadChat(choice.Path)
		if err != nil {
			return nil, err
		}
		if all.loaded == nil {
			all.loaded = map[string]*sharedChat{}
		}
		all.loaded[choice.Key] = &sharedChat{ChatModel: model, of: all, key: choice.Key}
	}
	all.loaded[choice.Key].users++
	return all.loaded[choice.Key], nil
}

func (c *sharedChat) Close() error {
	c.of.mu.Lock()
	defer c.of.mu.Unlock()
	if c.users--; c.users > 0 {
		return nil
	}
	delete(c.of.loaded, c.key)
	return c.ChatModel.Close()
}
