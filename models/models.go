// Package models is the catalogue of the models that Cairn can fetch, and the prompts that it gives them.
// It holds no weights.
package models

import (
	_ "embed" // for the catalogue
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// A Kind says what a model is for.
type Kind string

// The kinds.
const (
	// Embedder turns a text into a vector.
	Embedder Kind = "embedder"
	// Reranker reads a query and a passage together, and says how well the one answers the other.
	Reranker Kind = "reranker"
	// Chat follows instructions. The curator uses one.
	Chat Kind = "chat"
)

// A Model is one entry of the catalogue.
type Model struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Kind    Kind   `json:"kind"`
	Licence string `json:"licence"`
	// Default marks the model that Cairn uses for its kind unless told otherwise.
	Default bool `json:"default"`

	// Repo and Revision name a commit on Hugging Face, and Files what is fetched from it.
	Repo     string `json:"repo"`
	Revision string `json:"revision"`
	Files    []File `json:"files"`
	// GGUF is the installed file. Conversion gives the same bytes everywhere, so it has a known digest too.
	GGUF File `json:"gguf"`

	// Dimensions is the length of an embedder's vectors.
	Dimensions int `json:"dimensions"`
	// MaxTokens is the longest input that an embedder or reranker reads, special tokens included.
	MaxTokens int `json:"max_tokens"`
	// Pooling is "mean" or "cls" for an embedder, and "rank" for a reranker.
	Pooling string `json:"pooling"`
	// QueryPrefix and PassagePrefix go before the text, for an embedder that was trained so.
	QueryPrefix   string `json:"query_prefix"`
	PassagePrefix string `json:"passage_prefix"`
	// UnrelatedCosine is what an embedder gives a query and an unrelated passage: one pair in a hundred is above it.
	UnrelatedCosine float32 `json:"unrelated_cosine"`
	// Multilingual marks an embedder that reads many languages, and not English alone.
	Multilingual bool `json:"multilingual"`
	// Bits is 4 for a chat model that is converted to that many a weight, and not to 8.
	Bits int `json:"bits"`
	// MemoryBytes is roughly the RAM that the loaded model needs.
	MemoryBytes int64 `json:"memory_bytes"`
}

// A File is a file whose content is pinned.
type File struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// DownloadBytes is how much a pull of m fetches.
func (m Model) DownloadBytes() int64 {
	var total int64
	for _, file := range m.Files {
		total += file.Size
	}
	return total
}

// NeedsConversion reports whether m's publisher ships something other than the GGUF file itself.
func (m Model) NeedsConversion() bool { return len(m.Files) != 1 || m.Files[0].SHA256 != m.GGUF.SHA256 }

// PullCommand is what a user types to fetch or repair m.
func (m Model) PullCommand() string {
	if m.Kind == Embedder && m.Default {
		return "cairn model pull"
	}
	return "cairn model pull " + m.Name
}

//go:embed catalogue.json
var catalogueJSON []byte

var catalogue = sync.OnceValue(func() []Model {
	var all []Model
	if err := json.Unmarshal(catalogueJSON, &all); err != nil {
		panic("models: catalogue.json: " + err.Error())
	}
	return all
})

// All returns the catalogue. The caller may change what it gets.
func All() []Model {
	all := slices.Clone(catalogue())
	for i := range all {
		all[i].Files = slices.Clone(all[i].Files)
	}
	return all
}

// DefaultEmbedder returns the embedder that is fetched at first run.
func DefaultEmbedder() Model { return defaultOf(Embedder) }

// MultilingualEmbedder returns the embedder for text that is not in English.
func MultilingualEmbedder() Model {
	all := All()
	return all[slices.IndexFunc(all, func(m Model) bool { return m.Kind == Embedder && m.Multilingual })]
}

// DefaultReranker returns the cross-encoder of thorough recall.
func DefaultReranker() Model { return defaultOf(Reranker) }

// DefaultChat returns the chat model that is offered first.
func DefaultChat() Model { return defaultOf(Chat) }

func defaultOf(kind Kind) Model {
	all := All()
	return all[slices.IndexFunc(all, func(m Model) bool { return m.Kind == kind && m.Default })]
}

// Find returns the entry with that name, in any case.
func Find(name string) (Model, bool) {
	for _, m := range catalogue() {
		if strings.EqualFold(m.Name, name) {
			m.Files = slices.Clone(m.Files)
			return m, true
		}
	}
	return Model{}, false
}

// OfEmbedder returns the entry of the embedder with this ID, if it is of the catalogue.
func OfEmbedder(id string) (Model, bool) {
	name, digest, _ := strings.Cut(id, "@")
	digest, _, _ = strings.Cut(digest, "+")
	m, ok := Find(name)
	if !ok || digest == "" || !strings.HasPrefix(m.GGUF.SHA256, digest) {
		return Model{}, false
	}
	return m, true
}
