package llm

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hybridgroup/yzma/pkg/llama"
	"github.com/hybridgroup/yzma/pkg/loader"

	"cairn/backend/memory"
)

const libraryHint = "Reinstall Cairn, or set CAIRN_LLAMA_LIB to a folder that holds llama.cpp v0.4.0."

// library is llama.cpp, which a process loads once and keeps. A failed load can be tried again.
var library struct {
	sync.Mutex
	// dir is set once it is loaded.
	dir string
}

func loadLibrary() error {
	library.Lock()
	defer library.Unlock()
	if library.dir != "" {
		return nil
	}
	dir, err := findLibrary()
	if err != nil {
		return err
	}
	if err := openLibrary(dir); err != nil {
		return memory.Errorf(memory.Unavailable, "Cairn cannot load llama.cpp from %s: %w.", dir, err).WithHint(libraryHint)
	}
	library.dir = dir
	return nil
}

// openLibrary takes an absolute path, so that neither the system nor ggml looks in the working folder.
func openLibrary(dir string) error {
	if err := preloadDependencies(dir); err != nil {
		return err
	}
	if err := llama.Load(dir); err != nil {
		return err
	}
	if err := bindBrake(dir); err != nil {
		return err
	}
	llama.LogSet(llama.LogSilent()) // ggml's log as well
	if err := llama.GGMLBackendLoadAllFromPath(dir); err != nil {
		return err
	}
	// Checked first because, with no back end, BackendInit searches the working folder for one.
	if llama.GGMLBackendDeviceByType(llama.GGMLBackendDeviceTypeCPU) == 0 {
		return errors.New("it has no back end for this processor")
	}
	llama.BackendInit()
	return nil
}

func findLibrary() (string, error) {
	dirs, err := libraryDirs()
	if err != nil {
		return "", memory.Errorf(memory.Unavailable, "Cairn cannot look for llama.cpp: %w.", err).WithHint(libraryHint)
	}
	for _, dir := range dirs {
		if sizeOf(loader.GetLibraryFilename(dir, "llama")) > 0 {
			return dir, nil
		}
	}
	return "", memory.Errorf(memory.Unavailable, "llama.cpp's libraries are not in %s.", strings.Join(dirs, " or ")).
		WithHint(libraryHint)
}

func libraryDirs() ([]string, error) {
	if set := os.Getenv("CAIRN_LLAMA_LIB"); set != "" {
		dir, err := filepath.Abs(set)
		return []string{dir}, err
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// A link on the PATH is not where the libraries are. A binary that an upgrade replaced does not resolve.
	if resolved, err := filepath.EvalSymlinks(executable); err == nil {
		executable = resolved
	}
	dir := filepath.Dir(executable)
	return []string{
		filepath.Join(dir, "lib"),
		filepath.Join(dir, "..", "lib", "cairn"),
		filepath.Join(dir, "..", "Frameworks"),
	}, nil
}
