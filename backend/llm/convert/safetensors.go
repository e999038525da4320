package convert

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// maxHeaderBytes is the format's own limit.
const maxHeaderBytes = 100_000_000

// A safetensors file is a JSON table of tensors, then their data.
type safetensors struct {
	file      io.ReaderAt
	dataStart int64
	entries   map[string]safetensorsEntry
}

type safetensorsEntry struct {
	Type    string   `json:"dtype"`
	Shape   []uint64 `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func readSafetensors(file io.ReaderAt) (*safetensors, error) {
	var prefix [8]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, fmt.Errorf("read the table of tensors: %w", err)
	}
	length := int64(min(binary.LittleEndian.Uint64(prefix[:]), maxHeaderBytes))
	s := &safetensors{file: file, dataStart: 8 + length}
	if err := json.NewDecoder(io.NewSectionReader(file, 8, length)).Decode(&s.entries); err != nil {
		return nil, fmt.Errorf("read the table of tensors: %w", err)
	}
	return s, nil
}

// float32s returns a tensor's shape in GGUF's order, and its data as float32.
func (s *safetensors) float32s(name string) ([]uint64, io.ReaderAt, error) {
	entry, ok := s.entries[name]
	if !ok {
		return nil, nil, fmt.Errorf("tensor %s is missing", name)
	}
	if (entry.Type != "F32" && entry.Type != "BF16") || len(entry.Shape) == 0 {
		return nil, nil, fmt.Errorf("tensor %s is not an array of float32 or bfloat16", name)
	}
	shape := slices.Clone(entry.Shape)
	slices.Reverse(shape)
	data := io.NewSectionReader(s.file, s.dataStart+entry.Offsets[0], entry.Offsets[1]-entry.Offsets[0])
	if entry.Type == "BF16" {
		return shape, widened{data}, nil
	}
	return shape, data, nil
}

// widened reads bfloat16 values as float32, of which they are the upper half. Reads must be of whole values.
type widened struct{ halves io.ReaderAt }

func (w widened) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.halves.ReadAt(p[:len(p)/2], offset/2)
	for i := n/2 - 1; i >= 0; i-- {
		binary.LittleEndian.PutUint32(p[i*4:], uint32(binary.LittleEndian.Uint16(p[i*2:]))<<16)
	}
	return n / 2 * 4, err
}
