package convert

import (
	"encoding/json"
	"fmt"
	"slices"

	"cairn/backend/llm/gguf"
)

// unigramTokeniser is the part of a tokenizer.json that describes SentencePiece's unigram model.
type unigramTokeniser struct {
	Normaliser struct {
		Rules []byte `json:"precompiled_charsmap"`
	} `json:"normalizer"`
	Model struct {
		Type   string         `json:"type"`
		Pieces []unigramPiece `json:"vocab"`
	} `json:"model"`
}

type unigramPiece struct {
	text  string
	score float32
}

func (p *unigramPiece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.text, &p.score})
}

var unigramSpecials = []struct {
	text, key string
	kind      int32
}{
	{"<s>", "bos", controlToken},
	{"<pad>", "padding", controlToken},
	{"</s>", "eos", controlToken},
	{"<unk>", "unknown", unknownToken},
	{"<mask>", "mask", controlToken},
}

// unigramFields returns the metadata for an XLM-R vocabulary, and its size.
func unigramFields(dir string) ([]gguf.Field, int, error) {
	var file unigramTokeniser
	if err := readJSON(dir, "tokenizer.json", &file); err != nil {
		return nil, 0, err
	}
	if file.Model.Type != "Unigram" {
		return nil, 0, fmt.Errorf("cannot convert a tokeniser of type %q", file.Model.Type)
	}
	size := len(file.Model.Pieces)
	tokens, scores, kinds := make([]string, size), make([]float32, size), slices.Repeat([]int32{normalToken}, size)
	for id, piece := range file.Model.Pieces {
		tokens[id], scores[id] = piece.text, piece.score
	}
	fields := []gguf.Field{
		{Key: "tokenizer.ggml.model", Value: "t5"},
		{Key: "tokenizer.ggml.token_type_count", Value: uint32(2)},
		{Key: "tokenizer.ggml.add_bos_token", Value: true},
		{Key: "tokenizer.ggml.add_eos_token", Value: true},
		{Key: "tokenizer.ggml.add_space_prefix", Value: true},
		{Key: "tokenizer.ggml.remove_extra_whitespaces", Value: true},
		{Key: "tokenizer.ggml.precompiled_charsmap", Value: file.Normaliser.Rules},
	}
	for _, special := range unigramSpecials {
		id := slices.Index(tokens, special.text)
		if id < 0 {
			return nil, 0, fmt.Errorf("the vocabulary lacks %s", special.text)
		}
		kinds[id] = special.kind
		fields = append(fields, gguf.Field{Key: "tokenizer.ggml." + special.key + "_token_id", Value: uint32(id)})
	}
	return append(fields,
		gguf.Field{Key: gguf.VocabularyKey, Value: tokens},
		gguf.Field{Key: "tokenizer.ggml.scores", Value: scores},
		gguf.Field{Key: "tokenizer.ggml.token_type", Value: kinds}), size, nil
}
