package llm

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A Found is a chat model that another program holds.
type Found struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Holder string `json:"holder"`
	Bytes  int64  `json:"bytes"`
}

// ollamaServiceDir is where Ollama keeps models on Linux, where it runs as a user of its own. Tests move it.
var ollamaServiceDir = "/usr/share/ollama/.ollama/models"

// FindElsewhere lists the chat models in Ollama's and LM Studio's folders. It only reads, and skips what it cannot.
func FindElsewhere(home string, getenv func(string) string) []Found {
	var candidates []Found
	for _, dir := range ollamaDirs(home, getenv("OLLAMA_MODELS")) {
		candidates = append(candidates, inOllama(dir)...)
	}
	if home != "" {
		candidates = append(candidates, inLMStudio(home)...)
	}
	var found []Found
	var files []os.FileInfo
	for _, candidate := range candidates {
		file, err := os.Stat(candidate.Path)
		// One file can have several tags, or be linked into both programs.
		if err != nil || slices.ContainsFunc(files, func(seen os.FileInfo) bool { return os.SameFile(seen, file) }) {
			continue
		}
		if CheckChatFile(candidate.Path) == nil {
			candidate.Bytes = file.Size()
			found, files = append(found, candidate), append(files, file)
		}
	}
	return found
}

func ollamaDirs(home, chosen string) (dirs []string) {
	if chosen != "" {
		return []string{chosen}
	}
	if home != "" {
		dirs = append(dirs, filepath.Join(home, ".ollama", "models"))
	}
	if runtime.GOOS == "linux" {
		dirs = append(dirs, ollamaServiceDir)
	}
	return dirs
}

var blobDigest = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// inOllama reads manifests/REGISTRY/NAMESPACE/MODEL/TAG, each of which names its weights by digest.
func inOllama(dir string) []Found {
	var found []Found
	manifests, _ := fs.Glob(os.DirFS(dir), "manifests/*/*/*/*")
	for _, name := range manifests {
		var manifest struct {
			Layers []struct{ MediaType, Digest string }
		}
		readSettings(filepath.Join(dir, name), &manifest)
		model := strings.TrimPrefix(path.Dir(name), "manifests/")
		model = strings.TrimPrefix(strings.TrimPrefix(model, "registry.ollama.ai/"), "library/")
		for _, layer := range manifest.Layers {
			if layer.MediaType == "application/vnd.ollama.image.model" && blobDigest.MatchString(layer.Digest) {
				blob := filepath.Join(dir, "blobs", strings.Replace(layer.Digest, ":", "-", 1))
				found = append(found, Found{Name: model + ":" + path.Base(name), Path: blob, Holder: "Ollama"})
			}
		}
	}
	return found
}

// inLMStudio lists PUBLISHER/REPOSITORY/FILE.gguf in the folder that the settings name, and in the usual ones.
func inLMStudio(home string) []Found {
	var found []Found
	for _, root := range []string{filepath.Join(home, ".lmstudio"), filepath.Join(home, ".cache", "lm-studio")} {
		var settings struct{ DownloadsFolder string }
		readSettings(filepath.Join(root, "settings.json"), &settings)
		for _, dir := range []string{settings.DownloadsFolder, filepath.Join(root, "models")} {
			if !filepath.IsAbs(dir) {
				continue
			}
			files, _ := fs.Glob(os.DirFS(dir), "*/*/*.gguf")
			for _, name := range files {
				found = append(found, Found{
					Name: strings.TrimSuffix(path.Base(name), ".gguf"), Path: filepath.Join(dir, name), Holder: "LM Studio",
				})
			}
		}
	}
	return found
}

// readSettings leaves into as it is unless the file is JSON of a modest size.
func readSettings(name string, into any) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return
	}
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		_ = json.NewDecoder(io.LimitReader(file, 1<<20)).Decode(into)
	}
}
