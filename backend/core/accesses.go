package core

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/memory"
	"cairn/backend/power"
	"cairn/backend/wire"
)

const (
	accessSaveEvery = 10 * time.Second
	maxUnsaved      = 5000
	maxUnsavedIDs   = 200_000
)

// An accessBuffer keeps reads off the disk until the next batch. A crash loses only that batch.
type accessBuffer struct {
	// saving is held until a batch is on the disk, so that whoever asks for the log meanwhile waits for that batch too.
	saving  sync.Mutex
	mu      sync.Mutex
	unsaved []memory.Access
	ids     int
}

func (b *accessBuffer) full() bool { return len(b.unsaved) >= maxUnsaved || b.ids >= maxUnsavedIDs }

// noteAccess has the caller who fills the buffer wait while it is saved, so that no flood of reads goes unrecorded.
func (s *Store) noteAccess(access memory.Access) {
	b := &s.accesses
	b.mu.Lock()
	b.unsaved, b.ids = append(b.unsaved, access), b.ids+len(access.Items)
	full := b.full()
	b.mu.Unlock()
	if full {
		s.saveAccesses()
	}
}

func (s *Store) saveAccesses() {
	b := &s.accesses
	b.saving.Lock()
	defer b.saving.Unlock()
	if err := s.briefings.save(s.vault); err != nil {
		s.Log.Warn("cannot save what hooks gave", "error", err)
	}
	b.mu.Lock()
	batch, ids, full := b.unsaved, b.ids, b.full()
	b.mu.Unlock()
	if len(batch) == 0 {
		return
	}
	if err := s.vault.Write(context.Background(), func(tx *vault.Tx) error { return tx.RecordAccesses(batch) }); err != nil {
		s.Log.Warn("cannot save access records", "error", err)
		// The batch waits for a disk that has room again, as long as the buffer has.
		if !full {
			return
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsaved, b.ids = slices.Clone(b.unsaved[len(batch):]), b.ids-ids
}

// SaveAccessesFor lets the owner see the reads so far.
func (s *Store) SaveAccessesFor(caller wire.Caller) {
	if caller.IsOwner() {
		s.saveAccesses()
	}
}

func (s *Store) keepAccessesSaved(ctx context.Context) {
	defer s.saveAccesses()
	for {
		select {
		case <-ctx.Done():
			return
		case <-power.Next(accessSaveEvery):
			s.saveAccesses()
		}
	}
}

// NoteGiven puts in the access log what an answer gives a client. Each door passes it every answer, so no use case has to.
//
// It finds the records in the answer, however deep they lie: whatever has an ID and words. Words that come without an id
// of their own, such as a context, are accounted for by a wire.Teller.
func (s *Store) NoteGiven(caller wire.Caller, answer any) {
	if caller.IsOwner() {
		return
	}
	found := gathering{seen: map[memory.ID]bool{"": true}}
	found.walk(reflect.ValueOf(answer))
	access := memory.Access{Time: s.Clock(), Client: memory.NameKey(caller.Client), Items: found.items}
	search, searched := answer.(wire.Searcher)
	if searched {
		access.Used, searched = search.Matches()
	}
	// The user may want to know that a tool searched in vain.
	if searched || len(access.Items) > 0 {
		s.noteAccess(access)
	}
}

// wordFields are the fields in which records keep their words.
var wordFields = []string{"Text", "Name", "Title", "Quote", "Label"}

type gathering struct {
	items []memory.ID
	seen  map[memory.ID]bool
}

func (g *gathering) add(ids ...memory.ID) {
	for _, id := range ids {
		if !g.seen[id] {
			g.seen[id], g.items = true, append(g.items, id)
		}
	}
}

func (g *gathering) walk(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		g.walk(value.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range value.Seq2() {
			g.walk(element)
		}
	case reflect.Struct:
		g.walkStruct(value)
	default:
	}
}

func (g *gathering) walkStruct(value reflect.Value) {
	if part, ok := reflect.TypeAssert[wire.Teller](value); ok {
		g.add(part.TellsOf()...)
	}
	var id memory.ID
	var worded bool
	for field, inner := range value.Fields() {
		switch {
		case !field.IsExported():
		case field.Name == "ID":
			id, _ = reflect.TypeAssert[memory.ID](inner)
		case slices.Contains(wordFields, field.Name) && inner.Kind() == reflect.String:
			worded = worded || inner.Len() > 0
		default:
			g.walk(inner)
		}
	}
	if worded {
		g.add(id)
	}
}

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
