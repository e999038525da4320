package browse

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/core"
	"cairn/backend/index"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	timelineBars     = 60
	timelinePage     = 100
	maxTimelinePage  = 1000
	shortestTimeline = 7 * 24 * time.Hour
)

// Timeline works from the index, so that a slider can ask at every step.
func (s *Service) Timeline(ctx context.Context, caller wire.Caller, req wire.TimelineRequest) (line wire.Timeline, err error) {
	var block *memory.Block
	req.Limit = cmp.Or(req.Limit, timelinePage)
	err = s.ReadAsOwner(ctx, caller, func(r *core.FullReader) (err error) {
		if block, err = r.Block(req.Block, memory.Read); err == nil && req.Type != "" {
			req.Type, err = wire.ParseType(req.Type)
		}
		return lists.FirstError(err, wire.InRange("limit", req.Limit, 1, maxTimelinePage), wire.CheckLimit(req.Offset))
	})
	if err != nil {
		return line, err
	}
	ix, err := s.IndexOf(ctx, block.ID, nil)
	if err != nil {
		return line, err
	}
	line = timelineOf(ix.Memories(), req, s.Clock())
	return line, s.Inspect(ctx, func(r *core.FullReader) error { return nameSuccessors(r, ix, line.Entries) })
}

func timelineOf(items []*index.Item, req wire.TimelineRequest, now time.Time) wire.Timeline {
	line := wire.Timeline{Bars: make([]int, timelineBars), Entries: []wire.TimelineEntry{}}
	// In milliseconds, since a Duration holds only 292 years.
	from, to := memory.StoredTime(now.Add(-shortestTimeline)).UnixMilli(), memory.StoredTime(now).UnixMilli()
	for _, item := range items {
		from, to = min(from, item.Time.UnixMilli()), max(to, item.Time.UnixMilli())
	}
	line.From, line.To = time.UnixMilli(from).UTC(), time.UnixMilli(to).UTC()
	at := cmp.Or(req.At, now)

	var listed []*index.Item
	for _, item := range items {
		if req.Type != "" && item.Memory.Type != req.Type {
			continue
		}
		line.Bars[(item.Time.UnixMilli()-from)*timelineBars/(to-from+1)]++
		if item.Time.After(at) {
			continue
		}
		held := entryOf(item, at).Held
		if held {
			line.Held++
		} else {
			line.Ended++
		}
		if req.Only == "" || held == (req.Only == "held") {
			listed = append(listed, item)
		}
	}
	slices.SortFunc(listed, func(a, b *index.Item) int {
		if order := b.Time.Compare(a.Time); order != 0 {
			return order
		}
		return cmp.Compare(b.ID, a.ID)
	})
	listed = listed[min(req.Offset, len(listed)):]
	if len(listed) > req.Limit {
		listed, line.Next = listed[:req.Limit], req.Offset+req.Limit
	}
	for _, item := range listed {
		line.Entries = append(line.Entries, entryOf(item, at))
	}
	return line
}

func entryOf(item *index.Item, at time.Time) wire.TimelineEntry {
	end := item.Memory.ValidTo
	if expiry := item.Memory.ExpiresAt; end.IsZero() || !expiry.IsZero() && expiry.Before(end) {
		end = expiry
	}
	held := end.IsZero() || end.After(at)
	return wire.TimelineEntry{ID: item.ID, Text: item.Text, Type: item.Memory.Type, From: item.Time, To: end, Held: held}
}

// nameSuccessors takes the text from the index, which has nothing that is forgotten or in another Block.
func nameSuccessors(r *core.FullReader, ix *index.Index, entries []wire.TimelineEntry) error {
	for i, entry := range entries {
		if entry.To.IsZero() {
			continue
		}
		found, err := r.FindMemories(string(entry.ID))
		if err != nil {
			return err
		}
		for _, m := range found {
			if successor := ix.Get(m.SupersededBy); successor != nil {
				entries[i].Successor = successor.Text
			}
		}
	}
	return nil
}
