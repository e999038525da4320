package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cairn/build/golist"
)

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[sc]e|copying|copyright|notice)([-_]\w+)*(\.(txt|md|mit|bsd))?$`)

// ofPackages returns the licence files in each package's folder and in those above it, since a module may hold another's code.
func ofPackages(packages []golist.Package) ([]notice, error) {
	var notices []notice
	for _, p := range packages {
		if p.Own() {
			continue
		}
		name, version, root := "Go", "", strings.TrimSuffix(p.Dir, filepath.FromSlash("/src/"+p.ImportPath))
		if p.Module != nil {
			name, version, root = p.Module.Path, p.Module.Version, p.Module.Dir
		}
		var found []notice
		for dir := p.Dir; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
			texts, err := licencesIn(dir)
			if err != nil {
				return nil, err
			}
			for _, text := range texts {
				found = append(found, notice{path.Join(name, filepath.ToSlash(dir[len(root):])), version, text})
			}
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no licence file", p.ImportPath)
		}
		notices = append(notices, found...)
	}
	slices.SortFunc(notices, func(a, b notice) int { return strings.Compare(a.Name+" "+a.Text, b.Name+" "+b.Text) })
	return slices.Compact(notices), nil
}

func licencesIn(dir string) (texts []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		texts = append(texts, string(text))
	}
	return texts, err
}
