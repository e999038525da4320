// Package gguf reads and writes the header of llama.cpp's model format.
package gguf

const (
	magic            = 0x46554747 // "GGUF", little-endian
	version          = 3
	defaultAlignment = 32
)

// The types of metadata values.
const (
	typeUint8 uint32 = iota
	typeInt8
	typeUint16
	typeInt16
	typeUint32
	typeInt32
	typeFloat32
	typeBool
	typeString
	typeArray
	typeUint64
	typeInt64
	typeFloat64
)

// The values of a model's pooling_type key. The first two give a text a vector, and the last a score.
const (
	PoolingMean uint32 = 1
	PoolingCLS  uint32 = 2
	PoolingRank uint32 = 4
)

// A TensorType is a way to store a tensor's numbers.
type TensorType uint32

// The types that Cairn writes.
const (
	F32 TensorType = 0
	Q4  TensorType = 2 // Q4_0
	Q8  TensorType = 8 // Q8_0
)

// A Q8_0 block is a float16 scale, then one int8 for each of its values.
const (
	Q8BlockValues = 32
	Q8BlockBytes  = 2 + Q8BlockValues
	// A Q4_0 block has as many values, in half a byte each.
	Q4BlockBytes = 2 + Q8BlockValues/2
)

// A Tensor describes one tensor to write.
type Tensor struct {
	Name string
	// Shape lists the fastest-changing dimension first, the reverse of PyTorch's order.
	Shape []uint64
	Type  TensorType
}

// Values is the count of numbers in t.
func (t Tensor) Values() int64 {
	count := int64(1)
	for _, extent := range t.Shape {
		count *= int64(extent)
	}
	return count
}

// Bytes is the size of t's data, without padding.
func (t Tensor) Bytes() int64 {
	if t.Type == Q4 {
		return t.Values() / Q8BlockValues * Q4BlockBytes
	}
	if t.Type == Q8 {
		return t.Values() / Q8BlockValues * Q8BlockBytes
	}
	return t.Values() * 4
}

func padding(size int64) int64 { return -size & (defaultAlignment - 1) }
