// Package onnx writes a computation as an ONNX graph, and runs it with ONNX Runtime.
package onnx

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// A Value names a tensor of a graph. The empty one stands for an optional input that is left out.
type Value string

// Input is the one input of every graph: a batch of one text, with a row of float32 for each token.
const Input Value = "input"

// Fused is the prefix of the operators that ONNX Runtime adds to the standard ones.
const Fused = fusedDomain + ":"

const fusedDomain = "com.microsoft"

// A Graph is built one operation after another.
type Graph struct {
	encoded message
	values  int
}

// An Attribute is a setting of an operation.
type Attribute message

// The numbers in this file are those of the fields and enumerations in onnx.proto.
const (
	float32Type = 1
	int8Type    = 3
	int64Type   = 7
)

// Int returns an attribute.
func Int(name string, value int) Attribute {
	return Attribute(message{}.text(1, name).number(3, value).number(20, 2))
}

// Float returns an attribute.
func Float(name string, value float32) Attribute {
	m := protowire.AppendTag(message{}.text(1, name), 2, protowire.Fixed32Type)
	return Attribute(message(protowire.AppendFixed32(m, math.Float32bits(value))).number(20, 1))
}

// Floats adds a constant list.
func (g *Graph) Floats(values []float32) Value {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // of a fixed size
	return g.constant(float32Type, data, len(values))
}

// Levels adds a constant of int8. Without a shape it is one number.
func (g *Graph) Levels(levels []byte, shape ...int) Value {
	return g.constant(int8Type, levels, shape...)
}

// Axis adds a list of one axis.
func (g *Graph) Axis(axis int) Value {
	return g.constant(int64Type, binary.LittleEndian.AppendUint64(nil, uint64(axis)), 1)
}

func (g *Graph) constant(kind int, data []byte, shape ...int) Value {
	name, tensor := g.newValue(), message{}
	for _, extent := range shape {
		tensor = tensor.number(1, extent)
	}
	g.encoded = g.encoded.nested(5, tensor.number(2, kind).text(8, string(name)).nested(9, data))
	return name
}

// Apply adds an operation, and returns its result.
func (g *Graph) Apply(operator string, inputs ...Value) Value {
	return g.ApplyWith(operator, inputs)
}

// ApplyWith is Apply for an operation that has attributes.
func (g *Graph) ApplyWith(operator string, inputs []Value, attributes ...Attribute) Value {
	result, node := g.newValue(), message{}
	for _, input := range inputs {
		node = node.text(1, string(input))
	}
	for _, attribute := range attributes {
		node = node.nested(5, attribute)
	}
	if name, fused := strings.CutPrefix(operator, Fused); fused {
		operator, node = name, node.text(7, fusedDomain)
	}
	g.encoded = g.encoded.nested(1, node.text(2, string(result)).text(4, operator))
	return result
}

// Quantise adds the operation that turns a tensor into 8 bits, with one scale and one zero point.
func (g *Graph) Quantise(x Value) (levels, scale, zero Value) {
	levels, scale, zero = g.newValue(), g.newValue(), g.newValue()
	node := message{}.text(1, string(x)).text(2, string(levels)).text(2, string(scale)).text(2, string(zero))
	g.encoded = g.encoded.nested(1, node.text(4, "DynamicQuantizeLinear"))
	return levels, scale, zero
}

func (g *Graph) newValue() Value {
	g.values++
	return Value(strconv.Itoa(g.values))
}

// model returns the content of an ONNX file.
func (g *Graph) model(output Value) []byte {
	const format, standardOperators = 9, 18
	floats := message{}.nested(1, message{}.number(1, float32Type))
	graph := g.encoded.text(2, "cairn").
		nested(11, message{}.text(1, string(Input)).nested(2, floats)).
		nested(12, message{}.text(1, string(output)).nested(2, floats))
	return message{}.number(1, format).
		nested(8, message{}.number(2, standardOperators)).
		nested(8, message{}.text(1, fusedDomain).number(2, 1)).
		nested(7, graph)
}

// A message is the encoded fields of a protocol buffer.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) text(field protowire.Number, value string) message {
	return m.nested(field, []byte(value))
}

func (m message) nested(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}
