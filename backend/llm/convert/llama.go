package convert

import (
	"fmt"
	"io"

	"cairn/backend/llm/gguf"
	"cairn/models"
)

type llamaConfig struct {
	ModelType   string  `json:"model_type"`
	Width       uint32  `json:"hidden_size"`
	FeedForward uint32  `json:"intermediate_size"`
	Layers      uint32  `json:"num_hidden_layers"`
	Heads       uint32  `json:"num_attention_heads"`
	KeyHeads    uint32  `json:"num_key_value_heads"`
	Positions   uint32  `json:"max_position_embeddings"`
	NormEpsilon float32 `json:"rms_norm_eps"`
	RopeBase    float32 `json:"rope_theta"`
	TiedOutput  bool    `json:"tie_word_embeddings"`
	FirstToken  uint32  `json:"bos_token_id"`
	LastToken   uint32  `json:"eos_token_id"`
}

// Llama writes m as Q8_0, from the config.json, tokenizer.json, tokenizer_config.json and model.safetensors in dir.
// It covers the Llama architecture as SmolLM2 uses it: no biases, plain rotary positions and a tied output.
func Llama(w io.Writer, dir string, m models.Model) error {
	var config llamaConfig
	if err := readJSON(dir, "config.json", &config); err != nil {
		return err
	}
	if config.ModelType != "llama" || !config.TiedOutput || config.Heads == 0 {
		return fmt.Errorf("cannot convert this model of type %q", config.ModelType)
	}
	vocabulary, err := bytePairFields(dir)
	if err != nil {
		return err
	}
	return writeModel(w, dir, append(llamaFields(m, config), vocabulary...), llamaTensors(config))
}

func llamaFields(m models.Model, config llamaConfig) []gguf.Field {
	return []gguf.Field{
		{Key: "general.architecture", Value: "llama"},
		{Key: "general.name", Value: m.Name},
		{Key: "general.license", Value: m.Licence},
		{Key: "general.file_type", Value: uint32(mostlyQ8)},
		{Key: CatalogueKey, Value: m.Name},
		{Key: "llama.context_length", Value: config.Positions},
		{Key: "llama.embedding_length", Value: config.Width},
		{Key: "llama.feed_forward_length", Value: config.FeedForward},
		{Key: "llama.block_count", Value: config.Layers},
		{Key: "llama.attention.head_count", Value: config.Heads},
		{Key: "llama.attention.head_count_kv", Value: config.KeyHeads},
		{Key: "llama.attention.layer_norm_rms_epsilon", Value: config.NormEpsilon},
		{Key: "llama.rope.freq_base", Value: config.RopeBase},
		{Key: "llama.rope.dimension_count", Value: config.Width / config.Heads},
		{Key: "tokenizer.ggml.bos_token_id", Value: config.FirstToken},
		{Key: "tokenizer.ggml.eos_token_id", Value: config.LastToken},
	}
}

func llamaTensors(config llamaConfig) []tensorRule {
	rules := []tensorRule{
		{from: "model.embed_tokens.weight", to: "token_embd.weight", store: gguf.Q8},
		{from: "model.norm.weight", to: "output_norm.weight", store: gguf.F32},
	}
	for layer := range config.Layers {
		for _, rule := range []tensorRule{
			{from: "input_layernorm", to: "attn_norm", store: gguf.F32},
			{from: "self_attn.q_proj", to: "attn_q", store: gguf.Q8, rotaryHeads: config.Heads},
			{from: "self_attn.k_proj", to: "attn_k", store: gguf.Q8, rotaryHeads: config.KeyHeads},
			{from: "self_attn.v_proj", to: "attn_v", store: gguf.Q8},
			{from: "self_attn.o_proj", to: "attn_output", store: gguf.Q8},
			{from: "post_attention_layernorm", to: "ffn_norm", store: gguf.F32},
			{from: "mlp.gate_proj", to: "ffn_gate", store: gguf.Q8},
			{from: "mlp.up_proj", to: "ffn_up", store: gguf.Q8},
			{from: "mlp.down_proj", to: "ffn_down", store: gguf.Q8},
		} {
			rule.from = fmt.Sprintf("model.layers.%d.%s.weight", layer, rule.from)
			rule.to = fmt.Sprintf("blk.%d.%s.weight", layer, rule.to)
			rules = append(rules, rule)
		}
	}
	return rules
}

// interleaved reorders each head's rows. Transformers rotates a row with its counterpart in the head's second
// half, and llama.cpp with its neighbour.
func interleaved(matrix io.ReaderAt, tensor gguf.Tensor, heads int64) io.Reader {
	rowBytes := int64(tensor.Shape[0]) * 4
	half := tensor.Values() * 4 / rowBytes / heads / 2
	var rows []io.Reader
	for head := range heads {
		for i := range half {
			first := (head*half*2 + i) * rowBytes
			rows = append(rows, io.NewSectionReader(matrix, first, rowBytes), io.NewSectionReader(matrix, first+half*rowBytes, rowBytes))
		}
	}
	return io.MultiReader(rows...)
}
