package llm_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/backend/llm"
	"cairn/backend/llm/convert"
	"cairn/models"
)

const weightsFile = "model.safetensors"

// A hub serves one tiny model as Hugging Face would, to an empty store.
type hub struct {
	*httptest.Server
	store llm.Store
	model models.Model
	files map[string][]byte
	gguf  []byte

	mu sync.Mutex
	// script answers the next requests for the weights; later ones are served properly.
	script []http.HandlerFunc
	// ranges has the Range header of each request for the weights.
	ranges []string
}

func newHub(t *testing.T) *hub {
	h := &hub{
		store: llm.Store{Dir: awkwardDir(t)},
		model: models.Model{Name: "tiny", Repo: "acme/tiny", Revision: "abc", MaxTokens: 8, Pooling: "mean"},
		files: map[string][]byte{
			"config.json": []byte(`{"model_type": "bert", "hidden_size": 32}`),
			"vocab.txt":   []byte("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nkiln\n##s\n"),
			weightsFile:   tinyWeights(),
		},
	}
	source := t.TempDir()
	for _, name := range []string{"config.json", "vocab.txt", weightsFile} {
		writeFile(t, source, name, h.files[name])
		h.model.Files = append(h.model.Files, pinned(name, h.files[name]))
	}
	var converted bytes.Buffer
	check(t, convert.BERT(&converted, source, h.model))
	h.gguf = converted.Bytes()
	h.model.GGUF = pinned("tiny.gguf", h.gguf)
	h.Server = httptest.NewServer(h)
	t.Cleanup(h.Close)
	t.Setenv("HF_ENDPOINT", h.URL+"/")
	return h
}

func pinned(name string, content []byte) models.File {
	return models.File{Name: name, Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
}

// tinyWeights is a BERT with no layers.
func tinyWeights() []byte {
	table := map[string]any{}
	var data []byte
	for _, name := range []string{
		"word_embeddings.weight", "token_type_embeddings.weight", "position_embeddings.weight", "LayerNorm.weight", "LayerNorm.bias",
	} {
		start := len(data)
		for i := range 8 * 32 {
			data = must(binary.Append(data, binary.LittleEndian, float32(start+i)))
		}
		table["embeddings."+name] = map[string]any{"dtype": "F32", "shape": []int{8, 32}, "data_offsets": []int{start, len(data)}}
	}
	header := must(json.Marshal(table))
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), data...)
}

func (h *hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/acme/tiny/resolve/abc/")
	content, ok := h.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	answer := func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
	h.mu.Lock()
	if name == weightsFile {
		h.ranges = append(h.ranges, r.Header.Get("Range"))
		if len(h.script) > 0 {
			answer, h.script = h.script[0], h.script[1:]
		}
	}
	h.mu.Unlock()
	answer(w, r)
}

func (h *hub) requests() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return fmt.Sprintf("%q", h.ranges)
}

// send answers with content as the whole file, whatever range was asked for.
func send(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }
}

// breakOff sends the start of a file, and drops the connection once until, if given, is closed.
func breakOff(start []byte, until <-chan struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(start)
		w.(http.Flusher).Flush()
		if until != nil {
			<-until
		}
		panic(http.ErrAbortHandler)
	}
}

func refuse(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }

func busy(header, value string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, value)
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
