package service

import (
	"cmp"
	"context"
	"time"

	"cairn/backend/memory"
	"cairn/backend/recall"
	"cairn/backend/vault"
)

const (
	defaultLogPage = 30
	maxLogPage     = 200
	// maxGivenShown bounds one entry, since a client may list a whole Block at once.
	maxGivenShown = 100
	givenTokens   = 60
)

// An AccessLogRequest asks for a page of the log, narrowed by the fields that it sets.
type AccessLogRequest struct {
	Client string `query:"client"`
	// Item is the id of a memory or message: who was given this?
	Item  string `query:"item"`
	Limit int    `query:"limit"`
	// Before is the Next of the page before.
	Before int64 `query:"before"`
}

// An AccessEntry is what one call gave a client. The question is not kept.
type AccessEntry struct {
	Seq    int64     `json:"seq"`
	Time   time.Time `json:"time"`
	Client string    `json:"client"`
	// Count is how many items it was given, and Items the first of those that still exist.
	Count int         `json:"count"`
	Items []GivenItem `json:"items"`
}

// A GivenItem is a memory or message as it is now. One that has been forgotten has no text.
type GivenItem struct {
	ID        memory.ID   `json:"id"`
	Kind      memory.Kind `json:"kind" enum:"memory,message"`
	Block     string      `json:"block"`
	Text      string      `json:"text"`
	Forgotten bool        `json:"forgotten,omitempty"`
	Work      bool        `json:"work,omitempty"`
}

// An AccessLog is one page of the log, newest first.
type AccessLog struct {
	Entries []AccessEntry `json:"entries"`
	Next    int64         `json:"next,omitempty"`
}

// AccessLog lists what clients were given.
func (s *Service) AccessLog(ctx context.Context, caller Caller, req AccessLogRequest) (AccessLog, error) {
	page := AccessLog{Entries: []AccessEntry{}}
	s.saveAccessesFor(caller)
	err := s.lookAsOwner(ctx, caller, func(tx *vault.Tx, v *view) error {
		limit := cmp.Or(req.Limit, defaultLogPage)
		if err := inRange("limit", limit, 1, maxLogPage); err != nil {
			return err
		}
		filter := vault.AccessFilter{Client: memory.NameKey(req.Client), Before: req.Before}
		if req.Item != "" {
			item, err := v.find(tx, req.Item, memory.Read)
			if err != nil {
				return err
			}
			filter.Item = item.id()
		}
		accesses, err := tx.Accesses(filter, limit+1)
		if len(accesses) > limit {
			accesses, page.Next = accesses[:limit], accesses[limit-1].Seq
		}
		// The same few items make up most entries.
		known := map[memory.ID][]GivenItem{}
		for _, access := range accesses {
			entry := AccessEntry{Seq: access.Seq, Time: access.Time, Client: access.Client, Count: access.Given, Items: []GivenItem{}}
			for _, id := range access.Items[:min(len(access.Items), maxGivenShown)] {
				if _, ok := known[id]; !ok && err == nil {
					known[id], err = v.givenItem(tx, id)
				}
				entry.Items = append(entry.Items, known[id]...)
			}
			page.Entries = append(page.Entries, entry)
		}
		return err
	})
	return page, err
}

// givenItem returns nothing for an item that has been erased, or whose Block has been deleted.
func (v *view) givenItem(tx *vault.Tx, id memory.ID) ([]GivenItem, error) {
	found, err := lookUp(tx, string(id))
	if err != nil || len(found) == 0 || !v.reaches(found[0].block()) {
		return nil, err
	}
	r := found[0]
	item := GivenItem{ID: id, Kind: memory.MemoryKind, Block: v.blockByID(r.block()).Name, Forgotten: r.forgotten()}
	if r.memory == nil {
		item.Kind, item.Work = memory.MessageKind, r.message.Work
	}
	if !item.Forgotten {
		item.Text = recall.Excerpt(r.visibleText(), nil, givenTokens)
	}
	return []GivenItem{item}, nil
}

// noteListed puts in the log what a client got by listing or by id rather than by recall.
func noteListed[T any](s *Service, caller Caller, items []T, idOf func(T) memory.ID) {
	if caller.owner || len(items) == 0 {
		return
	}
	access := memory.Access{Time: s.opts.Clock(), Client: memory.NameKey(caller.Client), Listed: true}
	for _, item := range items {
		access.Items = append(access.Items, idOf(item))
	}
	s.noteAccess(access)
}
