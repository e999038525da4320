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
	return float32(dot(a.Values, b.Values)) * a.Scale * b.Scale
}

func portableDot(x, y []int8) (sum int32) {
	for i := range min(len(x), len(y)) {
		sum += int32(x[i]) * int32(y[i])
	}
	return sum
}

// Blend returns the unit vector that lies a share of the way from a to b.
func Blend(a, b memory.Vector, share float32) memory.Vector {
	mixed := make([]float32, len(a.Values))
	var squares float64
	for i := range mixed {
		mixed[i] = (1-share)*a.Scale*float32(a.Values[i]) + share*b.Scale*float32(b.Values[i])
		squares += float64(mixed[i] * mixed[i])
	}
	blend := Quantise(mixed)
	blend.Scale /= float32(math.Sqrt(max(squares, math.SmallestNonzeroFloat32)))
	return blend
}

// A vectorIndex finds near vectors in two steps: a scan of their sign bits, then exact scores for the best.
type vectorIndex struct {
	model  string
	bySlot []memory.Vector
	// signs holds stride words for each slot of bySlot.
	signs  []uint64
	stride int
}

func (v *vectorIndex) has(slot uint32) bool {
	return int(slot) < len(v.bySlot) && v.bySlot[slot].Values != nil
}

func (v *vectorIndex) set(slot uint32, vector memory.Vector, slots int) {
	if v.stride == 0 {
		v.stride = (len(vector.Values) + 63) / 64
	}
	if missing := max(int(slot)+1, slots) - len(v.bySlot); int(slot) >= len(v.bySlot) {
		v.bySlot = append(v.bySlot, make([]memory.Vector, missing)...)
		v.signs = append(v.signs, make([]uint64, missing*v.stride)...)
	}
	v.bySlot[slot] = vector
	writeSigns(v.signs[int(slot)*v.stride:][:v.stride], vector)
}

func (v *vectorIndex) clear(slot uint32) {
	if v.has(slot) {
		v.bySlot[slot] = memory.Vector{}
	}
}

func writeSigns(signs []uint64, vector memory.Vector) {
	clear(signs)
	for i, value := range vector.Values[:min(len(vector.Values), 64*len(signs))] {
		// The sign bit of the negative, since a branch here would be mispredicted half the time.
		signs[i/64] |= uint64(-int64(value)) >> 63 << (i % 64)
	}
}

// nearest returns at least the n accepted slots whose signs differ least from the query's, in no order. It
// counts distances first, so that accept, which has to fetch the item, is asked only about the nearest.
func (v *vectorIndex) nearest(query memory.Vector, n int, accept func(slot uint32) bool, s *scratch) []uint32 {
	if len(s.distances) == 0 {
		v.scan(query, s)
	}
	atDistance := s.atDistance
	found := make([]uint32, 0, min(2*n, len(v.bySlot)))
	// Each band of distances is wider than the last, for a filter that accepts little.
	for from, wanted := 0, n; from < len(atDistance) && len(found) < n; wanted *= 4 {
		to := from
		for held := 0; to < len(atDistance) && held < wanted-len(found); to++ {
			held += atDistance[to]
		}
		for slot, distance := range s.distances {
			if uint(int(distance)-from) < uint(to-from) && v.has(uint32(slot)) && accept(uint32(slot)) {
				found = append(found, uint32(slot))
			}
		}
		from = to
	}
	return found
}

// scan counts the signs in which each vector differs from the query.
func (v *vectorIndex) scan(query memory.Vector, s *scratch) {
	want := make([]uint64, v.stride)
	writeSigns(want, query)
	distances := slices.Grow(s.distances, len(v.bySlot))[:len(v.bySlot)]
	atDistance := make([]int, 64*len(want)+1)
	signs := v.signs
	for slot := range distances {
		differing := 0
		// Nearly every small embedder has 384 dimensions, and the loop costs as much as the counting.
		if len(want) == 6 {
			x, y := (*[6]uint64)(want), (*[6]uint64)(signs)
			differing = bits.OnesCount64(x[0]^y[0]) + bits.OnesCount64(x[1]^y[1]) + bits.OnesCount64(x[2]^y[2]) +
				bits.OnesCount64(x[3]^y[3]) + bits.OnesCount64(x[4]^y[4]) + bits.OnesCount64(x[5]^y[5])
		} else {
			for i, word := range want {
				differing += bits.OnesCount64(word ^ signs[i])
			}
		}
		signs = signs[len(want):]
		distances[slot] = uint16(differing)
		atDistance[differing]++
	}
	s.distances, s.atDistance = distances, atDistance
}
