package llm

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"cairn/backend/llm/convert"
	"cairn/backend/llm/gguf"
	"cairn/backend/memory"
	"cairn/models"
)

// Limits on a model from outside the catalogue. Memory grows with the first; llama.cpp aborts past the second.
const (
	tokenLimit = 512
	layerLimit = 512
)

// An embedderFile is what is known of a model before llama.cpp sees it.
type embedderFile struct {
	id        string
	maxTokens int
	// wordPiece marks the tokeniser of an uncased BERT.
	wordPiece bool
}

// inspectEmbedder refuses what llama.cpp would abort on, or load without noticing the damage.
func inspectEmbedder(path string) (embedderFile, error) {
	metadata, err := readMetadata(path)
	if err != nil {
		return embedderFile{}, err
	}
	id, err := identify(path, metadata)
	if err != nil {
		return embedderFile{}, err
	}
	architecture := gguf.Get[string](metadata, "general.architecture")
	number := func(key string) uint32 { return gguf.Get[uint32](metadata, architecture+"."+key) }
	pooling := number("pooling_type")
	if metadata[architecture+".attention.causal"] != false || (pooling != gguf.PoolingMean && pooling != gguf.PoolingCLS) {
		return embedderFile{}, memory.Errorf(memory.Invalid, "%s is not an embedding model of a kind that Cairn runs.", path).
			WithHint("Use a BERT-style encoder with mean or CLS pooling, or run `cairn model pull` for the default.")
	}
	heads, width, layers := number("attention.head_count"), number("embedding_length"), number("block_count")
	if heads == 0 || width == 0 || width%heads != 0 || layers == 0 || layers > layerLimit || number("context_length") < 2 {
		return embedderFile{}, damagedModel(path, errors.New("its dimensions are impossible"))
	}
	return embedderFile{
		id:        id,
		maxTokens: int(min(number("context_length"), tokenLimit)),
		wordPiece: metadata["tokenizer.ggml.model"] == "bert" &&
			metadata[stripAccentsKey] != false && metadata["tokenizer.ggml.normalizer.lowercase"] != false,
	}, nil
}

// identify names a model by its content, and checks that against the catalogue if the file is one of ours.
func identify(path string, metadata gguf.Metadata) (string, error) {
	digest, err := digestOf(path)
	if err != nil {
		return "", unreadableModel(path, err)
	}
	for _, m := range models.All() {
		ours := filepath.Base(path) == m.GGUF.Name || metadata[convert.CatalogueKey] == m.Name
		if ours && digest != m.GGUF.SHA256 {
			return "", damagedModel(path, errors.New("its digest is wrong"))
		}
	}
	return nameOf(metadata) + "@" + digest[:16], nil
}

func nameOf(metadata gguf.Metadata) string {
	return cmp.Or(gguf.Get[string](metadata, "general.name"), gguf.Get[string](metadata, "general.architecture"))
}

func readMetadata(path string) (gguf.Metadata, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadableModel(path, err)
	}
	defer file.Close()
	metadata, err := gguf.ReadMetadata(file)
	if err != nil {
		return nil, damagedModel(path, err)
	}
	return metadata, nil
}

func unreadableModel(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return memory.Errorf(memory.NotFound, "There is no model at %s.", path).WithHint("Run `cairn model pull`.")
	}
	return memory.Errorf(memory.Unavailable, "Cairn cannot read its model: %w.", err).
		WithHint("Check the file's permissions, or set CAIRN_MODELS to another folder.")
}

func damagedModel(path string, cause error) error {
	return memory.Errorf(memory.Damaged, "The model %s is damaged: %w.", path, cause).
		WithHint("Run `cairn model pull` to replace it.")
}
