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
	// These are Granite's.
	AttentionScale float32 `json:"attention_multiplier"`
	EmbeddingScale float32 `json:"embedding_multiplier"`
	ResidualScale  float32 `json:"residual_multiplier"`
	LogitScale     float32 `json:"logits_scaling"`
}

// splitters names, for each architecture that can be converted, llama.cpp's rule for cutting text before it is tokenised.
var splitters = map[string]string{"llama": "smollm", "smollm3": "smaug-bpe", "granite": "refact"}

// Llama writes m from its publisher's configuration, tokeniser and safetensors in dir. It covers the Llama architecture
// as SmolLM and Granite use it: no biases, plain rotary positions and a tied output.
func Llama(w io.Writer, dir string, m models.Model) error {
	var config llamaConfig
	if err := readJSON(dir, "config.json", &config); err != nil {
		return err
	}
	if splitters[config.ModelType] == "" || !config.TiedOutput || config.Heads == 0 {
		return fmt.Errorf("cannot convert this model of type %q", config.ModelType)
	}
	vocabulary, err := bytePairFields(dir, splitters[config.ModelType])
	if err != nil {
		return err
	}
	matrices, fileType := gguf.Q8, uint32(mostlyQ8)
	if m.Bits == 4 {
		matrices, fileType = gguf.Q4, mostlyQ4
	}
	return writeModel(w, dir, append(llamaFields(m, config, fileType), vocabulary...), llamaTensors(config, matrices))
}

func llamaFields(m models.Model, config llamaConfig, fileType uint32) []gguf.Field {
	own := config.ModelType + "."
	fields := []gguf.Field{
		{Key: "general.architecture", Value: config.ModelType},
		{Key: "general.name", Value: m.Name},
		{Key: "general.license", Value: m.Licence},
		{Key: "general.file_type", Value: fileType},
		{Key: CatalogueKey, Value: m.Name},
		{Key: own + "context_length", Value: config.Positions},
		{Key: own + "embedding_length", Value: config.Width},
		{Key: own + "feed_forward_length", Value: config.FeedForward},
		{Key: own + "block_count", Value: config.Layers},
		{Key: own + "attention.head_count", Value: config.Heads},
		{Key: own + "attention.head_count_kv", Value: config.KeyHeads},
		{Key: own + "attention.layer_norm_rms_epsilon", Value: config.NormEpsilon},
		{Key: own + "rope.freq_base", Value: config.RopeBase},
		{Key: own + "rope.dimension_count", Value: config.Width / config.Heads},
		{Key: "tokenizer.ggml.bos_token_id", Value: config.FirstToken},
		{Key: "tokenizer.ggml.eos_token_id", Value: config.LastToken},
	}
	if config.ModelType == "granite" {
		fields = append(fields,
			gguf.Field{Key: own + "attention.scale", Value: config.AttentionScale},
			gguf.Field{Key: own + "embedding_scale", Value: config.EmbeddingScale},
			gguf.Field{Key: own + "residual_scale", Value: config.ResidualScale}, gguf.Field{Key: own + "logit_scale", Value: config.LogitScale})
	}
	return fields
}

func llamaTensors(config llamaConfig, matrices gguf.TensorType) []tensorRule {
	rules := []tensorRule{
		{from: "model.embed_tokens.weight", to: "token_embd.weight", store: gguf.Q8},
		{from: "model.norm.weight", to: "output_norm.weight", store: gguf.F32},
	}
	for layer := range config.Layers {
		for _, rule := range []tensorRule{
			{from: "input_layernorm", to: "attn_norm", store: gguf.F32},
			{from: "self_attn.q_proj", to: "attn_q", store: matrices, rotaryHeads: config.Heads},
			{from: "self_attn.k_proj", to: "attn_k", store: matrices, rotaryHeads: config.KeyHeads},
			{from: "self_attn.v_proj", to: "attn_v", store: matrices},
			{from: "self_attn.o_proj", to: "attn_output", store: matrices},
			{from: "post_attention_layernorm", to: "ffn_norm", store: gguf.F32},
			{from: "mlp.gate_proj", to: "ffn_gate", store: matrices},
			{from: "mlp.up_proj", to: "ffn_up", store: matrices},
			{from: "mlp.down_proj", to: "ffn_down", store: matrices},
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
