package llm

import (
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/hybridgroup/yzma/pkg/llama"
	"github.com/x448/float16"

	"cairn/backend/llm/convert"
	"cairn/backend/llm/gguf"
)

// A lexicon is a vocabulary that llama.cpp is not given, because of its size. Its embeddings stay in the file, and
// each is read when a text needs it. It is safe for concurrent use.
type lexicon struct {
	unigram
	file *os.File
	// rowsAt is where the first embedding is.
	rowsAt int64
	width  int
}

// openLexicon trusts the layout, so it is only for a file whose digest has been checked.
func openLexicon(path string, metadata gguf.Metadata) (*lexicon, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	l := &lexicon{file: file, width: int(gguf.Get[uint32](metadata, "bert.embedding_length"))}
	scores := make([]float32, gguf.Get[uint32](metadata, convert.LexiconPiecesKey))
	text := make([]byte, gguf.Get[uint32](metadata, convert.LexiconTextBytesKey))
	scoresAt, err := file.Seek(-int64(len(scores)*4+len(text)), io.SeekEnd)
	if err == nil {
		err = binary.Read(file, binary.LittleEndian, scores)
	}
	if err == nil {
		_, err = io.ReadFull(file, text)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	l.rowsAt, l.unigram = scoresAt-int64(len(scores)*l.rowBytes()), newUnigram(string(text), scores)
	return l, nil
}

func (l *lexicon) rowBytes() int { return l.width / gguf.Q8BlockValues * gguf.Q8BlockBytes }

// appendEmbeddings appends the embedding of each token.
func (l *lexicon) appendEmbeddings(values []float32, tokens []llama.Token) ([]float32, error) {
	row := make([]byte, l.rowBytes())
	for _, token := range tokens {
		if _, err := l.file.ReadAt(row, l.rowsAt+int64(token)*int64(len(row))); err != nil {
			return nil, err
		}
		for block := row; len(block) > 0; block = block[gguf.Q8BlockBytes:] {
			scale := float16.Frombits(binary.LittleEndian.Uint16(block)).Float32()
			for _, level := range block[2:gguf.Q8BlockBytes] {
				values = append(values, scale*float32(int8(level)))
			}
		}
	}
	return values, nil
}

func (l *lexicon) close() error {
	if l == nil {
		return nil
	}
	return l.file.Close()
}
