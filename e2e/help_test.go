//go:build unix

package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryCommandHasExamples(t *testing.T) {
	m := newMachine(t)
	listed := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	visited := 0
	var visit func(path ...string)
	visit = func(path ...string) {
		visited++
		help := m.run(append(slices.Clip(path), "--help")...)
		equal(t, "status of help", help.status, 0)
		_, examples, _ := strings.Cut(help.stdout, "Examples:\n")
		examples, rest, _ := strings.Cut(examples, "\n\n")
		contains(t, examples, strings.Join(append([]string{"cairn"}, path...), " "))
		if slices.Contains(path, "completion") {
			return // cobra explains each shell itself
		}
		for _, child := range listed.FindAllStringSubmatch(rest, -1) {
			visit(append(slices.Clip(path), child[1])...)
		}
	}
	visit()
	if visited < 50 {
		t.Errorf("found only %d commands", visited)
	}
	if _, err := os.Stat(m.vault); !os.IsNotExist(err) {
		t.Errorf("asking for help made a vault: %v", err)
	}
}
