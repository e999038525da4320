//go:build unix

package e2e

import (
	"os"
	"testing"
)

func TestFailuresGiveCauseAndNextStep(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.write("odd.json", `{"widgets": [{"size": 3}]}`)
	for _, c := range []struct {
		says string
		args []string
	}{
		{"Did you mean this?", []string{"recal"}},
		{"unknown flag: --bad", []string{"list", "--bad"}},
		{"unknown command", []string{"block", "make"}},
		{"unknown command", []string{"help", "nothing"}},
		{"unknown command", []string{"completion", "tcsh"}},
		{"takes CLIENT BLOCK read|write", []string{"grant", "zed"}},
		{"Put quotes", []string{"block", "create", "my", "work"}},
		{"Put -- before", []string{"remember", "-5 degrees outside"}},
		{"no text", []string{"remember", " "}},
		{`Did you mean "personal"?`, []string{"remember", "--block", "persnal", "Rent is 900"}},
		{"--block is empty", []string{"remember", "--block", "", "Rent is 900"}},
		{"--home is empty", []string{"list", "--home", ""}},
		{"cannot use its folder", []string{"list", "--home", "odd.json/vault"}},
		{"already a Block", []string{"block", "create", " Personal "}},
		{"No name", []string{"block", "delete", ""}},
		{"not a time", []string{"recall", "--as-of", "whenever", "rent"}},
		{"--only memories", []string{"recall", "--only", "notes", "rent"}},
		{"No memory has that id", []string{"forget", "0badc0de"}},
		{"not a right", []string{"grant", "zed", "personal", "own"}},
		{"no file or folder", []string{"ingest", "missing.jsonl"}},
		{"odd.json", []string{"ingest", "odd.json"}},
		{"no such ingest", []string{"ingest", "--undo", "last"}},
		{"Did you mean cursor?", []string{"connect", "cursr"}},
		{"takes 1 argument", []string{"config", "get", "budget", "900"}},
		{"--all", []string{"inbox", "accept"}},
		{"no copy", []string{"rollback"}},
	} {
		got := m.fails(c.args...)
		contains(t, got.stderr, c.says)
		contains(t, got.stdout, `{"error":{"code":`, `"message":`, `"hint":`)
	}
	equal(t, "memories stored by failures", m.memories(), nil)
}

func TestResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	m := newMachine(t)
	got := m.spawn(m.command("sh", "-c", "cairn block > /dev/full")).wait()
	equal(t, "status", got.status, 1)
	contains(t, got.stderr, "no space left")
}
