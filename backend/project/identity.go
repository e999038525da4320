package project

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"cairn/backend/memory"
)

// maxFolders bounds what is kept of a project whose agents make a worktree for each task.
const maxFolders = 500

// identify finds the project of a checkout: one that was here, one that has moved here, or one of which this is a clone.
func (l *Location) identify(known []memory.Project) {
	root, remote, marks := l.repo.root, l.repo.remote(), l.repo.marks()
	sameRemote := func(p memory.Project) bool { return remote != "" && p.Remote == remote }
	tests := []func(memory.Project) bool{func(p memory.Project) bool {
		unmarked := len(p.Marks) == 0 && (p.Remote == "" || remote == "")
		return p.Root == root && (unmarked || sameRemote(p) || shareAny(p.Marks, marks))
	}}
	for _, mark := range marks {
		tests = append(tests, func(p memory.Project) bool { return slices.Contains(p.Marks, mark) && !standsAtRoot(&p) })
	}
	var was memory.Project
	for _, test := range append(tests, sameRemote) {
		if at := slices.IndexFunc(known, test); at >= 0 {
			was = known[at]
			break
		}
	}
	now := was
	switch {
	case was.Label == "":
		now = memory.Project{Label: freeLabel(root, known), Root: root}
	case was.Root != root && !standsAtRoot(&was):
		l.MovedFrom, now.Root, now.Folders = was.Root, root, withFolder(was.Folders, was.Root)
	}
	if now.Root == root {
		now.Remote, now.Marks = remote, marks
	}
	for _, folder := range []string{root, l.Top} {
		if folder != now.Root {
			now.Folders = withFolder(now.Folders, folder)
		}
	}
	l.Project, l.Changed = &now, !reflect.DeepEqual(was, now)
}

func shareAny(a, b []string) bool {
	return slices.ContainsFunc(a, func(mark string) bool { return slices.Contains(b, mark) })
}

// standsAtRoot reports whether a project is still where it was last seen.
func standsAtRoot(p *memory.Project) bool {
	repo, ok := repositoryAt(p.Root)
	if !ok {
		// A bare repository is its own git folder.
		repo = repository{p.Root, p.Root, p.Root}
	}
	return shareAny(p.Marks, repo.marks()) || p.Remote != "" && p.Remote == repo.remote()
}

func withFolder(folders []string, folder string) []string {
	if slices.Contains(folders, folder) {
		return folders
	}
	return append(slices.Clone(folders[max(0, len(folders)+1-maxFolders):]), folder)
}

// freeLabel keeps a repository from inheriting what was said in another that stood at its path.
func freeLabel(root string, known []memory.Project) string {
	label := root
	for n := 2; slices.ContainsFunc(known, func(p memory.Project) bool { return p.Has(label) }); n++ {
		label = fmt.Sprintf("%s (%d)", root, n)
	}
	return label
}

// recollect finds the project of a folder that is in no checkout now. One that is gone, or is of another machine,
// is a project of its own unless it is known to have been part of one.
func (l *Location) recollect(known []memory.Project) {
	folder := l.Top
	if _, err := os.Stat(folder); err == nil && filepath.IsAbs(folder) {
		return
	}
	top := ""
	for i := range known {
		p := &known[i]
		for _, place := range append([]string{p.Root}, p.Folders...) {
			// A folder that was never seen as a repository may be a home, with many under it.
			if len(place) > len(top) && (place == folder || len(p.Marks) > 0 && Within(folder, place)) {
				l.Project, top = p, place
			}
		}
	}
	if l.Project != nil {
		l.Top, l.Within = top, folder[len(top):]
		return
	}
	found := memory.Project{Label: freeLabel(folder, known), Root: folder}
	if at := slices.IndexFunc(known, func(p memory.Project) bool { return wasWorktree(folder, p.Root) }); at >= 0 {
		found = known[at]
		found.Folders = withFolder(found.Folders, folder)
	}
	l.Project, l.Changed = &found, true
}

// wasWorktree recognises a worktree that was removed before Cairn saw it. Git keeps no record of one but the branch that
// it made for it, so it must have stood beside the repository, under the name of one of its branches.
func wasWorktree(folder, root string) bool {
	name := filepath.Base(folder)
	if filepath.Dir(folder) != filepath.Dir(root) {
		return false
	}
	repo, ok := repositoryAt(root)
	return ok && (repo.hasBranch(name) || repo.hasBranch(strings.TrimPrefix(name, filepath.Base(root)+"-")))
}
