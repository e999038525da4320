package project

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// A repository is read from git's own files, since a hook has no time to start git and an IDE may hide it.
type repository struct {
	// root is the main checkout. own is the git folder of this checkout, and common the one that all its worktrees share.
	root, own, common string
}

// repositoryAt reports whether dir is the top of a checkout.
func repositoryAt(dir string) (repository, bool) {
	marker := filepath.Join(dir, ".git")
	info, err := os.Stat(marker)
	if err != nil {
		return repository{}, false
	}
	repo := repository{dir, marker, marker}
	if info.IsDir() {
		return repo, true
	}
	// A worktree's .git is a file that leads to the repository's common folder. A submodule's leads to none.
	if own := pathIn(marker, "gitdir:"); own != "" {
		repo.own, repo.common = own, own
	}
	if common := pathIn(filepath.Join(repo.own, "commondir"), ""); common != "" {
		if repo.root, repo.common = common, common; strings.HasPrefix(filepath.Base(common), ".") {
			repo.root = filepath.Dir(common)
		}
	}
	return repo, true
}

// startOf returns up to n bytes of a regular file, or "".
func startOf(file string, n int64) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	content, _ := io.ReadAll(io.LimitReader(opened, n)) // what could be read has to do
	return string(content)
}

const (
	pointerBytes = 8 << 10
	configBytes  = 256 << 10
	refsBytes    = 16 << 20
)

// pathIn returns the path that one of git's small pointer files holds, or "".
func pathIn(file, prefix string) string {
	path, ok := strings.CutPrefix(startOf(file, pointerBytes), prefix)
	if path = strings.TrimSpace(path); !ok || path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolve(filepath.Clean(path))
}

func (r repository) branch() string {
	name, onBranch := strings.CutPrefix(startOf(filepath.Join(r.own, "HEAD"), pointerBytes), "ref: refs/heads/")
	// A repository that keeps its refs in tables has this in place of the name.
	if name = strings.TrimSpace(name); !onBranch || name == ".invalid" {
		return ""
	}
	return name
}

func (r repository) hasBranch(name string) bool {
	return startOf(filepath.Join(r.common, "refs", "heads", name), 1) != "" ||
		strings.Contains(startOf(filepath.Join(r.common, "packed-refs"), refsBytes), " refs/heads/"+name+"\n")
}

var originURL = regexp.MustCompile(`^[^\[]*?\burl\s*=\s*(?:[a-z+]+://)?(?:\S*@)?([\w.-]+)(?::\d+/|[:/])/?([^\s?#"]+)`)

// remote returns the host and path of origin, which are the same however it is reached, and never a token that its address holds.
func (r repository) remote() string {
	_, section, found := strings.Cut(startOf(filepath.Join(r.common, "config"), configBytes), `[remote "origin"]`)
	parts := originURL.FindStringSubmatch(section)
	// A host of one letter is a drive, and dots are a relative path.
	if !found || parts == nil || len(strings.Trim(parts[1], ".")) < 2 {
		return ""
	}
	return strings.ToLower(parts[1] + "/" + strings.TrimSuffix(strings.TrimSuffix(parts[2], "/"), ".git"))
}

// made returns when git made the repository, or zero. It writes this file then, and never again.
func (r repository) made() time.Time {
	info, err := os.Stat(filepath.Join(r.common, "description"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// marks returns what tells this repository from others wherever it is moved, the surest first: the moment at which git made
// it, and the first entry of its log, which a copy keeps too.
func (r repository) marks() (marks []string) {
	if made := r.made(); !made.IsZero() {
		marks = append(marks, fmt.Sprintf("made %x", made.UnixMicro()))
	}
	if first, _, whole := strings.Cut(startOf(filepath.Join(r.common, "logs", "HEAD"), pointerBytes), "\n"); whole {
		marks = append(marks, fmt.Sprintf("log %.8x", sha256.Sum256([]byte(first))))
	}
	return marks
}

// Checkout returns the top of the checkout that dir is in and the path of its info/exclude, or nothing.
func Checkout(dir string) (top, exclude string) {
	for {
		if repo, found := repositoryAt(dir); found {
			return dir, filepath.Join(repo.common, "info", "exclude")
		}
		if filepath.Dir(dir) == dir {
			return "", ""
		}
		dir = filepath.Dir(dir)
	}
}
