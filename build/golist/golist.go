// Package golist asks the go command what a build for some system is made of. It compiles nothing.
package golist

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
)

// A Target is what a build is for.
type Target struct{ OS, Arch, Tags string }

// Flags returns the Target that the command line will name.
func Flags() *Target {
	t := &Target{}
	flag.StringVar(&t.OS, "os", runtime.GOOS, "target system, as in GOOS")
	flag.StringVar(&t.Arch, "arch", runtime.GOARCH, "target processor, as in GOARCH")
	flag.StringVar(&t.Tags, "tags", "", "build tags")
	return t
}

// A Package has the fields of `go list` that the build's tools use.
type Package struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	// Module is nil in the standard library.
	Module *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// Own reports whether the package is Cairn's.
func (p Package) Own() bool { return p.Module != nil && p.Module.Main }

// List returns the packages that args name and all that they import, each after its imports.
func (t Target) List(args ...string) ([]Package, error) {
	list := []string{"list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,Module", "-tags", t.Tags}
	cmd := exec.Command("go", append(list, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+t.OS, "GOARCH="+t.Arch, "CGO_ENABLED=1"), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list for %s: %w", t.OS, err)
	}
	var packages []Package
	for stream := json.NewDecoder(bytes.NewReader(output)); stream.More(); {
		var p Package
		if err := stream.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}
