//go:build windowtest

package windowtest

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

var screenshots = flag.String("screenshots", "", "save a picture of each screen in this folder")

func TestWindowDrawsTheVault(t *testing.T) {
	s := newSession(t)
	s.cairn("demo", "--save", s.vault())
	s.launch()
	s.awaitText(onHome)
	for _, screen := range []struct{ name, keys, says string }{
		{"review", "ctrl+2", "Audit logs are kept for 7 years"},
		{"inbox", "ctrl+3", "A weekend in the Douro"},
		{"projects", "g w", "Where it stands"},
		{"preview", "ctrl+4", "Read from"},
		{"timeline", "ctrl+5", "Replaced on"},
		{"graph", "ctrl+6", "Fit the graph"},
		{"clients", "ctrl+7", "Windsurf"},
		{"sources", "ctrl+8", "code/ledgerline"},
		{"settings", "ctrl+comma", "Start at login"},
		{"home", "ctrl+1", onHome},
	} {
		for _, key := range strings.Fields(screen.keys) {
			s.press(key)
		}
		s.awaitText(screen.says)
		if *screenshots != "" {
			s.savePicture(filepath.Join(*screenshots, screen.name+".png"))
		}
	}
}

func TestFirstRunLeadsToAMemoryThatLeavesNoTrace(t *testing.T) {
	const text = "The heron lands at dusk"
	s := newSession(t)
	s.startBus().startKeychain()
	app := s.launch()
	s.activate("Skip set-up")
	s.awaitGone("Skip set-up")

	s.press("ctrl+n")
	s.typeMemory(text)
	s.awaitText(onHome)
	if listed := s.cairn("list", "--json"); !bytes.Contains(listed, []byte(text)) {
		t.Fatalf("the vault holds %s, want %q", listed, text)
	}

	s.press("ctrl+q")
	s.awaitCleanExit(app)
	s.assertNoFileHolds(text)
}

func TestMemoryFromMCPAppearsInTheWindow(t *testing.T) {
	const text = "We chose Postgres for billing"
	s := newSession(t)
	s.launchWith("Deploys freeze on Fridays")
	s.cairn("grant", "editor", "personal", "write")
	if s.says(text) {
		t.Fatal("the window shows the memory before it is stored")
	}
	s.callTool("editor", "remember", map[string]string{"text": text})
	s.awaitText(text)
}

func TestCopyReachesTheSystemClipboard(t *testing.T) {
	s := newSession(t)
	s.cairn("remember", "--core", "Deploys freeze on Fridays")
	s.launch()
	s.press("ctrl+4")
	s.activate("Copy the context")
	s.awaitText("Copied")

	s.press("ctrl+1")
	s.press("ctrl+n")
	s.awaitDialog()
	s.press("ctrl+v")
	s.await("the context to be pasted", func() bool {
		return slices.ContainsFunc(s.elements(), func(e element) bool { return e.name == "Text" && strings.Contains(e.text, "Deploys freeze") })
	})
}

func TestSystemDialogChoosesAFileToAdd(t *testing.T) {
	s := newSession(t)
	notes := filepath.Join(s.folder, "the kiln's notes.md")
	if err := os.WriteFile(notes, []byte("The kiln firing is on 14 March\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	app := s.launchWith("Deploys freeze on Fridays")
	s.press("ctrl+8")
	s.activate("Choose files…")
	s.await("the dialog", func() bool { return s.windowTitled("Add files") != "" })
	s.run("xdotool", "windowactivate", "--sync", s.windowTitled("Add files"), "key", "ctrl+l", "type", notes)
	s.await("the note to be stored", func() bool {
		// The dialog ignores Enter until it has read the folder.
		s.run("xdotool", "key", "Return")
		return bytes.Contains(s.cairn("recall", "--json", "kiln"), []byte("14 March"))
	})

	// An open dialog does not keep the app from quitting.
	if s.windowTitled("Add files") == "" {
		s.activate("Choose files…")
	}
	s.await("the dialog", func() bool { return s.windowTitled("Add files") != "" })
	s.cairn("stop")
	s.awaitCleanExit(app)
}

func (s *session) awaitDialog() {
	s.Helper()
	s.await("a dialog to shade the window", func() bool { return s.window() != "" && !s.shows(sidebar) && s.says("Remember") })
}

func (s *session) typeMemory(text string) {
	s.Helper()
	s.awaitDialog()
	s.run("xdotool", "windowactivate", "--sync", s.window(), "type", text)
	s.press("Return")
	s.awaitText("Remembered in")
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
