// Package frontend holds the built interface. `make build` builds it first.
package frontend

import (
	"embed"
	"io/fs"
)

// dist always holds .gitkeep, so the module compiles before the interface is built.
//
//go:embed all:dist
var built embed.FS

// Files returns index.html and what it loads.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // it fails only on a malformed path
	return files
}
