package llm_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"cairn/backend/llm"
	"cairn/backend/llm/gguf"
)

func addToOllama(t *testing.T, dir, manifest, digit string, weights []byte) (blob string) {
	digest := strings.Repeat(digit, 64)
	writeFile(t, dir, "manifests/"+manifest, fmt.Appendf(nil,
		`{"layers": [{"mediaType": "application/vnd.ollama.image.model", "digest": "sha256:%s"}]}`, digest))
	return writeFile(t, dir, "blobs/sha256-"+digest, weights)
}

func noEnvironment(string) string { return "" }

func TestOnlyChatModelsAreFoundElsewhere(t *testing.T) {
	llm.SetOllamaServiceDir(t, t.TempDir())
	home, downloads, chat := awkwardDir(t), t.TempDir(), chatHeader()
	if found := llm.FindElsewhere(home, noEnvironment); len(found) != 0 {
		t.Fatalf("an empty home holds %v", found)
	}
	embedder := chatHeader(gguf.Field{Key: "llama.pooling_type", Value: gguf.PoolingMean})
	ollama, size := home+"/.ollama/models", int64(len(chat))
	want := []llm.Found{
		{"wren:4b", addToOllama(t, ollama, "registry.ollama.ai/library/wren/4b", "a", chat), "Ollama", size},
		{"moved", writeFile(t, downloads, "acme/moved/moved.gguf", chat), "LM Studio", size},
		{"finch-Q4", writeFile(t, home, ".lmstudio/models/acme/finch/finch-Q4.gguf", chat), "LM Studio", size},
	}
	addToOllama(t, ollama, "registry.ollama.ai/library/wren/latest", "a", chat)
	addToOllama(t, ollama, "registry.ollama.ai/library/embed/latest", "b", embedder)
	addToOllama(t, ollama, "registry.ollama.ai/library/odd/latest", "z", chat)
	writeFile(t, ollama, "manifests/registry.ollama.ai/library/broken/latest", []byte("{"))
	writeFile(t, home, ".lmstudio/settings.json", must(json.Marshal(map[string]string{"downloadsFolder": downloads})))
	writeFile(t, home, ".lmstudio/models/acme/finch/mmproj.gguf", chatHeader(gguf.Field{Key: "general.architecture", Value: "clip"}))

	if got := llm.FindElsewhere(home, noEnvironment); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestOllamasFolderCanBeMoved(t *testing.T) {
	dir := t.TempDir()
	addToOllama(t, dir, "registry.ollama.ai/acme/wren/latest", "c", chatHeader())
	found := llm.FindElsewhere(t.TempDir(), func(name string) string { return map[string]string{"OLLAMA_MODELS": dir}[name] })
	if len(found) != 1 || found[0].Name != "acme/wren:latest" {
		t.Errorf("got %v", found)
	}
}

func TestTheModelsOfOllamasServiceAreFound(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("Ollama has a user of its own only on Linux")
	}
	dir := t.TempDir()
	llm.SetOllamaServiceDir(t, dir)
	addToOllama(t, dir, "registry.ollama.ai/library/wren/latest", "c", chatHeader())
	if found := llm.FindElsewhere(t.TempDir(), noEnvironment); len(found) != 1 {
		t.Errorf("got %v", found)
	}
}
