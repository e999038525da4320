package convert

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/x448/float16"

	"cairn/backend/llm/gguf"
)

// copyTensor streams a tensor's float32 values from src to dst, in the tensor's type.
func copyTensor(dst io.Writer, src io.Reader, tensor gguf.Tensor, buffer []byte) error {
	for left := tensor.Values() * 4; left > 0; {
		chunk := buffer[:min(left, int64(len(buffer)))]
		if _, err := io.ReadFull(src, chunk); err != nil {
			return err
		}
		left -= int64(len(chunk))
		if tensor.Type == gguf.Q8 {
			chunk = quantise(chunk)
		}
		if _, err := dst.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// quantise turns whole blocks of float32 into Q8_0, in place. No product feeds a sum here, so no
// processor can fuse the two, and the result is the same everywhere.
func quantise(data []byte) []byte {
	out := data[:0]
	for ; len(data) > 0; data = data[gguf.Q8BlockValues*4:] {
		var values [gguf.Q8BlockValues]float32
		var largest float32
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[i*4:]))
			largest = max(largest, values[i], -values[i])
		}
		scale := float16.Fromfloat32(largest / 127)
		out = binary.LittleEndian.AppendUint16(out, scale.Bits())
		// Rounding against the scale as stored loses less than against the exact one.
		step := float64(scale.Float32())
		for _, value := range values {
			var level float64
			if step != 0 {
				level = max(-127, min(127, math.Round(float64(value)/step)))
			}
			out = append(out, byte(int8(level)))
		}
	}
	return out
}
