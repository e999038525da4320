// Package projecttest makes real git repositories for tests.
package projecttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Folder returns a new folder whose path has no links in it.
func Folder(tb testing.TB) string {
	tb.Helper()
	folder, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	return folder
}

// Git runs git in a folder, without the user's own settings.
func Git(tb testing.TB, dir string, args ...string) {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		tb.Skip("git is not installed")
	}
	cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Ada", "-c", "user.email=ada@example.org"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// Repository makes one under a folder, on the branch main, and returns its path.
func Repository(tb testing.TB, under, name string) string {
	tb.Helper()
	Git(tb, under, "init", "-b", "main", name)
	root := filepath.Join(under, name)
	// Two first commits of one second would otherwise be the same commit.
	Git(tb, root, "commit", "--allow-empty", "-m", time.Now().String())
	return root
}

// Rename moves a folder to another name beside it, and returns its new path.
func Rename(tb testing.TB, folder, name string) string {
	tb.Helper()
	to := filepath.Join(filepath.Dir(folder), name)
	if err := os.Rename(folder, to); err != nil {
		tb.Fatal(err)
	}
	return to
}
