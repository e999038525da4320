package index

import "cairn/backend/memory"

// UseModel drops every vector, and takes only this model's from now on.
func (ix *Index) UseModel(model string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.vectors, ix.embedded = vectorIndex{model: model}, 0
}

// SetVectors gives an item its vectors, if the item is here, there is one for each passage and the model is the one in use.
func (ix *Index) SetVectors(id memory.ID, model string, vectors ...memory.Vector) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if first, ok := ix.slots[id]; ok && model == ix.vectors.model {
		ix.setVectors(first, vectors)
	}
}

func (c *contents) setVectors(first uint32, vectors []memory.Vector) {
	passages := 0
	for range c.slotsFrom(first) {
		passages++
	}
	if len(vectors) != passages || len(vectors[0].Values) == 0 {
		return
	}
	if !c.vectors.has(first) {
		c.embedded++
	}
	for i, vector := range vectors {
		c.vectors.set(first+uint32(i), vector, len(c.items))
	}
}

func (c *contents) vectorsFrom(first uint32) (vectors []memory.Vector) {
	for slot := range c.slotsFrom(first) {
		if c.vectors.has(slot) {
			vectors = append(vectors, c.vectors.bySlot[slot])
		}
	}
	return vectors
}

// Vector returns the vector of an item's first passage and the model that made it, or an empty vector.
func (ix *Index) Vector(id memory.ID) (memory.Vector, string) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if slot, ok := ix.slots[id]; ok && ix.vectors.has(slot) {
		return ix.vectors.bySlot[slot], ix.vectors.model
	}
	return memory.Vector{}, ""
}

// VectorsByText adds to known the vector of each passage of an item, under the passage's text.
func (ix *Index) VectorsByText(id memory.ID, model string, known map[string]memory.Vector) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	first, ok := ix.slots[id]
	if !ok || model != ix.vectors.model || !ix.vectors.has(first) {
		return
	}
	for slot := range ix.slotsFrom(first) {
		known[ix.text(slot)] = ix.vectors.bySlot[slot]
	}
}

// Unembedded returns up to n items that lack a vector and that skip does not name: memories
// before messages, and the newest of each first.
func (ix *Index) Unembedded(n int, skip func(memory.ID) bool) []*Item {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if ix.embedded == len(ix.slots) {
		return nil
	}
	best := newLeaders(n)
	for slot := len(ix.items) - 1; slot >= 0; slot-- {
		item := ix.items[slot]
		if item == nil || ix.vectors.has(uint32(slot)) || ix.spans[slot].start > 0 {
			continue
		}
		if urgency := Urgency(item); best.admits(urgency) && !skip(item.ID) {
			best.add(ranked{uint32(slot), urgency})
		}
	}
	return ix.itemsOf(best)
}

// Urgency orders items for embedding, the most urgent highest.
func Urgency(item *Item) float64 {
	const memoriesFirst = 1 << 33
	if item.Memory != nil {
		return float64(item.Time.Unix() + memoriesFirst)
	}
	return float64(item.Time.Unix())
}

// BorrowVectors gives an index of earlier versions the vectors of those whose text is still that of the present one.
func (ix *Index) BorrowVectors(present *Index) {
	present.mu.RLock()
	defer present.mu.RUnlock()
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.vectors.model = present.vectors.model
	for id, first := range ix.slots {
		if now, ok := present.slots[id]; ok && present.items[now].Text == ix.items[first].Text {
			ix.setVectors(first, present.vectorsFrom(now))
		}
	}
}
