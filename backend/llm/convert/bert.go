package convert

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"cairn/backend/llm/gguf"
	"cairn/models"
)

type bertConfig struct {
	ModelType   string  `json:"model_type"`
	Width       uint32  `json:"hidden_size"`
	FeedForward uint32  `json:"intermediate_size"`
	Layers      uint32  `json:"num_hidden_layers"`
	Heads       uint32  `json:"num_attention_heads"`
	NormEpsilon float32 `json:"layer_norm_eps"`
}

// BERT writes m as Q8_0, from the config.json, vocab.txt or tokenizer.json, and model.safetensors in dir.
// It holds no more than the vocabulary and one small buffer in memory.
func BERT(w io.Writer, dir string, m models.Model) error {
	var config bertConfig
	if err := readJSON(dir, "config.json", &config); err != nil {
		return err
	}
	if config.ModelType != "bert" {
		return fmt.Errorf("cannot convert a model of type %q", config.ModelType)
	}
	fields, err := bertFields(m, config)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(m.Files, func(f models.File) bool { return f.Name == "vocab.txt" }) {
		words, err := readLexicon(dir)
		if err == nil {
			// llama.cpp wants a tensor of word embeddings, even if it never reads it.
			err = writeModel(w, dir, append(fields, words.fields()...), bertTensors(config.Layers, m.MaxTokens, 1))
		}
		if err != nil {
			return err
		}
		return words.write(w, dir)
	}
	vocabulary, err := wordPieceFields(filepath.Join(dir, "vocab.txt"), m.Kind == models.Reranker)
	if err != nil {
		return err
	}
	rules := bertTensors(config.Layers, m.MaxTokens, 0)
	if m.Kind == models.Reranker {
		rules = crossEncoderTensors(rules)
	}
	return writeModel(w, dir, append(fields, vocabulary...), rules)
}

func bertFields(m models.Model, config bertConfig) ([]gguf.Field, error) {
	pooling, ok := map[string]uint32{"mean": gguf.PoolingMean, "cls": gguf.PoolingCLS, "rank": gguf.PoolingRank}[m.Pooling]
	if !ok {
		return nil, fmt.Errorf("unknown pooling %q", m.Pooling)
	}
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

var bertLayerRules = []tensorRule{
	{from: "attention.self.query", to: "attn_q", store: gguf.Q8},
	{from: "attention.self.key", to: "attn_k", store: gguf.Q8},
	{from: "attention.self.value", to: "attn_v", store: gguf.Q8},
	{from: "attention.output.dense", to: "attn_output", store: gguf.Q8},
	{from: "attention.output.LayerNorm", to: "attn_output_norm", store: gguf.F32},
	{from: "intermediate.dense", to: "ffn_up", store: gguf.Q8},
	{from: "output.dense", to: "ffn_down", store: gguf.Q8},
	{from: "output.LayerNorm", to: "layer_output_norm", store: gguf.F32},
}

const (
	wordEmbeddings = "embeddings.word_embeddings.weight"
	typeEmbeddings = "embeddings.token_type_embeddings.weight"
)

// bertTensors keeps that many positions and words, or all for 0.
func bertTensors(layers uint32, positions, words int) []tensorRule {
	rules := []tensorRule{
		{from: wordEmbeddings, to: "token_embd.weight", store: gguf.Q8, rows: uint64(words)},
		{from: typeEmbeddings, to: "token_types.weight", store: gguf.F32},
		// llama.cpp wants as many positions as the context length, and later ones are never used.
		{from: "embeddings.position_embeddings.weight", to: "position_embd.weight", store: gguf.F32, rows: uint64(positions)},
		{from: "embeddings.LayerNorm.weight", to: "token_embd_norm.weight", store: gguf.F32},
		{from: "embeddings.LayerNorm.bias", to: "token_embd_norm.bias", store: gguf.F32},
	}
	for layer := range layers {
		for _, rule := range bertLayerRules {
			from := fmt.Sprintf("encoder.layer.%d.%s", layer, rule.from)
			to := fmt.Sprintf("blk.%d.%s", layer, rule.to)
			rules = append(rules,
				tensorRule{from: from + ".weight", to: to + ".weight", store: rule.store},
				tensorRule{from: from + ".bias", to: to + ".bias", store: gguf.F32})
		}
	}
	return rules
}
