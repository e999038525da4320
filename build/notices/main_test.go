package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/build/golist"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

var linux = golist.Target{OS: "linux", Arch: "amd64", Tags: "desktop,production,webkit2_41"}

func TestListsWhatIsLinkedAndNoMore(t *testing.T) {
	bundle := write(t, "bundle.json", `[{"name": "a-font", "version": "5.0.0", "text": "Open Font License"}]`)
	notices, err := gather(linux, bundle, []string{write(t, "libffi", "The terms of libffi")})
	if err != nil {
		t.Fatal(err)
	}
	text := render(notices)
	for _, want := range []string{
		"\nGo\n", "wailsapp/wails", "ZETETIC", "The ggml authors", "tiktoken", "a-font 5.0.0", "Open Font License", "The terms of libffi",
		"klauspost/compress/zstd/internal/xxhash",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	for _, unlinked := range []string{"pgregory.net/rapid", "go-winio"} {
		if strings.Contains(text, unlinked) {
			t.Errorf("%s is listed, though no Linux program links it", unlinked)
		}
	}
}

func TestMissingLicenceFails(t *testing.T) {
	if _, err := gather(linux, write(t, "bundle.json", `[{"name": "a-font"}]`), nil); err == nil || !strings.Contains(err.Error(), "a-font") {
		t.Errorf("for a bundled package: got %v", err)
	}
	bare := golist.Package{ImportPath: "bare", Dir: filepath.Dir(write(t, "license.go", "package bare"))}
	if _, err := ofPackages([]golist.Package{bare}); err == nil || !strings.Contains(err.Error(), "bare has no licence") {
		t.Errorf("for a Go package: got %v", err)
	}
}
