package bert

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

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
		x = normalise(layer+"attn_output_norm", g.Apply("Add", n.dense(n.attend(x, layer), layer+"attn_output"), x))
		wide := g.Apply(onnx.Fused+"FastGelu", n.denseByToken(x, layer+"ffn_up"))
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

// attend makes the queries, keys and values in one product.
func (n *network) attend(x onnx.Value, layer string) onnx.Value {
	g, parts := &n.graph, []string{layer + "attn_q", layer + "attn_k", layer + "attn_v"}
	var bias []float32
	for _, name := range parts {
		bias = append(bias, n.values(name+".bias")...)
	}
	levels, scale, zero := g.Quantise(x)
	weights, scales, weightsZero := n.matrix(parts...)
	inputs := []onnx.Value{levels, weights, g.Floats(bias), scale, scales, "", zero, weightsZero}
	return g.ApplyWith(onnx.Fused+"QAttention", inputs, onnx.Int("num_heads", n.number("attention.head_count")))
}

// dense multiplies in 8 bits, with one scale for the whole text.
func (n *network) dense(x onnx.Value, name string) onnx.Value {
	return n.product(x, name, n.floats(name+".bias"))
}

// denseByToken gives each token a scale of its own, at a tenth more time. In the feed-forward layers a few tokens have
// values so large that one scale would leave the others only a few levels.
func (n *network) denseByToken(x onnx.Value, name string) onnx.Value {
	g := &n.graph
	sizes := g.Apply("ReduceMax", g.Apply("Abs", x), g.Axis(2))
	scaled := g.Apply("Mul", x, g.Apply("Reciprocal", sizes))
	return g.Apply("Add", g.Apply("Mul", n.product(scaled, name, ""), sizes), n.floats(name+".bias"))
}

func (n *network) product(x onnx.Value, name string, bias onnx.Value) onnx.Value {
	weights, scales, zero := n.matrix(name)
	return n.graph.Apply(onnx.Fused+"DynamicQuantizeMatMul", x, weights, scales, zero, bias)
}

// matrix stores weights of one shape side by side, with a column and a scale for each output.
func (n *network) matrix(names ...string) (weights, scales, zero onnx.Value) {
	shape := n.Tensors[names[0]+".weight"]
	inputs := int(shape.Shape[0])
	each := int(shape.Values()) / inputs
	outputs := each * len(names)
	// So many are read at once, and then fill one line of the processor's cache in each row.
	const together = 64
	levels, sizes, read := make([]byte, inputs*outputs), make([]float32, 0, outputs), make([]float32, together*inputs)
	for _, name := range names {
		for first := 0; first < each; first += together {
			rows := read[:min(together, each-first)*inputs]
			n.err = cmp.Or(n.err, n.Tensors[name+".weight"].Rows(n.file, first, rows))
			for row := range slices.Chunk(rows, inputs) {
				sizes = append(sizes, quantise(row, levels[len(sizes):], outputs))
			}
		}
	}
	// The zero point could be left out, but ONNX Runtime then does not adapt the weights to a processor without VNNI.
	g := &n.graph
	return g.Levels(levels, inputs, outputs), g.Floats(sizes), g.Levels([]byte{0})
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
