package convert

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"

	"cairn/backend/llm/gguf"
)

func TestQuantisingLosesAtMostHalfAStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const count = 3 * gguf.Q8BlockValues
		values := rapid.SliceOfN(rapid.Float32Range(-8, 8), count, count).Draw(t, "values")
		data, err := binary.Append(nil, binary.LittleEndian, values)
		if err != nil {
			t.Fatal(err)
		}
		blocks := quantise(data)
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
