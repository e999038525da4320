//go:build unix

// Package e2e runs the built cairn command as a user would, each test in a home of its own.
package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"cairn/backend/llm/llmtest"
)

// Set once, by TestMain.
var binary, libDir, modelsDir string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "cairn-e2e")
	if err == nil {
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "cairn")
		err = build(binary)
	}
	if err == nil {
		libDir, modelsDir, err = llmtest.Prepare()
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(path string, flags ...string) error {
	args := append(append([]string{"build", "-buildvcs=false", "-o", path}, flags...), "cairn/backend/cmd/cairn")
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("build cairn: %w\n%s", err, output)
	}
	return nil
}

// dependOnSources looks at the command's sources during a test, so that Go drops a cached pass when they change.
var dependOnSources = sync.OnceFunc(func() {
	for _, root := range []string{"../backend", "../models", "../go.mod"} {
		_ = filepath.WalkDir(root, func(string, fs.DirEntry, error) error { return nil })
	}
})
