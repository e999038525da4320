package clients

import (
	"cmp"
	"context"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	defaultLogPage = 30
	maxLogPage     = 200
	// maxGivenShown bounds one entry, since a client may list a whole Block at once.
	maxGivenShown = 100
)

// AccessLog lists what clients were given.
func (s *Service) AccessLog(ctx context.Context, caller wire.Caller, req wire.AccessLogRequest) (wire.AccessLog, error) {
	page := wire.AccessLog{Entries: []wire.AccessEntry{}}
	s.SaveAccessesFor(caller)
	err := s.ReadAsOwner(ctx, caller, func(r *core.FullReader) error {
		limit := cmp.Or(req.Limit, defaultLogPage)
		if err := wire.InRange("limit", limit, 1, maxLogPage); err != nil {
			return err
		}
		filter := schema.AccessFilter{Client: memory.NameKey(req.Client), Before: req.Before}
		if req.Item != "" {
			item, err := r.Find(req.Item, memory.Read)
			if err != nil {
				return err
			}
			filter.Item = item.ID()
		}
		accesses, err := r.Accesses(filter, limit+1)
		if len(accesses) > limit {
			accesses, page.Next = accesses[:limit], accesses[limit-1].Seq
		}
		// The same few items make up most entries.
		known := map[memory.ID][]wire.GivenItem{}
		for _, access := range accesses {
			entry := wire.AccessEntry{Seq: access.Seq, Time: access.Time, Client: access.Client, Count: access.Given, Items: []wire.GivenItem{}}
			for _, id := range access.Items[:min(len(access.Items), maxGivenShown)] {
				if _, ok := known[id]; !ok && err == nil {
					known[id], err = givenItem(r, id)
				}
				entry.Items = append(entry.Items, known[id]...)
			}
			page.Entries = append(page.Entries, entry)
		}
		return err
	})
	return page, err
}
