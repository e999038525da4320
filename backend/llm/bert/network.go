package bert

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"cairn/backend/llm/gguf"
	"cairn/backend/llm/onnx"
)

// A network turns a file's tensors into a graph of ONNX Runtime's fused operators. It keeps its first error.
type network struct {
	gguf.Contents
	file  io.ReaderAt
	graph onnx.Graph
	err   error
}

func (n *network) number(key string) int { return int(gguf.Get[uint32](n.Metadata, "bert."+key)) }

func (n *network) values(name string) []float32 {
	values := make([]float32, n.Tensors[name].Values())
	n.err = cmp.Or(n.err, n.Tensors[name].Rows(n.file, 0, values))
	return values
}

func (n *network) floats(name string) onnx.Value { return n.graph.Floats(n.values(name)) }

// build returns the output and its width.
func (n *network) build() (onnx.Value, int) {
	g, epsilon := &n.graph, onnx.Float("epsilon", gguf.Get[float32](n.Metadata, "bert.attention.layer_norm_epsilon"))
	normalise := func(name string, x onnx.Value) onnx.Value {
		return g.ApplyWith("LayerNormalization", []onnx.Value{x, n.floats(name + ".weight"), n.floats(name + ".bias")}, epsilon)
	}
	x := normalise("token_embd_norm", onnx.Input)
	for i := range n.number("block_count") {
		layer := fmt.Sprintf("blk.%d.", i)
		heads := []onnx.Value{n.dense(x, layer+"attn_q"), n.dense(x, layer+"attn_k"), n.dense(x, layer+"attn_v")}
		attended := g.ApplyWith(onnx.Fused+"MultiHeadAttention", heads, onnx.Int("num_heads", n.number("attention.head_count")))
		x = normalise(layer+"attn_output_norm", g.Apply("Add", n.dense(attended, layer+"attn_output"), x))
		wide := g.Apply(onnx.Fused+"Gelu", n.denseByToken(x, layer+"ffn_up"))
		x = normalise(layer+"layer_output_norm", g.Apply("Add", n.denseByToken(wide, layer+"ffn_down"), x))
	}
	width := n.number("embedding_length")
	if uint32(n.number("pooling_type")) == gguf.PoolingMean {
		return g.Apply("ReduceMean", x, g.Axis(1)), width
	}
	first := g.ApplyWith("Gather", []onnx.Value{x, g.Axis(0)}, onnx.Int("axis", 1))
	if uint32(n.number("pooling_type")) == gguf.PoolingCLS {
		return first, width
	}
	return n.dense(g.Apply("Tanh", n.dense(first, "cls")), "cls.output"), 1
}

// dense multiplies in 8 bits, with one scale for the whole text.
func (n *network) dense(x onnx.Value, name string) onnx.Value {
	return n.product(x, name, n.floats(name+".bias"))
}

// denseByToken gives each token a scale of its own, at a fifth more time. In the feed-forward layers a few tokens have
// values so large that one scale would leave the others only a few levels.
func (n *network) denseByToken(x onnx.Value, name string) onnx.Value {
	g := &n.graph
	sizes := g.Apply("ReduceMax", g.Apply("Abs", x), g.Axis(2))
	return g.Apply("Add", g.Apply("Mul", n.product(g.Apply("Div", x, sizes), name, ""), sizes), n.floats(name+".bias"))
}

// product stores a matrix with a column and a scale for each output.
func (n *network) product(x onnx.Value, name string, bias onnx.Value) onnx.Value {
	tensor := n.Tensors[name+".weight"]
	inputs := int(tensor.Shape[0])
	outputs := int(tensor.Values()) / inputs
	// So many are read at once, and then fill one line of the processor's cache in each row.
	const together = 64
	levels, scales, read := make([]byte, inputs*outputs), make([]float32, outputs), make([]float32, together*inputs)
	for first := 0; first < outputs; first += together {
		count := min(together, outputs-first)
		n.err = cmp.Or(n.err, tensor.Rows(n.file, first, read[:count*inputs]))
		for i := range count {
			scales[first+i] = quantise(read[i*inputs:][:inputs], levels[first+i:], outputs)
		}
	}
	// The zero point could be left out, but ONNX Runtime then does not adapt the weights to a processor without VNNI.
	g := &n.graph
	return g.Apply(onnx.Fused+"DynamicQuantizeMatMul", x, g.Levels(levels, inputs, outputs), g.Floats(scales), g.Levels([]byte{0}), bias)
}

// quantise writes the level of each weight, stride apart, and returns their scale.
func quantise(weights []float32, levels []byte, stride int) float32 {
	// Floats without their signs are in the order of their bits.
	largest := uint32(1)
	for _, weight := range weights {
		largest = max(largest, math.Float32bits(weight)&^(1<<31))
	}
	scale := math.Float32frombits(largest) / math.MaxInt8
	inverse := 1 / scale
	for i, weight := range weights {
		levels[i*stride] = byte(int32(weight*inverse+128.5) - 128)
	}
	return scale
}
