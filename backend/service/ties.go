package service

import (
	"context"
	"sync"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
	"cairn/backend/recall"
)

// tiesWait is how long a recall waits, just after the start, for a large graph. It then does without.
const tiesWait = 200 * time.Millisecond

// ties is what recall needs of the vault's links and usage, kept in RAM.
type ties struct {
	*recall.Links
	loaded chan struct{}

	mu    sync.RWMutex
	usage map[memory.ID]memory.Usage
}

func newTies() *ties {
	return &ties{Links: recall.NewLinks(), loaded: make(chan struct{}), usage: map[memory.ID]memory.Usage{}}
}

func (t *ties) PutUsage(item memory.ID, usage memory.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.usage[item] = usage
}

func (s *Service) loadTies(ctx context.Context) {
	defer close(s.ties.loaded)
	if err := s.vault.Mirror(ctx, s.ties); err != nil && ctx.Err() == nil {
		s.opts.Log.Error("cannot read the links", "error", err)
	}
}

// lendTo gives a query the graph, and the strength of each memory.
func (s *Service) lendTies(q *recall.Query, c *catalog) {
	t := s.ties
	select {
	case <-t.loaded:
	default:
		select {
		case <-t.loaded:
		case <-time.After(tiesWait):
		}
	}
	days, now := c.number(strengthSetting), q.Filter.Now
	q.Links = t.Links
	q.Use = func(item *index.Item) recall.Use {
		t.mu.RLock()
		defer t.mu.RUnlock()
		usage := t.usage[item.ID]
		strength, _ := retention(days, usage, time.UnixMilli(item.Recorded), now)
		return recall.Use{Strength: strength, Feedback: usage.Feedback}
	}
}
