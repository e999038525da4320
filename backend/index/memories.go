package index

// Memories returns the current and superseded memories, in order of arrival.
func (ix *Index) Memories() (found []*Item) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	for slot, item := range ix.items {
		if item != nil && item.Memory != nil && (slot == 0 || ix.items[slot-1] != item) {
			found = append(found, item)
		}
	}
	return found
}
