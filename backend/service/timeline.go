package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	timelineBars     = 60
	timelinePage     = 100
	maxTimelinePage  = 1000
	shortestTimeline = 7 * 24 * time.Hour
)

// A TimelineRequest asks how a Block stood at a moment, by the clock of when its statements held.
type TimelineRequest struct {
	Block string `query:"block"`
	// At defaults to now.
	At   time.Time   `query:"at"`
	Type memory.Type `query:"type"`
	// Only narrows the entries to those that held at that moment, or to those that had ended by then.
	Only   string `query:"only" enum:"held,ended"`
	Offset int    `query:"offset"`
	Limit  int    `query:"limit"`
}

// A Timeline spans a Block's whole life, and lists what had begun by the moment asked for, latest first.
type Timeline struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Bars count the memories that began in each of equal parts of that span.
	Bars    []int           `json:"bars"`
	Held    int             `json:"held"`
	Ended   int             `json:"ended"`
	Entries []TimelineEntry `json:"entries"`
	// Next is the offset of the next page, if there is one.
	Next int `json:"next,omitempty"`
}

// A TimelineEntry is a memory, in its present words, with the time for which it held.
type TimelineEntry struct {
	ID   memory.ID   `json:"id"`
	Text string      `json:"text"`
	Type memory.Type `json:"type"`
	From time.Time   `json:"from"`
	// To is when it ended or will, if that is known. Held says that it had not at the moment asked for.
	To   time.Time `json:"to,omitzero" required:"false"`
	Held bool      `json:"held"`
	// Successor is the text of the memory that took its place.
	Successor string `json:"successor,omitempty"`
}

// Timeline works from the index, so that a slider can ask at every step.
func (s *Service) Timeline(ctx context.Context, caller Caller, req TimelineRequest) (line Timeline, err error) {
	var block *memory.Block
	req.Limit = cmp.Or(req.Limit, timelinePage)
	err = s.lookAsOwner(ctx, caller, func(v *fullReader) (err error) {
		if block, err = v.block(req.Block, memory.Read); err == nil && req.Type != "" {
			req.Type, err = parseType(req.Type)
		}
		return firstError(err, inRange("limit", req.Limit, 1, maxTimelinePage), checkLimit(req.Offset))
	})
	if err != nil {
		return line, err
	}
	ix, err := s.indexOf(ctx, block.ID, nil)
	if err != nil {
		return line, err
	}
	line = timelineOf(ix.Memories(), req, s.opts.Clock())
	return line, s.inspect(ctx, func(tx *fullReader) error { return nameSuccessors(tx, ix, line.Entries) })
}

func timelineOf(items []*index.Item, req TimelineRequest, now time.Time) Timeline {
	line := Timeline{From: memory.StoredTime(now.Add(-shortestTimeline)), To: memory.StoredTime(now), Bars: make([]int, timelineBars), Entries: []TimelineEntry{}}
	// In milliseconds, since a Duration holds only 292 years.
	from, to := line.From.UnixMilli(), line.To.UnixMilli()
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

func entryOf(item *index.Item, at time.Time) TimelineEntry {
	end := item.Memory.ValidTo
	if expiry := item.Memory.ExpiresAt; end.IsZero() || !expiry.IsZero() && expiry.Before(end) {
		end = expiry
	}
	return TimelineEntry{ID: item.ID, Text: item.Text, Type: item.Memory.Type, From: item.Time, To: end, Held: end.IsZero() || end.After(at)}
}

// nameSuccessors takes the text from the index, which has nothing that is forgotten or in another Block.
func nameSuccessors(tx *fullReader, ix *index.Index, entries []TimelineEntry) error {
	for i, entry := range entries {
		if entry.To.IsZero() {
			continue
		}
		found, err := tx.FindMemories(string(entry.ID))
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
