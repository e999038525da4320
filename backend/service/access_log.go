package service

import (
	"cmp"
	"context"
	"time"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

const (
	defaultLogPage = 30
	maxLogPage     = 200
	// maxGivenShown bounds one entry, since a client may list a whole Block at once.
	maxGivenShown = 100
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

// An AccessLog is one page of the log, newest first.
type AccessLog struct {
	Entries []AccessEntry `json:"entries"`
	Next    int64         `json:"next,omitempty"`
}

// AccessLog lists what clients were given.
func (s *Service) AccessLog(ctx context.Context, caller Caller, req AccessLogRequest) (AccessLog, error) {
	page := AccessLog{Entries: []AccessEntry{}}
	s.saveAccessesFor(caller)
	err := s.lookAsOwner(ctx, caller, func(v *fullReader) error {
		limit := cmp.Or(req.Limit, defaultLogPage)
		if err := inRange("limit", limit, 1, maxLogPage); err != nil {
			return err
		}
		filter := schema.AccessFilter{Client: memory.NameKey(req.Client), Before: req.Before}
		if req.Item != "" {
			item, err := v.find(req.Item, memory.Read)
			if err != nil {
				return err
			}
			filter.Item = item.id()
		}
		accesses, err := v.Accesses(filter, limit+1)
		if len(accesses) > limit {
			accesses, page.Next = accesses[:limit], accesses[limit-1].Seq
		}
		// The same few items make up most entries.
		known := map[memory.ID][]GivenItem{}
		for _, access := range accesses {
			entry := AccessEntry{Seq: access.Seq, Time: access.Time, Client: access.Client, Count: access.Given, Items: []GivenItem{}}
			for _, id := range access.Items[:min(len(access.Items), maxGivenShown)] {
				if _, ok := known[id]; !ok && err == nil {
					known[id], err = v.givenItem(id)
				}
				entry.Items = append(entry.Items, known[id]...)
			}
			page.Entries = append(page.Entries, entry)
		}
		return err
	})
	return page, err
}
