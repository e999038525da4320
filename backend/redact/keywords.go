package redact

// A keywordIndex finds lower-case keywords in text of any ASCII case. It hashes
// each three bytes into a table that fits the first-level cache, so the common
// case, no keyword here, costs one load and no branch misprediction.
type keywordIndex[T any] struct {
	slots   [1 << slotBits]uint16 // 1 + an index into buckets
	buckets [][]keyword[T]
}

type keyword[T any] struct {
	text  string
	value T
}

const slotBits = 13

func slotOf(a, b, c byte) uint32 {
	// Setting bit 5 folds case. It merges some punctuation too, which the
	// comparison that follows sorts out.
	return (uint32(a) | uint32(b)<<8 | uint32(c)<<16 | 0x202020) * 0x9E3779B1 >> (32 - slotBits)
}

// add registers a keyword of two bytes or more.
func (x *keywordIndex[T]) add(text string, value T) {
	if len(text) > 2 {
		x.addToSlot(slotOf(text[0], text[1], text[2]), keyword[T]{text, value})
		return
	}
	for _, next := range []byte(lowerBytes + digitBytes + "_-.") {
		x.addToSlot(slotOf(text[0], text[1], next), keyword[T]{text, value})
	}
}

func (x *keywordIndex[T]) addToSlot(slot uint32, k keyword[T]) {
	if x.slots[slot] == 0 {
		x.buckets = append(x.buckets, nil)
		x.slots[slot] = uint16(len(x.buckets))
	}
	bucket := &x.buckets[x.slots[slot]-1]
	*bucket = append(*bucket, k)
}

// next returns the first position at or after i where a keyword may start, and
// the keywords to compare there. It returns none at the end of s.
func (x *keywordIndex[T]) next(s string, i int) (int, []keyword[T]) {
	for ; i+2 < len(s); i++ {
		three := s[i : i+3]
		if bucket := x.slots[slotOf(three[0], three[1], three[2])]; bucket != 0 {
			return i, x.buckets[bucket-1]
		}
	}
	return len(s), nil
}
