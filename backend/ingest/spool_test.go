package ingest

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASpoolIsEncryptedAndReadableAnywhere(t *testing.T) {
	plain := strings.Repeat("the locker word is quillwort. ", 1000)
	file, err := os.Create(filepath.Join(t.TempDir(), "spool"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	spooled, err := spool(file, strings.NewReader(plain))
	if err != nil {
		t.Fatal(err)
	}
	if onDisk, err := os.ReadFile(file.Name()); err != nil || len(onDisk) != len(plain) || strings.Contains(string(onDisk), "quillwort") {
		t.Errorf("the file is plain or incomplete: %v", err)
	}
	for _, offset := range []int64{0, 5, 16, 4099} {
		if got, err := io.ReadAll(io.NewSectionReader(spooled, offset, spooled.Size())); err != nil || string(got) != plain[offset:] {
			t.Errorf("from %d: got %.30q, %v", offset, got, err)
		}
	}
}
