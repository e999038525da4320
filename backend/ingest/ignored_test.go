package ingest_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (s *store) noted() (texts []string) {
	for _, note := range s.notes {
		texts = append(texts, note.Text)
	}
	slices.Sort(texts)
	return texts
}

func TestAFolderIsReadWithoutWhatGitIgnores(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	top := t.TempDir()
	for name, content := range map[string]string{
		".git/info/exclude": "mine.md\n", ".gitignore": "out/\n*.txt\n!kept.txt\n/root.md\n", "docs/.gitignore": "draft*\n!wanted.txt\n",
		"inner/.git/HEAD": "",
	} {
		write(t, top, name, content)
	}
	for _, name := range strings.Fields(`a.md a.txt kept.txt mine.md root.md out/a.md draft.md inner/a.txt
		docs/root.md docs/draft.md docs/wanted.txt docs/a.txt docs/mine.md`) {
		write(t, top, name, name)
	}
	for input, want := range map[string]string{
		".": "a.md docs/root.md docs/wanted.txt draft.md inner/a.txt kept.txt", "docs": "docs/root.md docs/wanted.txt",
		"out": "out/a.md", "mine.md": "mine.md",
	} {
		if got := strings.Join(read(t, filepath.Join(top, input)).noted(), " "); got != want {
			t.Errorf("%s gave %q, want %q", input, got, want)
		}
	}
}

func TestWhatFramesATableIsNoMemory(t *testing.T) {
	for _, table := range []string{
		"Here it is:\n```csv\ntext,count\n-5 is cold,1\nTotal rainfall was low,2\n```\nAnything else?\n",
		"text,count\n'-5 is cold,1\nTotal rainfall was low,2\n,\nTotal,3\n",
		"id;text\n1;-5 is cold\n2;Total rainfall was low\nGrand total:;2\n(2 rows)\n",
		"| text | count |\n|---|--:|\n| -5 is cold | 1 |\n| Total rainfall was low | 2 |\n| **Total** | 3 |\n",
	} {
		if got := read(t, file(t, "a.csv", table)).noted(); !slices.Equal(got, []string{"-5 is cold", "Total rainfall was low"}) {
			t.Errorf("%q gave %q", table, got)
		}
	}
}
