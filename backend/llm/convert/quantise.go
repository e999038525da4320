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
		switch tensor.Type {
		case gguf.Q8:
			chunk = quantise(chunk)
		case gguf.Q4:
			chunk = quantiseToFourBits(chunk)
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

// quantiseToFourBits is quantise for Q4_0, which ggml repacks for each processor. The value that is farthest from zero
// gets the level -8, and the scale is then fitted to all the levels. Each product is converted, so that none is fused with its sum.
func quantiseToFourBits(data []byte) []byte {
	const half = gguf.Q8BlockValues / 2
	out := data[:0]
	for ; len(data) > 0; data = data[gguf.Q8BlockValues*4:] {
		var values [gguf.Q8BlockValues]float32
		var farthest, reach float32
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[i*4:]))
			if size := math.Float32frombits(math.Float32bits(values[i]) &^ (1 << 31)); size > reach {
				farthest, reach = values[i], size
			}
		}
		var levels [gguf.Q8BlockValues]byte
		var inverse, along, squares float32
		if reach > 0 {
			inverse = -8 / farthest
		}
		for i, value := range values {
			levels[i] = byte(min(15, int32(float32(value*inverse)+8.5)))
			level := float32(levels[i]) - 8
			along, squares = along+float32(level*value), squares+float32(level*level)
		}
		out = binary.LittleEndian.AppendUint16(out, float16.Fromfloat32(along/max(squares, 1)).Bits())
		for i := range half {
			out = append(out, levels[i]|levels[i+half]<<4)
		}
	}
	return out
}
