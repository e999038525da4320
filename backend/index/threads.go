package index

import (
	"math"
	"slices"

	"cairn/backend/memory"
)

const noSlot = math.MaxUint32

// threads keeps the passages of each conversation in the order in which they were said, and who said them.
type threads struct {
	turns []turn
	last  map[memory.ID]uint32
	// speakers counts passages by speaker, and named holds the speakers by each word of their names.
	speakers map[string]int
	named    map[string][]string
}

type turn struct{ before, after uint32 }

func newThreads() threads {
	return threads{last: map[memory.ID]uint32{}, speakers: map[string]int{}, named: map[string][]string{}}
}

func (c *contents) joinThread(slot uint32) {
	t, item := &c.threads, c.items[slot]
	if int(slot) == len(t.turns) {
		t.turns = append(t.turns, turn{noSlot, noSlot})
	}
	if item.Conversation == nil {
		return
	}
	t.count(item.Speaker, 1)
	place := turn{noSlot, noSlot}
	if last, ok := t.last[item.Conversation.ID]; ok {
		place.before = last
	}
	for place.before != noSlot && saidAfter(c.items[place.before], item) {
		place = turn{t.turns[place.before].before, place.before}
	}
	t.turns[slot] = place
	t.tie(item.Conversation.ID, place.before, slot)
	t.tie(item.Conversation.ID, slot, place.after)
}

func saidAfter(a, b *Item) bool {
	return a.Position > b.Position || a.Position == b.Position && a.Time.After(b.Time)
}

func (c *contents) leaveThread(slot uint32) {
	t, item := &c.threads, c.items[slot]
	if item.Conversation != nil {
		t.count(item.Speaker, -1)
		t.tie(item.Conversation.ID, t.turns[slot].before, t.turns[slot].after)
	}
}

func (t *threads) tie(conversation memory.ID, before, after uint32) {
	if before != noSlot {
		t.turns[before].after = after
	}
	switch {
	case after != noSlot:
		t.turns[after].before = before
	case before != noSlot:
		t.last[conversation] = before
	default:
		delete(t.last, conversation)
	}
}

func (t *threads) count(speaker string, delta int) {
	if speaker == "" {
		return
	}
	was := t.speakers[speaker]
	if t.speakers[speaker] += delta; was > 0 && was+delta > 0 {
		return
	}
	for _, word := range Words(speaker) {
		others := slices.DeleteFunc(t.named[word], func(name string) bool { return name == speaker })
		if t.named[word] = others; delta > 0 {
			t.named[word] = append(others, speaker)
		} else if len(others) == 0 {
			delete(t.named, word)
		}
	}
	if delta < 0 {
		delete(t.speakers, speaker)
	}
}

// Speakers returns those who have a folded word in their name, of those that a client may see.
func (ix *Index) Speakers(word, client string) []string {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return slices.DeleteFunc(slices.Clone(ix.threads.named[word]), func(name string) bool {
		return !ix.speaksOpenly(name, ix.denied[client])
	})
}

// Latest returns the last n accepted messages of the conversation that has the latest one, the latest first.
func (ix *Index) Latest(n int, accept func(*Item) bool) []*Item {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	acceptedFrom := func(slot uint32) uint32 {
		for slot != noSlot && (ix.spans[slot].start > 0 || !accept(ix.items[slot])) {
			slot = ix.threads.turns[slot].before
		}
		return slot
	}
	best := newLeaders(1)
	for _, last := range ix.threads.last {
		if slot := acceptedFrom(last); slot != noSlot {
			best.list = append(best.list, ranked{slot, float64(ix.items[slot].Time.UnixMilli())})
		}
	}
	if len(best.list) == 0 {
		return nil
	}
	var items []*Item
	for slot := best.sorted()[0].slot; slot != noSlot && len(items) < n; slot = acceptedFrom(ix.threads.turns[slot].before) {
		items = append(items, ix.items[slot])
	}
	return items
}
