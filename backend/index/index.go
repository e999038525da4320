// Package index keeps the words and vectors of one Block in RAM. It is built from the vault and never written to disk.
package index

import (
	"sync"

	"cairn/backend/memory"
)

// minRebuild keeps a small index from being rebuilt at every removal.
const minRebuild = 1000

// An Index holds one Block's items. It is safe for concurrent use, and a search waits for at most one change.
type Index struct {
	mu sync.RWMutex
	contents
}

// Each item has a slot, in order of arrival. A removed item leaves its slot empty until the next rebuild.
type contents struct {
	items   []*Item
	slots   map[memory.ID]uint32
	words   wordIndex
	vectors vectorIndex
}

// New returns an empty index.
func New() *Index { return &Index{contents: emptyContents("")} }

func emptyContents(model string) contents {
	return contents{slots: map[memory.ID]uint32{}, words: newWordIndex(), vectors: vectorIndex{model: model}}
}

// Put adds an item or replaces the one with its id. An item whose text is unchanged keeps its vector.
func (ix *Index) Put(item *Item) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if slot, ok := ix.slots[item.ID]; ok && ix.items[slot].Text == item.Text {
		ix.items[slot] = item
		return
	}
	ix.remove(item.ID)
	ix.add(item)
}

// Remove drops the item with this id, if there is one.
func (ix *Index) Remove(id memory.ID) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.remove(id)
}

// Get returns the item with this id, or nil.
func (ix *Index) Get(id memory.ID) *Item {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if slot, ok := ix.slots[id]; ok {
		return ix.items[slot]
	}
	return nil
}

// Len returns the number of items, and how many of them have a vector.
func (ix *Index) Len() (items, embedded int) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return len(ix.slots), ix.vectors.count
}

func (c *contents) add(item *Item) uint32 {
	slot := uint32(len(c.items))
	c.items = append(c.items, item)
	c.slots[item.ID] = slot
	c.words.add(slot, item.Text)
	return slot
}

func (c *contents) remove(id memory.ID) {
	slot, ok := c.slots[id]
	if !ok {
		return
	}
	c.words.remove(slot, c.items[slot].Text)
	c.vectors.clear(slot)
	c.items[slot] = nil
	delete(c.slots, id)
	if empty := len(c.items) - len(c.slots); empty > max(minRebuild, len(c.slots)) {
		c.rebuild()
	}
}

func (c *contents) rebuild() {
	fresh := emptyContents(c.vectors.model)
	for old, item := range c.items {
		if item == nil {
			continue
		}
		slot := fresh.add(item)
		if c.vectors.has(uint32(old)) {
			fresh.vectors.set(slot, c.vectors.bySlot[old])
		}
	}
	*c = fresh
}
