//go:build windowtest

package windowtest

import (
	"bytes"
	"flag"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

var screenshot = flag.String("screenshot", "", "save a picture of the window in this file")

func TestWindowDrawsTheVault(t *testing.T) {
	s := newSession(t)
	s.startBus().startKeychain()
	s.addSampleData()
	s.launch()
	s.await("a selected memory", func() bool { return s.shows(selectedRow) })

	if *screenshot != "" {
		var picture bytes.Buffer
		// The details arrive after the list, so wait for a run of identical frames.
		steady := 0
		s.await("the window to settle", func() bool {
			before := bytes.Clone(picture.Bytes())
			picture.Reset()
			if err := png.Encode(&picture, s.windowImage()); err != nil {
				t.Fatal(err)
			}
			if steady++; !bytes.Equal(before, picture.Bytes()) {
				steady = 0
			}
			return steady == 2
		})
		if err := os.WriteFile(*screenshot, picture.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTypingInTheWindowRemembersAndLeavesNoTrace(t *testing.T) {
	const text = "The heron lands at dusk"
	s := newSession(t)
	app := s.launch()

	s.openNewMemory()
	s.run("xdotool", "type", text)
	s.press("Return")
	s.await("the memory to be listed", func() bool { return s.shows(selectedRow) })
	if listed := s.cairn("list", "--json"); !bytes.Contains(listed, []byte(text)) {
		t.Fatalf("the vault holds %s, want %q", listed, text)
	}

	for _, key := range []string{"ctrl+f", "Return", "Delete"} {
		s.press(key)
	}
	s.await("the memory to be forgotten", func() bool { return !s.shows(selectedRow) && s.shows(sidebar) })
	s.await("the memory to be restored", func() bool {
		s.press("ctrl+z")
		return s.shows(selectedRow)
	})

	s.press("ctrl+q")
	s.awaitCleanExit(app)
	s.assertNoFileHolds(text)
}

func TestMemoryFromMCPAppearsInTheWindow(t *testing.T) {
	s := newSession(t)
	s.launch()
	if s.shows(selectedRow) {
		t.Fatal("an empty vault shows a memory")
	}
	s.cairn("grant", "editor", "personal", "write")
	s.callTool("editor", "remember", map[string]string{"text": "We chose Postgres for billing"})
	s.await("the memory to be listed", func() bool { return s.shows(selectedRow) })
}

func TestCopyReachesTheSystemClipboard(t *testing.T) {
	s := newSession(t)
	s.cairn("remember", "Deploys freeze on Fridays")
	s.launch()
	s.await("the memory to be listed", func() bool { return s.shows(selectedRow) })

	before := s.footOfWindow()
	s.press("c")
	s.await("a notice of the copy", func() bool { return !bytes.Equal(before, s.footOfWindow()) })
	s.openNewMemory()
	s.run("xdotool", "type", "Pasted: ")
	s.press("ctrl+v")
	s.press("Return")
	s.await("the pasted text to be remembered", func() bool {
		return bytes.Contains(s.cairn("list", "--json"), []byte("Pasted: Deploys freeze on Fridays"))
	})
}

func (s *session) openNewMemory() {
	s.Helper()
	s.press("ctrl+n")
	s.await("the dialog to shade the window", func() bool { return !s.shows(sidebar) })
}

// assertNoFileHolds searches the whole account, the web view's folders included, in the encodings that WebKit stores.
func (s *session) assertNoFileHolds(text string) {
	s.Helper()
	var wide []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	err := filepath.WalkDir(s.folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(text)) || bytes.Contains(content, wide) {
			s.Errorf("%s holds remembered text", strings.TrimPrefix(path, s.folder))
		}
		return err
	})
	if err != nil {
		s.Fatal(err)
	}
}
