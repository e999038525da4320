package convert

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/llm/gguf"
)

type bytePairFile struct {
	Added []struct {
		ID      int    `json:"id"`
		Text    string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Model struct {
		Vocabulary map[string]int `json:"vocab"`
		Merges     []merge        `json:"merges"`
	} `json:"model"`
}

// A merge is two tokens with a space between them. Newer files give them as a list.
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	var pair []string
	if json.Unmarshal(data, &pair) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = merge(strings.Join(pair, " "))
	return nil
}

var errVocabularyGaps = errors.New("the vocabulary's ids are not consecutive")

// bytePairFields returns the metadata for a byte-pair tokeniser and its chat template.
func bytePairFields(dir, splitter string) ([]gguf.Field, error) {
	var file bytePairFile
	var settings struct {
		Template string `json:"chat_template"`
	}
	if err := errors.Join(readJSON(dir, "tokenizer.json", &file), readJSON(dir, "tokenizer_config.json", &settings)); err != nil {
		return nil, err
	}
	if settings.Template == "" {
		template, err := os.ReadFile(filepath.Join(dir, "chat_template.jinja"))
		if err != nil {
			return nil, err
		}
		settings.Template = string(template)
	}
	merges := make([]string, len(file.Model.Merges))
	for i, pair := range file.Model.Merges {
		merges[i] = string(pair)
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
		if added.ID == len(tokens) {
			tokens, kinds = append(tokens, added.Text), append(kinds, userDefinedToken)
		}
		if added.ID < 0 || added.ID >= len(tokens) {
			return nil, errVocabularyGaps
		}
		if added.Special {
			kinds[added.ID] = controlToken
		}
	}
	return []gguf.Field{
		{Key: "tokenizer.ggml.model", Value: "gpt2"},
		{Key: "tokenizer.ggml.pre", Value: splitter},
		{Key: "tokenizer.ggml.add_bos_token", Value: false},
		{Key: "tokenizer.ggml.tokens", Value: tokens},
		{Key: "tokenizer.ggml.token_type", Value: kinds},
		{Key: "tokenizer.ggml.merges", Value: merges},
		{Key: "tokenizer.chat_template", Value: settings.Template},
	}, nil
}
