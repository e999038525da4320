// Command typecheck checks Cairn's Go code and tests for another system, in seconds and without its SDK.
// go vet would need a C compiler for that system, and would first compile every dependency.
//
//	go run ./build/typecheck -os darwin -arch arm64 -tags TAGS ./...
package main

import (
	"errors"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"cairn/build/golist"
)

func main() {
	log.SetFlags(0)
	target := golist.Flags()
	flag.Parse()
	if err := check(*target, flag.Args()...); err != nil {
		log.Fatalf("For %s:\n%v", target.OS, err)
	}
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func check(target golist.Target, patterns ...string) error {
	packages, err := target.List(append([]string{"-test"}, patterns...)...)
	if err != nil {
		return err
	}
	positions := token.NewFileSet()
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	var faults []string
	for _, p := range packages {
		if checked[p.ImportPath] != nil || strings.HasSuffix(p.ImportPath, ".test") {
			continue
		}
		files, err := parse(positions, p)
		if err != nil {
			return err
		}
		config := types.Config{
			FakeImportC: true, IgnoreFuncBodies: !p.Own(), Sizes: types.SizesFor("gc", target.Arch),
			Importer: importer(func(path string) (*types.Package, error) {
				if variant, ok := p.ImportMap[path]; ok {
					path = variant
				}
				return checked[path], nil
			}),
			Error: func(fault error) {
				if p.Own() {
					faults = append(faults, fault.Error())
				}
			},
		}
		// A package that is compiled for a test is listed as "path [test]".
		path, _, _ := strings.Cut(p.ImportPath, " ")
		checked[p.ImportPath], _ = config.Check(path, positions, files, nil)
	}
	if len(faults) == 0 {
		return nil
	}
	slices.Sort(faults)
	return errors.New(strings.Join(slices.Compact(faults), "\n"))
}

func parse(positions *token.FileSet, p golist.Package) (files []*ast.File, err error) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
