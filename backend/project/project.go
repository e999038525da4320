// Package project works out which project a folder belongs to, and which rule covers it.
package project

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"cairn/backend/memory"
)

// A Location is a folder in the terms that rules use.
type Location struct {
	// Root is the folder's git root, or the folder itself outside a repository. For a worktree it is the main checkout.
	Root string
	// spellings are the paths that a rule may name the folder by, the most telling first.
	spellings []string
}

// Locate finds the project of an absolute path. The folder need not exist any more.
func Locate(folder string) Location {
	if !filepath.IsAbs(folder) {
		return Location{Root: folder}
	}
	folder = filepath.Clean(folder)
	resolved := resolve(folder)
	// People keep their home folder in git, and that does not make all under it one project.
	home, _ := os.UserHomeDir()
	home = resolve(home)
	for dir := resolved; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if root, ok := repositoryAt(dir); ok {
			return Location{Root: root, spellings: []string{root + resolved[len(dir):], resolved, folder}}
		}
	}
	return Location{Root: resolved, spellings: []string{resolved, folder}}
}

// Rule returns the rule for the nearest folder that holds the location, or nil.
func (l Location) Rule(rules []memory.Rule) *memory.Rule {
	for _, path := range l.spellings {
		var nearest *memory.Rule
		for i, rule := range rules {
			if within(path, rule.Project) && (nearest == nil || len(rule.Project) > len(nearest.Project)) {
				nearest = &rules[i]
			}
		}
		if nearest != nil {
			return nearest
		}
	}
	return nil
}

func within(path, folder string) bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	separator := string(filepath.Separator)
	return strings.HasPrefix(path+separator, strings.TrimSuffix(folder, separator)+separator)
}

// resolve follows the links in as much of the path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolve(parent), filepath.Base(path))
}

// repositoryAt reports whether dir is the top of a checkout, and returns its main checkout.
func repositoryAt(dir string) (string, bool) {
	marker := filepath.Join(dir, ".git")
	if _, err := os.Stat(marker); err != nil {
		return "", false
	}
	// A worktree's .git is a file that leads to the repository's common folder. A submodule's leads to none.
	gitDir := pathIn(marker, "gitdir:")
	if gitDir == "" {
		return dir, true
	}
	common := pathIn(filepath.Join(gitDir, "commondir"), "")
	switch {
	case common == "":
		return dir, true
	case strings.HasPrefix(filepath.Base(common), "."):
		return filepath.Dir(common), true
	default:
		return common, true
	}
}

// pathIn returns the path that one of git's small pointer files holds, or "".
func pathIn(file, prefix string) string {
	const largest = 8 << 10
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	content, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(string(content), prefix)
	if path = strings.TrimSpace(path); err != nil || !ok || path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolve(filepath.Clean(path))
}
