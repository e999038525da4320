package bundle

import (
	"bytes"
	"context"
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cairn/backend/memory"
)

func TestThePageShowsTextAsTextAndFetchesNothing(t *testing.T) {
	const markup = `"></p><script src=//example.org/x></script><img src=x onerror=alert(1)>`
	c := sample(markup)
	c.Blocks[0].Name, c.Blocks[0].Description, c.Messages[0].Speaker, c.Memories[0][0].Text = markup, markup, markup, markup+"!"
	c.Entities = []memory.Entity{{ID: memory.NewID(), BlockID: c.Blocks[0].ID, Name: markup}}
	page := string(contentOf(entriesOf(t, written(t, Zip, c)), pageName))
	if found := regexp.MustCompile(`<(script|img|link|iframe)|href="[^#]|url\(`).FindString(page); found != "" ||
		strings.Count(page, "&lt;script") != 10 {
		t.Errorf("found %q, and the text %d times, in %s", found, strings.Count(page, "&lt;script"), page)
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	formulas := []string{"=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\u200b=1", "＝1"}
	texts := append(slices.Clone(formulas), "a;=1", "Say \"hi\",\n=1", "1-1")
	data := written(t, CSV, sample(texts...))
	rows := must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, byteOrderMark))).ReadAll())(t)
	for i, text := range texts {
		if slices.Contains(formulas, text) {
			text = "'" + text
		}
		if row := rows[i+1]; row[2] != text || row[4] != text {
			t.Errorf("got %q, want %q as its text and its tag", row, text)
		}
	}
	if !bytes.Contains(data, []byte(`"a;=1"`)) {
		t.Error("a cell with a semicolon is not quoted")
	}
}

func TestNotesHaveNamesThatEverySystemTakes(t *testing.T) {
	texts := []string{
		"../../etc/passwd", `C:\con`, "CON", "nul.txt", "Com1", "Café", "Cafe\u0301", "CAFÉ",
		"café 2", "...", "a\x01<b>:*?|\"", "[[x]]#^ ", strings.Repeat("京", 200),
	}
	c := sample(texts...)
	c.Blocks[0].Name = "aux"
	folder, notes := filepath.Join(t.TempDir(), "notes"), written(t, Markdown, c)
	check(t, Unfold(t.Context(), bytes.NewReader(notes), int64(len(notes)), folder))
	unfit := regexp.MustCompile(`(?i)[<>:"\\|?*#^\[\]\x00-\x1f]|(^|/)(con|aux|nul|com1)([./]|$)|[. ](/|$)|(^|/)\.`)
	seen, links := map[string]bool{}, 0
	check(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if unfit.MatchString(path) || len(entry.Name()) > 80 || seen[memory.NameKey(path)] {
			t.Errorf("%q will not do everywhere", path)
		}
		seen[memory.NameKey(path)] = true
		for _, link := range regexp.MustCompile(`\[\[([^|\]]+)\|`).FindAllSubmatch(must(os.ReadFile(filepath.Join(folder, path)))(t), -1) {
			links++
			must(os.Stat(filepath.Join(folder, string(link[1])+".md")))(t)
		}
		return nil
	}))
	if len(seen) != len(texts)+2 || links != 2*len(texts)+1 {
		t.Errorf("got %d notes and %d links for %d memories, a conversation and a Block", len(seen), links, len(texts))
	}
}

func TestAnInterruptedFolderLeavesNothing(t *testing.T) {
	parent, notes := t.TempDir(), written(t, Markdown, sample("Rent is 900"))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := Unfold(stopped, bytes.NewReader(notes), int64(len(notes)), filepath.Join(parent, "notes")); err == nil ||
		len(must(os.ReadDir(parent))(t)) > 0 {
		t.Errorf("got %v, and left %v", err, must(os.ReadDir(parent))(t))
	}
}

func TestANoteEmbedsAndFetchesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"**Bold**, 1 < 2":                       "**Bold**, 1 < 2",
		"![](https://example.org/x) <iframe x>": "!&#91;](https://example.org/x) &lt;iframe x>",
		"```go\nvar a List<T>\n```\n<b>":        "```go\nvar a List<T>\n```\n&lt;b>",
		"- a\n  ```\n<img src=x>":               "- a\n```\n<img src=x>\n```",
		"~~~\n```\n~~~\r<img src=x>":            "~~~\n```\n~~~\n&lt;img src=x>",
	} {
		if got := plainMarkdown(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
