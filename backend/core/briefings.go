package core

import (
	"context"
	"maps"
	"slices"
	"sync"

	"cairn/backend/core/internal/vault"
	"cairn/backend/memory"
)

// briefings holds what hooks have given to each conversation until it is saved, with the records of reads.
type briefings struct {
	mu      sync.Mutex
	unsaved map[string][]memory.ID
}

// Briefed returns what hooks have given to a conversation.
func (s *Store) Briefed(ctx context.Context, conversation string) (items []memory.ID, err error) {
	b := &s.briefings
	b.mu.Lock()
	items, held := b.unsaved[conversation]
	b.mu.Unlock()
	if held {
		return slices.Clone(items), nil
	}
	err = s.vault.Read(ctx, func(tx *vault.Queries) error {
		items, err = tx.Briefing([]byte(conversation))
		return err
	})
	return items, err
}

// NoteBriefed replaces that.
func (s *Store) NoteBriefed(conversation string, items []memory.ID) {
	b := &s.briefings
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.unsaved == nil {
		b.unsaved = map[string][]memory.ID{}
	}
	b.unsaved[conversation] = items
}

func (b *briefings) save(v *vault.Vault) error {
	b.mu.Lock()
	batch := maps.Clone(b.unsaved)
	b.mu.Unlock()
	if len(batch) == 0 {
		return nil
	}
	err := v.Write(context.Background(), func(tx *vault.Tx) error {
		for conversation, items := range batch {
			if err := tx.PutBriefing([]byte(conversation), items); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		maps.DeleteFunc(b.unsaved, func(conversation string, items []memory.ID) bool { return slices.Equal(items, batch[conversation]) })
	}
	return err
}
