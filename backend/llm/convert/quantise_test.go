package convert

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"

	"cairn/backend/llm/gguf"
)

func TestQuantisingLosesAtMostHalfAStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const count = 3 * gguf.Q8BlockValues
		values := rapid.SliceOfN(rapid.Float32Range(-8, 8), count, count).Draw(t, "values")
		blocks := quantise(bytesOf(values))
		for i, want := range values {
			block := blocks[i/gguf.Q8BlockValues*gguf.Q8BlockBytes:]
			step := float64(float16.Frombits(binary.LittleEndian.Uint16(block)).Float32())
			got := step * float64(int8(block[2+i%gguf.Q8BlockValues]))
			// The slack is for scales too small for float16.
			if math.Abs(got-float64(want)) > step/2+1e-5 {
				t.Fatalf("value %d: %g became %g", i, want, got)
			}
		}
	})
}

// fromFourBits reads a Q4_0 block as ggml does: the low halves of its bytes, then the high ones.
func fromFourBits(block []byte) (values [gguf.Q8BlockValues]float32) {
	step := float16.Frombits(binary.LittleEndian.Uint16(block)).Float32()
	for i, pair := range block[2:gguf.Q4BlockBytes] {
		values[i], values[i+len(values)/2] = step*(float32(pair&15)-8), step*(float32(pair>>4)-8)
	}
	return values
}

func bytesOf(values any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

func TestFourBitsKeepValuesThatLieOnTheirLevels(t *testing.T) {
	for _, step := range []float32{0.25, -0.25, 0} {
		var values [gguf.Q8BlockValues]float32
		for i := range values {
			values[i] = step * float32(i/2-8)
		}
		if got := fromFourBits(quantiseToFourBits(bytesOf(values))); got != values {
			t.Errorf("%v became %v", values, got)
		}
	}
}

func TestFourBitsLoseNoMoreThanGgmlsOwnRounding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const count = 3 * gguf.Q8BlockValues
		values := rapid.SliceOfN(rapid.Int16(), count, count).Draw(t, "values")
		weights := make([]float32, count)
		for i, value := range values {
			weights[i] = float32(value) / 512
		}
		blocks := quantiseToFourBits(bytesOf(weights))
		for block := range slices.Chunk(weights, gguf.Q8BlockValues) {
			farthest := slices.MaxFunc(block, func(a, b float32) int { return cmp.Compare(max(a, -a), max(b, -b)) })
			step := cmp.Or(float64(farthest)/-8, 1)
			var ours, theirs float64
			for i, got := range fromFourBits(blocks) {
				want := float64(block[i])
				ours = math.Hypot(ours, float64(got)-want)
				theirs = math.Hypot(theirs, step*min(7, math.Round(want/step))-want)
			}
			// The slack is for the scale's being a float16.
			if ours > theirs+math.Abs(step)/20 {
				t.Fatalf("%v is off by %g, and by %g in ggml", block, ours, theirs)
			}
			blocks = blocks[gguf.Q4BlockBytes:]
		}
	})
}
