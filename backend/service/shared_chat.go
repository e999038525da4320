package service

import "sync"

// sharedChats lets the curator and a thorough recall use one copy of a model, which takes gigabytes.
type sharedChats struct {
	mu     sync.Mutex
	loaded map[string]*sharedChat
}

// A sharedChat must be closed once for each time that it was opened.
type sharedChat struct {
	ChatModel
	of    *sharedChats
	key   string
	users int
}

func (s *Service) openChat(choice modelChoice) (ChatModel, error) {
	all := &s.chats
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.loaded[choice.key] == nil {
		model, err := s.opts.LoadChat(choice.path)
		if err != nil {
			return nil, err
		}
		if all.loaded == nil {
			all.loaded = map[string]*sharedChat{}
		}
		all.loaded[choice.key] = &sharedChat{ChatModel: model, of: all, key: choice.key}
	}
	all.loaded[choice.key].users++
	return all.loaded[choice.key], nil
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
