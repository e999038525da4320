package convert

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/llm/gguf"
)

// llama.cpp's kinds of token.
const (
	normalToken      = 1
	controlToken     = 3
	userDefinedToken = 4
	unusedToken      = 5
)

var specialTokens = []struct{ text, key string }{
	{"[PAD]", "padding"},
	{"[UNK]", "unknown"},
	{"[CLS]", "bos"},
	{"[SEP]", "seperator"}, //nolint:misspell // llama.cpp spells the key so
	{"[MASK]", "mask"},
}

// wordPieceFields returns the metadata for the vocabulary in a vocab.txt, followed by each token's twin if asked.
func wordPieceFields(path string, twins bool) ([]gguf.Field, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tokens := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	kinds := slices.Repeat([]int32{normalToken}, len(tokens))
	fields := []gguf.Field{
		{Key: "tokenizer.ggml.model", Value: "bert"},
		{Key: "tokenizer.ggml.token_type_count", Value: uint32(2)},
	}
	for _, special := range specialTokens {
		id := slices.Index(tokens, special.text)
		if id < 0 {
			return nil, fmt.Errorf("the vocabulary lacks %s", special.text)
		}
		kinds[id] = controlToken
		fields = append(fields, gguf.Field{Key: "tokenizer.ggml." + special.key + "_token_id", Value: uint32(id)})
	}
	// BERT marks the pieces that continue a word; llama.cpp marks those that start one.
	for id, token := range tokens {
		if rest, continues := strings.CutPrefix(token, "##"); continues {
			tokens[id] = rest
		} else if kinds[id] == normalToken {
			tokens[id] = "▁" + token
		}
	}
	if twins {
		for id := range tokens {
			// No text gives a token that has a space in it.
			tokens, kinds = append(tokens, " "+strconv.Itoa(id)), append(kinds, unusedToken)
		}
	}
	return append(fields,
		gguf.Field{Key: "tokenizer.ggml.tokens", Value: tokens},
		gguf.Field{Key: "tokenizer.ggml.token_type", Value: kinds}), nil
}
