package convert

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// maxHeaderBytes is the format's own limit.
const maxHeaderBytes = 100_000_000

// safetensors are a model's tensors, from one file or several. Each file is a JSON table of them, then their data.
type safetensors struct {
	entries map[string]safetensorsEntry
	files   []*os.File
}

type safetensorsEntry struct {
	Type    string   `json:"dtype"`
	Shape   []uint64 `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
	data    io.ReaderAt
}

func openSafetensors(dir string) (*safetensors, error) {
	s := &safetensors{entries: map[string]safetensorsEntry{}}
	found, err := os.ReadDir(dir)
	for _, entry := range found {
		if err == nil && filepath.Ext(entry.Name()) == ".safetensors" {
			err = s.add(filepath.Join(dir, entry.Name()))
		}
	}
	if err != nil {
		s.close()
	}
	return s, err
}

func (s *safetensors) add(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	s.files = append(s.files, file)
	var prefix [8]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return fmt.Errorf("read the table of tensors: %w", err)
	}
	length := int64(min(binary.LittleEndian.Uint64(prefix[:]), maxHeaderBytes))
	var entries map[string]safetensorsEntry
	if err := json.NewDecoder(io.NewSectionReader(file, 8, length)).Decode(&entries); err != nil {
		return fmt.Errorf("read the table of tensors: %w", err)
	}
	for name, entry := range entries {
		entry.data = io.NewSectionReader(file, 8+length+entry.Offsets[0], entry.Offsets[1]-entry.Offsets[0])
		s.entries[name] = entry
	}
	return nil
}

func (s *safetensors) close() {
	for _, file := range s.files {
		_ = file.Close() // it was only read
	}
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
	if entry.Type == "BF16" {
		return shape, widened{entry.data}, nil
	}
	return shape, entry.data, nil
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
