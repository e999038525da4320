// Package convert turns a publisher's safetensors into a GGUF file that llama.cpp loads.
// The same input gives the same bytes on every machine.
package convert

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"cairn/backend/llm/gguf"
	"cairn/models"
)

// CatalogueKey is the metadata key under which a converted file names its entry in the catalogue.
const CatalogueKey = "cairn.model"

// The values of general.file_type for what is written here.
const (
	mostlyQ4 = 2
	mostlyQ8 = 7
)

const bufferBytes = 256 << 10

// Model writes m from the publisher's files in dir.
func Model(w io.Writer, dir string, m models.Model) error {
	if m.Kind == models.Chat {
		return Llama(w, dir, m)
	}
	return BERT(w, dir, m)
}

// A tensorRule gives a tensor's name in Transformers and in llama.cpp, and how to store it.
type tensorRule struct {
	from, to string
	store    gguf.TensorType
	// rows, if set, is how many of the first rows to keep.
	rows uint64
	// rotaryHeads, if set, is the number of heads whose rows must be interleaved.
	rotaryHeads uint32
	// twinBy, if set, names the token types by which the rows are shifted and written a second time.
	twinBy string
}

func writeModel(w io.Writer, dir string, fields []gguf.Field, rules []tensorRule) error {
	weights, err := openSafetensors(dir)
	if err != nil {
		return err
	}
	defer weights.close()
	tensors, sources := make([]gguf.Tensor, len(rules)), make([]io.ReaderAt, len(rules))
	for i, rule := range rules {
		var shape []uint64
		if shape, sources[i], err = weights.float32s(rule.from); err != nil {
			return err
		}
		if rule.store != gguf.F32 && shape[0]%gguf.Q8BlockValues != 0 {
			return fmt.Errorf("the rows of tensor %s do not divide into blocks", rule.from)
		}
		if rule.rows > 0 {
			shape[len(shape)-1] = rule.rows
		}
		if rule.twinBy != "" {
			shape[len(shape)-1] *= 2
		}
		tensors[i] = gguf.Tensor{Name: rule.to, Shape: shape, Type: rule.store}
	}
	buffer := make([]byte, bufferBytes)
	return gguf.Write(w, fields, tensors, func(i int) error {
		var source io.Reader = io.NewSectionReader(sources[i], 0, tensors[i].Values()*4)
		if heads := rules[i].rotaryHeads; heads > 0 {
			source = interleaved(sources[i], tensors[i], int64(heads))
		}
		if types := rules[i].twinBy; types != "" {
			if source, err = twinned(sources[i], tensors[i], weights, types); err != nil {
				return err
			}
		}
		return copyTensor(w, source, tensors[i], buffer)
	})
}

func readJSON(dir, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}
