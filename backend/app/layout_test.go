package app

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// goCommand runs the go command at the module's root.
func goCommand(t *testing.T, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = filepath.Join("..", "..")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// dependencies returns all that each package links, directly or not.
func dependencies(t *testing.T, pattern string) map[string][]string {
	t.Helper()
	output, err := goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, pattern)
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	all := map[string][]string{}
	for line := range strings.Lines(output) {
		if paths := strings.Fields(line); strings.HasPrefix(line, "cairn/") {
			all[paths[0]] = paths[1:]
		}
	}
	if len(all) == 0 {
		t.Fatalf("no package is in %s", pattern)
	}
	return all
}

func TestAFeatureThatImportsTheVaultDoesNotCompile(t *testing.T) {
	const vault = "cairn/backend/core/internal/vault"
	source, overlay := filepath.Join(t.TempDir(), "added.go"), filepath.Join(t.TempDir(), "overlay.json")
	added := must(filepath.Abs(filepath.Join("..", "features", "graph", "added.go")))(t)
	check(t, os.WriteFile(source, fmt.Appendf(nil, "package graph\n\nimport _ %q\n", vault), 0o600))
	check(t, os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": map[string]string{added: source}}))(t), 0o600))
	output, err := goCommand(t, "build", "-overlay", overlay, "./backend/features/graph")
	if err == nil || !strings.Contains(output, "use of internal package "+vault+" not allowed") {
		t.Errorf("got %v: %s", err, output)
	}
}

func TestNoFeatureImportsAnotherOrAPartThatHoldsTheVault(t *testing.T) {
	const root = "cairn/backend/features/"
	barred := []string{"cairn/backend/core/erase", "cairn/backend/core/snapshot", "cairn/backend/core/session"}
	featureOf := func(path string) string { return strings.Split(strings.TrimPrefix(path, root), "/")[0] }
	for feature, linked := range dependencies(t, root+"...") {
		for _, path := range linked {
			if slices.Contains(barred, path) || strings.HasPrefix(path, root) && featureOf(path) != featureOf(feature) {
				t.Errorf("%s imports %s", feature, path)
			}
		}
	}
}

func TestTheClientLinksNeitherSQLCipherNorYzma(t *testing.T) {
	links := func(pkg, library string) bool {
		return slices.ContainsFunc(dependencies(t, pkg)[pkg], func(path string) bool { return strings.Contains(path, library) })
	}
	for _, library := range []string{"sqlcipher", "yzma"} {
		if links("cairn/backend/client", library) {
			t.Errorf("the client links %s", library)
		}
		if !links("cairn/backend/app", library) {
			t.Errorf("no package is called %s, so this proves nothing", library)
		}
	}
}
