package convert

import (
	"encoding/binary"
	"io"
	"math"

	"cairn/backend/llm/gguf"
)

// crossEncoderTensors adds the scoring head to the tensors of a BERT.
//
// A cross-encoder tells the passage from the query by token type, and llama.cpp gives every token type 0. So each
// token gets a twin, one vocabulary further on, whose embedding has the difference between the types added.
func crossEncoderTensors(bert []tensorRule) []tensorRule {
	const prefix = "bert."
	var rules []tensorRule
	for _, rule := range bert {
		if rule.from == wordEmbeddings {
			rule.twinBy = prefix + typeEmbeddings
		}
		rule.from = prefix + rule.from
		rules = append(rules, rule)
	}
	return append(rules,
		tensorRule{from: prefix + "pooler.dense.weight", to: "cls.weight", store: gguf.F32},
		tensorRule{from: prefix + "pooler.dense.bias", to: "cls.bias", store: gguf.F32},
		tensorRule{from: "classifier.weight", to: "cls.output.weight", store: gguf.F32},
		tensorRule{from: "classifier.bias", to: "cls.output.bias", store: gguf.F32})
}

// twinned reads the word embeddings, and then their twins. The tensor's shape counts both.
func twinned(words io.ReaderAt, tensor gguf.Tensor, weights *safetensors, typesName string) (io.Reader, error) {
	_, source, err := weights.float32s(typesName)
	if err != nil {
		return nil, err
	}
	width := int(tensor.Shape[0])
	types := make([]float32, 2*width)
	if err := binary.Read(io.NewSectionReader(source, 0, int64(len(types))*4), binary.LittleEndian, types); err != nil {
		return nil, err
	}
	by := make([]float32, width)
	for i := range by {
		by[i] = types[width+i] - types[i]
	}
	half := tensor.Values() / 2 * 4
	return io.MultiReader(io.NewSectionReader(words, 0, half), io.NewSectionReader(shifted{words, by}, 0, half)), nil
}

// shifted reads rows of float32 with a vector added to each. Reads must be of whole values.
type shifted struct {
	rows io.ReaderAt
	by   []float32
}

func (s shifted) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.rows.ReadAt(p, offset)
	for i := range n / 4 {
		value := math.Float32frombits(binary.LittleEndian.Uint32(p[i*4:])) + s.by[(int(offset/4)+i)%len(s.by)]
		binary.LittleEndian.PutUint32(p[i*4:], math.Float32bits(value))
	}
	return n, err
}
