package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"cairn/backend/home"
)

// unpack writes the libraries and the licence to dest, and returns the names that it made.
func unpack(tarball []byte, dest string) ([]string, error) {
	files, err := wantedFiles(tarball)
	if err != nil {
		return nil, err
	}
	dropDLLVersions(files)
	if err := os.MkdirAll(dest, 0o755); err != nil {
		return nil, err
	}
	var names []string
	for name, content := range files {
		// A rename leaves the old file whole for any process that has it loaded.
		if err := home.WriteFile(filepath.Join(dest, name), content, 0o644); err != nil {
			return nil, err
		}
		names = append(names, name)
		if plain := unversioned(name); plain != name {
			link := filepath.Join(dest, plain)
			_ = os.Remove(link) // Symlink reports it if the name is still taken
			if err := os.Symlink(name, link); err != nil {
				return nil, err
			}
			names = append(names, plain)
		}
	}
	return names, nil
}

func wantedFiles(tarball []byte) (map[string][]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	archive := tar.NewReader(unzipped)
	for {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if name := path.Base(entry.Name); entry.Typeflag == tar.TypeReg && wanted(name) {
			if files[hiddenFromSearch(name)], err = io.ReadAll(archive); err != nil {
				return nil, err
			}
		}
	}
}

func wanted(name string) bool {
	switch path.Ext(name) {
	case ".so", ".dylib", ".dll":
		return !strings.Contains(name, "llama-common")
	}
	return name == "LICENSE"
}

// hiddenFromSearch renames the Vulkan back end. Under its own name ggml would start the graphics driver for the
// embedder too, whereas Cairn opens it only for a chat model.
func hiddenFromSearch(name string) string { return strings.Replace(name, "ggml-vulkan", "ggml-gpu", 1) }

// unversioned turns libllama.metal.v0.4.0.dylib into libllama.dylib, the name that yzma opens.
func unversioned(name string) string {
	stem, rest, _ := strings.Cut(name, ".")
	if stem = strings.TrimPrefix(stem, "lib"); stem != "llama" && stem != "ggml" {
		return name
	}
	return strings.TrimSuffix(name, "."+rest) + path.Ext(name)
}

// dropDLLVersions renames the versioned DLLs, and the imports of them. Windows has no link that
// survives an installer, and it would load a copy as a second ggml with no back ends registered.
func dropDLLVersions(files map[string][]byte) {
	for name, content := range files {
		plain := unversioned(name)
		if path.Ext(name) != ".dll" || plain == name {
			continue
		}
		delete(files, name)
		files[plain] = content
		padded := make([]byte, len(name))
		copy(padded, plain)
		for other, importer := range files {
			files[other] = bytes.ReplaceAll(importer, []byte(name), padded)
		}
	}
}
