// Package convert turns a publisher's safetensors into a GGUF file that llama.cpp loads.
// The same input gives the same bytes on every machine.
package convert

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"cairn/backend/llm/gguf"
	"cairn/models"
)

// CatalogueKey is the metadata key under which a converted file names its entry in the catalogue.
const CatalogueKey = "cairn.model"

type bertConfig struct {
	ModelType   string  `json:"model_type"`
	Width       uint32  `json:"hidden_size"`
	FeedForward uint32  `json:"intermediate_size"`
	Layers      uint32  `json:"num_hidden_layers"`
	Heads       uint32  `json:"num_attention_heads"`
	NormEpsilon float32 `json:"layer_norm_eps"`
}

// BERT writes m as Q8_0, from the config.json, vocab.txt and model.safetensors in dir.
// It holds no more than the vocabulary and one small buffer in memory.
func BERT(w io.Writer, dir string, m models.Model) error {
	config, err := readConfig(filepath.Join(dir, "config.json"))
	if err != nil {
		return err
	}
	fields, err := bertFields(m, config)
	if err != nil {
		return err
	}
	vocabulary, err := wordPieceFields(filepath.Join(dir, "vocab.txt"))
	if err != nil {
		return err
	}
	file, err := os.Open(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return err
	}
	defer file.Close()
	weights, err := readSafetensors(file)
	if err != nil {
		return err
	}

	var tensors []gguf.Tensor
	var sources []io.Reader
	for _, rule := range bertTensors(config.Layers) {
		shape, source, err := weights.float32s(rule.from)
		if err != nil {
			return err
		}
		if rule.store == gguf.Q8 && shape[0]%gguf.Q8BlockValues != 0 {
			return fmt.Errorf("the rows of tensor %s do not divide into Q8_0 blocks", rule.from)
		}
		if rule.to == positionTensor {
			// llama.cpp wants as many positions as the context length, and later ones are never used.
			shape[len(shape)-1] = uint64(m.MaxTokens)
		}
		tensors = append(tensors, gguf.Tensor{Name: rule.to, Shape: shape, Type: rule.store})
		sources = append(sources, source)
	}
	buffer := make([]byte, 256<<10)
	return gguf.Write(w, append(fields, vocabulary...), tensors, func(i int) error {
		return copyTensor(w, sources[i], tensors[i], buffer)
	})
}

func readConfig(path string) (bertConfig, error) {
	var config bertConfig
	data, err := os.ReadFile(path)
	if err != nil {
		return config, err
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return config, fmt.Errorf("read config.json: %w", err)
	}
	if config.ModelType != "bert" {
		return config, fmt.Errorf("cannot convert a model of type %q", config.ModelType)
	}
	return config, nil
}

func bertFields(m models.Model, config bertConfig) ([]gguf.Field, error) {
	pooling, ok := map[string]uint32{"mean": gguf.PoolingMean, "cls": gguf.PoolingCLS}[m.Pooling]
	if !ok {
		return nil, fmt.Errorf("unknown pooling %q", m.Pooling)
	}
	const mostlyQ8 = 7
	return []gguf.Field{
		{Key: "general.architecture", Value: "bert"},
		{Key: "general.name", Value: m.Name},
		{Key: "general.license", Value: m.Licence},
		{Key: "general.file_type", Value: uint32(mostlyQ8)},
		{Key: CatalogueKey, Value: m.Name},
		{Key: "bert.context_length", Value: uint32(m.MaxTokens)},
		{Key: "bert.embedding_length", Value: config.Width},
		{Key: "bert.feed_forward_length", Value: config.FeedForward},
		{Key: "bert.block_count", Value: config.Layers},
		{Key: "bert.attention.head_count", Value: config.Heads},
		{Key: "bert.attention.layer_norm_epsilon", Value: config.NormEpsilon},
		{Key: "bert.attention.causal", Value: false},
		{Key: "bert.pooling_type", Value: pooling},
	}, nil
}

const positionTensor = "position_embd.weight"

// A tensorRule gives a tensor's name in Transformers and in llama.cpp, and how to store it.
type tensorRule struct {
	from, to string
	store    gguf.TensorType
}

var layerRules = []tensorRule{
	{"attention.self.query", "attn_q", gguf.Q8},
	{"attention.self.key", "attn_k", gguf.Q8},
	{"attention.self.value", "attn_v", gguf.Q8},
	{"attention.output.dense", "attn_output", gguf.Q8},
	{"attention.output.LayerNorm", "attn_output_norm", gguf.F32},
	{"intermediate.dense", "ffn_up", gguf.Q8},
	{"output.dense", "ffn_down", gguf.Q8},
	{"output.LayerNorm", "layer_output_norm", gguf.F32},
}

func bertTensors(layers uint32) []tensorRule {
	rules := []tensorRule{
		{"embeddings.word_embeddings.weight", "token_embd.weight", gguf.Q8},
		{"embeddings.token_type_embeddings.weight", "token_types.weight", gguf.F32},
		{"embeddings.position_embeddings.weight", positionTensor, gguf.F32},
		{"embeddings.LayerNorm.weight", "token_embd_norm.weight", gguf.F32},
		{"embeddings.LayerNorm.bias", "token_embd_norm.bias", gguf.F32},
	}
	for layer := range layers {
		for _, rule := range layerRules {
			from := fmt.Sprintf("encoder.layer.%d.%s", layer, rule.from)
			to := fmt.Sprintf("blk.%d.%s", layer, rule.to)
			rules = append(rules,
				tensorRule{from + ".weight", to + ".weight", rule.store},
				tensorRule{from + ".bias", to + ".bias", gguf.F32})
		}
	}
	return rules
}
