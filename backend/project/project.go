// Package project works out which project a folder belongs to, and which rule covers it.
package project

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"cairn/backend/memory"
)

// A Location is a folder in the terms that projects and rules use.
type Location struct {
	// Project is nil for a folder that exists and is in no repository. It is as the folder shows it now, and Changed says that
	// this is not how it was known.
	Project *memory.Project
	Changed bool
	// MovedFrom is the root at which the project was known, if it is no longer there.
	MovedFrom string
	// Top is the top of the checkout, and Within the rest of the folder's path from there.
	Top, Within string

	// repo is nil unless the folder is in a checkout that exists.
	repo *repository
	// tops are the folders that a rule may name the project by, and spellings the paths that one may name the folder by.
	tops, spellings []string
}

// Locate finds the project of an absolute path, among those that are known or as a new one. The folder need not exist any more.
func Locate(folder string, known []memory.Project) Location {
	l := Location{Top: folder, spellings: []string{folder}}
	if folder == "" {
		return Location{}
	}
	if filepath.IsAbs(folder) {
		l.Top = resolve(filepath.Clean(folder))
		l.spellings = []string{l.Top, filepath.Clean(folder)}
		l.findCheckout()
	}
	if l.repo != nil {
		l.identify(known)
	} else {
		l.recollect(known)
	}
	if l.Project != nil {
		l.addNames(known)
	}
	return l
}

// addNames adds the paths by which a rule may name the project, and the folder in it.
func (l *Location) addNames(known []memory.Project) {
	l.tops = append(l.tops, l.Top, l.Project.Root)
	for _, other := range l.Project.Folders {
		// Another repository may have taken the place that this one left. Its rules are there until the move is recorded.
		taken := slices.ContainsFunc(known, func(p memory.Project) bool { return p.Root == other && p.Label != l.Project.Label })
		if !taken || other == l.MovedFrom {
			l.tops = append(l.tops, other)
		}
	}
	l.spellings = slices.Insert(l.spellings, 0, l.Path())
}

func (l *Location) findCheckout() {
	// People keep their home folder in git, and that does not make all under it one project.
	home, _ := os.UserHomeDir()
	home = resolve(home)
	for dir := l.Top; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if repo, ok := repositoryAt(dir); ok {
			l.repo, l.tops, l.Top, l.Within = &repo, []string{repo.root}, dir, l.Top[len(dir):]
			return
		}
	}
}

// Root returns the project's main checkout, or the folder itself if it is in no project.
func (l Location) Root() string {
	switch {
	case l.repo != nil:
		return l.repo.root
	case l.Project != nil:
		return l.Project.Root
	}
	return l.Top
}

// Path returns the folder as a rule names it. A worktree's is that of the same folder in the main checkout.
func (l Location) Path() string { return l.Root() + l.Within }

// Present reports whether the folder is in a checkout that exists.
func (l Location) Present() bool { return l.repo != nil }

// InRepository reports whether the folder is, or is known to have been, in a repository.
func (l Location) InRepository() bool {
	return l.repo != nil || l.Project != nil && (l.Project.Remote != "" || len(l.Project.Marks) > 0)
}

// Branch returns the one that is checked out now, if any.
func (l Location) Branch() string {
	if l.repo == nil {
		return ""
	}
	return l.repo.branch()
}

// Rule returns the rule for the nearest folder that holds the location, or nil. A rule inside a project goes wherever that does.
func (l Location) Rule(rules []memory.Rule) (nearest *memory.Rule) {
	depth := -1
	for _, top := range l.tops {
		for i, rule := range rules {
			if below := len(rule.Project) - len(top); below > depth && Within(top+l.Within, rule.Project) {
				nearest, depth = &rules[i], below
			}
		}
	}
	for i := 0; i < len(l.spellings) && nearest == nil; i++ {
		for j, rule := range rules {
			if Within(l.spellings[i], rule.Project) && (nearest == nil || len(rule.Project) > len(nearest.Project)) {
				nearest = &rules[j]
			}
		}
	}
	return nearest
}

// Within reports whether a path is a folder or lies under it.
func Within(path, folder string) bool {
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
