package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"cairn/backend/memory"
)

func TestRulesGoByGitRootAndNotByName(t *testing.T) {
	top := resolve(t.TempDir())
	t.Setenv("HOME", top)
	at := func(path string) string { return filepath.Join(top, filepath.FromSlash(path)) }
	git := func(dir string, args ...string) {
		t.Helper()
		if err := os.MkdirAll(at(dir), 0o700); err != nil {
			t.Fatal(err)
		}
		args = append([]string{"-C", at(dir), "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	for _, repository := range []string{".", "clientA/api", "clientB/api", "clientB/secret", "clientA/api/vendor/lib"} {
		git(repository, "init")
	}
	git("clientA/api", "commit", "--allow-empty", "-m", "first")
	git("clientA/api", "worktree", "add", at("clientB/worktree-of-a"))
	if err := os.Symlink(at("clientA/api"), at("link")); err != nil {
		t.Fatal(err)
	}

	rules := []memory.Rule{
		{Project: Locate(at("link/src"), nil).Root(), BlockID: "A"},
		{Project: Locate(at("clientB"), nil).Root(), BlockID: "B"},
		{Project: Locate(at("clientB/secret"), nil).Root(), BlockID: "excluded"},
	}
	for folder, want := range map[string]memory.ID{
		"clientA/api": "A", "clientA/api/since/deleted": "A", "clientA/api/vendor/lib": "A", "link": "A",
		"clientB/worktree-of-a": "A", "clientB/worktree-of-a/src": "A",
		"clientB/api": "B", "clientB/gone": "B", "clientB/secret/x": "excluded",
		"clientA/api-v2": "", "clientA": "", ".": "",
	} {
		var got memory.ID
		if rule := Locate(at(folder), nil).Rule(rules); rule != nil {
			got = rule.BlockID
		}
		if got != want {
			t.Errorf("%s is in %q, want %q", folder, got, want)
		}
	}
	if rule := Locate("api", nil).Rule(rules); rule != nil {
		t.Errorf("a bare name matched %v", rule)
	}
}
