//go:build unix

package ingest_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAPipeIsReadOnlyWhenNamed(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe.jsonl")
	must(t, syscall.Mkfifo(pipe, 0o600))
	write(t, dir, "a.md", "A note.")
	read(t, dir).wantSaid(t, "note: A note.")

	written := make(chan error)
	go func() { written <- os.WriteFile(pipe, []byte(`{"text":"piped"}`), 0o600) }()
	read(t, pipe).wantSaid(t, "user: piped")
	must(t, <-written)
}
