package memory

import (
	"regexp"
	"slices"
	"strings"
)

// A Project is a repository. What is said, done or remembered in it carries its Label.
type Project struct {
	// Label is the path at which it was first seen, and never changes. Aliases are its labels in other vaults.
	Label   string
	Aliases []string
	// Root is where its main checkout was last seen. Folders are its earlier roots, its worktrees and its other clones.
	Root    string
	Folders []string
	// Remote is the address of its origin, less scheme and user. Marks are what its checkout keeps through a move.
	Remote string
	Marks  []string
}

// Has reports whether a label is one of the project's.
func (p *Project) Has(label string) bool {
	return label == p.Label || slices.Contains(p.Aliases, label)
}

// Name returns what people call it.
func (p *Project) Name() string { return FolderName(p.Root) }

// FolderName returns the last name in a path of any system.
func FolderName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

var folderPath = regexp.MustCompile(`^([/\\~]|[A-Za-z]:[/\\])`)

// IsFolder tells the label of a Project from one that the user made up to filter by, which hides nothing.
func IsFolder(label string) bool {
	return label != "" && (label[0] == '/' || folderPath.MatchString(label))
}
