package index

import "slices"

// deniedSlots holds, for each client that anything is kept from, the slots of those passages in order. They are left out of the
// statistics of that client's searches, or its scores would tell it which words they hold.
type deniedSlots map[string][]uint32

func (d deniedSlots) add(item *Item, slot uint32) {
	for _, client := range item.DeniedClients() {
		if at, found := slices.BinarySearch(d[client], slot); !found {
			d[client] = slices.Insert(d[client], at, slot)
		}
	}
}

func (d deniedSlots) remove(item *Item, slot uint32) {
	for _, client := range item.DeniedClients() {
		if at, found := slices.BinarySearch(d[client], slot); found {
			d[client] = slices.Delete(d[client], at, at+1)
		}
	}
}

// holders counts the passages that have a term, but for the hidden ones.
func (t termEntry) holders(hidden []uint32) int32 {
	count := t.items
	if len(t.postings) < len(hidden) {
		for _, p := range t.postings {
			if _, found := slices.BinarySearch(hidden, p.slot()); found {
				count--
			}
		}
		return count
	}
	for _, slot := range hidden {
		if at, _ := slices.BinarySearch(t.postings, posting(slot<<countBits)); at < len(t.postings) && t.postings[at].slot() == slot {
			count--
		}
	}
	return count
}

// size returns the number of passages and of their words, but for the hidden ones.
func (w *wordIndex) size(hidden []uint32) (passages int, words int64) {
	words = w.totalLength
	for _, slot := range hidden {
		words -= int64(w.lengths[slot])
	}
	return w.count - len(hidden), words
}

// embeddedBut counts the items that have vectors, but for the hidden ones.
func (c *contents) embeddedBut(hidden []uint32) int {
	count := c.embedded
	for _, slot := range hidden {
		if c.spans[slot].start == 0 && c.vectors.has(slot) {
			count--
		}
	}
	return count
}

// speaksOpenly reports whether a speaker has a passage that is not hidden.
func (c *contents) speaksOpenly(speaker string, hidden []uint32) bool {
	count := c.threads.speakers[speaker]
	for _, slot := range hidden {
		if c.items[slot].Speaker == speaker {
			count--
		}
	}
	return count > 0
}

// Hides reports whether any item is kept from a client.
func (ix *Index) Hides(client string) bool {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return len(ix.denied[client]) > 0
}
