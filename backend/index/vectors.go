package index

import (
	"math"
	"math/bits"
	"slices"

	"cairn/backend/memory"
)

// Quantise returns the 8-bit form of a unit-length embedding.
func Quantise(embedding []float32) memory.Vector {
	var largest float64
	for _, value := range embedding {
		largest = max(largest, math.Abs(float64(value)))
	}
	vector := memory.Vector{Scale: float32(largest / math.MaxInt8), Values: make([]int8, len(embedding))}
	if largest > 0 {
		for i, value := range embedding {
			vector.Values[i] = int8(math.Round(float64(value / vector.Scale)))
		}
	}
	return vector
}

// Cosine returns the similarity of two vectors of one model.
func Cosine(a, b memory.Vector) float32 {
	x, y := a.Values, b.Values
	var s0, s1, s2, s3 int32
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += int32(x[0]) * int32(y[0])
		s1 += int32(x[1]) * int32(y[1])
		s2 += int32(x[2]) * int32(y[2])
		s3 += int32(x[3]) * int32(y[3])
	}
	for i := range min(len(x), len(y)) {
		s0 += int32(x[i]) * int32(y[i])
	}
	return float32(s0+s1+s2+s3) * a.Scale * b.Scale
}

// A vectorIndex finds near vectors in two steps: a scan of their sign bits, then exact scores for the best.
type vectorIndex struct {
	model  string
	bySlot []memory.Vector
	// signs holds stride words for each slot of bySlot.
	signs  []uint64
	stride int
	count  int
}

func (v *vectorIndex) has(slot uint32) bool {
	return int(slot) < len(v.bySlot) && v.bySlot[slot].Values != nil
}

func (v *vectorIndex) set(slot uint32, vector memory.Vector) {
	if v.stride == 0 {
		v.stride = (len(vector.Values) + 63) / 64
	}
	if missing := int(slot) + 1 - len(v.bySlot); missing > 0 {
		v.bySlot = append(v.bySlot, make([]memory.Vector, missing)...)
		v.signs = append(v.signs, make([]uint64, missing*v.stride)...)
	}
	v.clear(slot)
	v.bySlot[slot] = vector
	v.count++
	writeSigns(v.signs[int(slot)*v.stride:][:v.stride], vector)
}

func (v *vectorIndex) clear(slot uint32) {
	if v.has(slot) {
		v.bySlot[slot] = memory.Vector{}
		v.count--
	}
}

func writeSigns(signs []uint64, vector memory.Vector) {
	clear(signs)
	for i, value := range vector.Values[:min(len(vector.Values), 64*len(signs))] {
		if value > 0 {
			signs[i/64] |= 1 << (i % 64)
		}
	}
}

// nearest returns at least the n accepted slots whose signs differ least from the query's, in no order. It
// counts distances first, so that accept, which has to fetch the item, is asked only about the nearest.
func (v *vectorIndex) nearest(query memory.Vector, n int, accept func(slot uint32) bool, s *scratch) []uint32 {
	want := make([]uint64, v.stride)
	writeSigns(want, query)
	s.distances = slices.Grow(s.distances[:0], len(v.bySlot))[:len(v.bySlot)]
	atDistance := make([]int, 64*len(want)+1)
	for slot := range s.distances {
		signs := v.signs[slot*len(want):][:len(want)]
		differing := 0
		for i, word := range want {
			differing += bits.OnesCount64(word ^ signs[i])
		}
		s.distances[slot] = uint16(differing)
		atDistance[differing]++
	}
	found := make([]uint32, 0, min(2*n, len(v.bySlot)))
	// Each band of distances is wider than the last, for a filter that accepts little.
	for from, wanted := 0, n; from < len(atDistance) && len(found) < n; wanted *= 4 {
		to := from
		for held := 0; to < len(atDistance) && held < wanted-len(found); to++ {
			held += atDistance[to]
		}
		for slot, distance := range s.distances {
			if int(distance) >= from && int(distance) < to && v.has(uint32(slot)) && accept(uint32(slot)) {
				found = append(found, uint32(slot))
			}
		}
		from = to
	}
	return found
}

// UseModel drops every vector, and takes only this model's from now on.
func (ix *Index) UseModel(model string) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.vectors = vectorIndex{model: model}
}

// SetVector gives an item its vector, if the item is here and the model is the one in use.
func (ix *Index) SetVector(id memory.ID, model string, vector memory.Vector) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if slot, ok := ix.slots[id]; ok && model == ix.vectors.model && len(vector.Values) > 0 {
		ix.vectors.set(slot, vector)
	}
}

// Vector returns an item's vector and the model that made it, or an empty vector.
func (ix *Index) Vector(id memory.ID) (memory.Vector, string) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if slot, ok := ix.slots[id]; ok && ix.vectors.has(slot) {
		return ix.vectors.bySlot[slot], ix.vectors.model
	}
	return memory.Vector{}, ""
}

// Unembedded returns up to n items that lack a vector and that skip does not name: memories
// before messages, and the newest of each first.
func (ix *Index) Unembedded(n int, skip func(memory.ID) bool) []*Item {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	if ix.vectors.count == len(ix.slots) {
		return nil
	}
	best := newLeaders(n)
	for slot := len(ix.items) - 1; slot >= 0; slot-- {
		item := ix.items[slot]
		if item == nil || ix.vectors.has(uint32(slot)) {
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
