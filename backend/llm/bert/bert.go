// Package bert runs the catalogue's embedders and its reranker with ONNX Runtime, from the GGUF files that convert writes.
package bert

import (
	"errors"
	"os"
	"runtime"
	"sync"

	"cairn/backend/llm/gguf"
	"cairn/backend/llm/onnx"
)

// A Model is safe for concurrent use, until it is closed.
type Model struct {
	tokeniser
	// The embeddings of words are most of the file. They stay there, and each is read when a text needs it.
	file  *os.File
	words gguf.Stored
	// positions has a row for each place in a text.
	positions []float32
	width     int
	// contents has no vocabulary, which the tokeniser has taken over.
	contents gguf.Contents
	// The time for a short text goes on fetching weights, which two threads do faster. Bulk work shares whole texts among the cores,
	// so that no thread waits for another.
	urgent, bulk runner
}

// A runner has a copy of the weights, and so starts only when a text needs it.
type runner struct {
	starting sync.Mutex
	session  *onnx.Session
	outputs  int
}

type tokeniser interface {
	// Tokens stops after the word that reaches limit, and then closes the text.
	Tokens(text string, limit int) []int32
}

// Load trusts the layout, so it is only for a file whose digest has been checked.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	m := &Model{file: file}
	if err := m.load(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return m, nil
}

func (m *Model) load() error {
	contents, err := gguf.ReadContents(m.file)
	if err != nil {
		return err
	}
	n := &network{Contents: contents, file: m.file}
	m.contents = gguf.Contents{Metadata: contents.Metadata, Tensors: contents.Tensors}
	m.words, m.width = contents.Tensors["token_embd.weight"], n.number("embedding_length")
	if len(contents.Vocabulary) > 0 {
		m.tokeniser = newWordPiece(contents)
	} else if m.tokeniser, m.words, err = readLexicon(m.file, contents.Metadata); err != nil {
		return err
	}
	m.positions = n.values("position_embd.weight")
	firstType := n.values("token_types.weight")
	for i := range m.positions {
		m.positions[i] += firstType[i%m.width]
	}
	return n.err
}

func (m *Model) start(r *runner, threads int) (err error) {
	r.starting.Lock()
	defer r.starting.Unlock()
	if r.session != nil {
		return nil
	}
	n := &network{Contents: m.contents, file: m.file}
	var output onnx.Value
	if output, r.outputs = n.build(); n.err != nil {
		return n.err
	}
	r.session, err = n.graph.Start(output, threads)
	return err
}

// Words returns the size of the vocabulary.
func (m *Model) Words() int { return int(m.words.Shape[1]) }

// Encode returns the pooled vector of a text, or a reranker's one score.
func (m *Model) Encode(tokens []int32, urgent bool) ([]float32, error) {
	r, threads := &m.bulk, 1
	if urgent && runtime.NumCPU() > 1 {
		r, threads = &m.urgent, 2
	}
	if err := m.start(r, threads); err != nil {
		return nil, err
	}
	rows := make([]float32, len(tokens)*m.width)
	for i, token := range tokens {
		if err := m.words.Rows(m.file, int(token), rows[i*m.width:][:m.width]); err != nil {
			return nil, err
		}
	}
	for i, value := range m.positions[:len(rows)] {
		rows[i] += value
	}
	result := make([]float32, r.outputs)
	return result, r.session.Run(rows, m.width, result)
}

// Close frees the model.
func (m *Model) Close() error {
	return errors.Join(m.urgent.session.Close(), m.bulk.session.Close(), m.file.Close())
}
