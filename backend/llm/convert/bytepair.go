package convert

import (
	"errors"
	"slices"

	"cairn/backend/llm/gguf"
)

type bytePairFile struct {
	Added []struct {
		ID      int  `json:"id"`
		Special bool `json:"special"`
	} `json:"added_tokens"`
	Model struct {
		Vocabulary map[string]int `json:"vocab"`
		Merges     []string       `json:"merges"`
	} `json:"model"`
}

var errVocabularyGaps = errors.New("the vocabulary's ids are not consecutive")

// bytePairFields returns the metadata for SmolLM2's tokeniser and chat template.
func bytePairFields(dir string) ([]gguf.Field, error) {
	var file bytePairFile
	var settings struct {
		Template string `json:"chat_template"`
	}
	if err := errors.Join(readJSON(dir, "tokenizer.json", &file), readJSON(dir, "tokenizer_config.json", &settings)); err != nil {
		return nil, err
	}
	tokens := make([]string, len(file.Model.Vocabulary))
	for text, id := range file.Model.Vocabulary {
		if id < 0 || id >= len(tokens) || tokens[id] != "" {
			return nil, errVocabularyGaps
		}
		tokens[id] = text
	}
	kinds := slices.Repeat([]int32{normalToken}, len(tokens))
	for _, added := range file.Added {
		if added.ID < 0 || added.ID >= len(tokens) {
			return nil, errVocabularyGaps
		}
		if added.Special {
			kinds[added.ID] = controlToken
		}
	}
	return []gguf.Field{
		{Key: "tokenizer.ggml.model", Value: "gpt2"},
		{Key: "tokenizer.ggml.pre", Value: "smollm"},
		{Key: "tokenizer.ggml.add_bos_token", Value: false},
		{Key: "tokenizer.ggml.tokens", Value: tokens},
		{Key: "tokenizer.ggml.token_type", Value: kinds},
		{Key: "tokenizer.ggml.merges", Value: file.Model.Merges},
		{Key: "tokenizer.chat_template", Value: settings.Template},
	}, nil
}
