package convert

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"cairn/backend/llm/gguf"
)

// A unigram vocabulary of 250,000 pieces takes llama.cpp 230 MB, with its embeddings. So llama.cpp is given
// neither, and the file ends with a lexicon that Cairn reads itself: a row of Q8_0 for each piece, then a float32
// score for each, then the pieces with a newline between them. These keys give its size.
const (
	LexiconPiecesKey    = "cairn.lexicon.pieces"
	LexiconTextBytesKey = "cairn.lexicon.text_bytes"
)

type lexicon struct {
	scores []float32
	text   string
}

type unigramPiece struct {
	text  string
	score float32
}

func (p *unigramPiece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.text, &p.score})
}

func readLexicon(dir string) (lexicon, error) {
	var file struct {
		Model struct {
			Type   string         `json:"type"`
			Pieces []unigramPiece `json:"vocab"`
		} `json:"model"`
	}
	if err := readJSON(dir, "tokenizer.json", &file); err != nil {
		return lexicon{}, err
	}
	if file.Model.Type != "Unigram" {
		return lexicon{}, fmt.Errorf("cannot convert a tokeniser of type %q", file.Model.Type)
	}
	var l lexicon
	var texts []string
	for _, piece := range file.Model.Pieces {
		l.scores, texts = append(l.scores, piece.score), append(texts, piece.text)
	}
	l.text = strings.Join(texts, "\n")
	return l, nil
}

func (l lexicon) fields() []gguf.Field {
	return []gguf.Field{
		{Key: "tokenizer.ggml.model", Value: "no_vocab"},
		{Key: "tokenizer.ggml.token_type_count", Value: uint32(2)},
		{Key: "bert.vocab_size", Value: uint32(1)},
		{Key: LexiconPiecesKey, Value: uint32(len(l.scores))},
		{Key: LexiconTextBytesKey, Value: uint32(len(l.text))},
	}
}

func (l lexicon) write(w io.Writer, dir string) error {
	weights, err := openSafetensors(dir)
	if err != nil {
		return err
	}
	defer weights.close()
	shape, source, err := weights.float32s(wordEmbeddings)
	if err != nil {
		return err
	}
	rows := gguf.Tensor{Shape: []uint64{shape[0], uint64(len(l.scores))}, Type: gguf.Q8}
	if err := copyTensor(w, io.NewSectionReader(source, 0, rows.Values()*4), rows, make([]byte, bufferBytes)); err != nil {
		return err
	}
	if err := binary.Write(w, binary.LittleEndian, l.scores); err != nil {
		return err
	}
	_, err = io.WriteString(w, l.text)
	return err
}
