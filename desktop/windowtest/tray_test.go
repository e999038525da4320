//go:build windowtest

package windowtest

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestTraySwitchesTheActiveBlockAndPausesCapture(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	s.launchWith("We chose Postgres for billing")
	s.closeWindow()
	s.cairn("block", "create", "side_project")
	s.cairn("grant", "editor", "personal", "write")
	s.cairn("grant", "editor", "side_project", "write")

	// A doubled underscore is how a menu spells one.
	tray.click("side__project")
	tray.awaitEntry("Active Block: side__project")
	want := []string{serving, "Quick Add…", "Active Block: side__project", "Pause Capture", "Lock", "Open Cairn", "Quit", "personal", "✓ side__project"}
	if got := tray.labels(); !slices.Equal(got, want) {
		t.Fatalf("the menu is %q, want %q", got, want)
	}
	if reply := s.callTool("editor", "remember", map[string]string{"text": "Tides are computed offline"}); !strings.Contains(reply, "side_project") {
		t.Fatalf("a connection with no project rule did not follow: %s", reply)
	}

	whileServing := tray.icon()
	tray.click("Pause Capture")
	tray.awaitState("Serving, with capture paused")
	if !bytes.Contains(s.cairn("status", "--json"), []byte(`"capture_paused":true`)) || tray.icon() == whileServing {
		t.Fatal("capture goes on, or the icon does not show the pause")
	}
	tray.click("✓ Pause Capture")
	tray.awaitState(serving)
	if tray.icon() != whileServing {
		t.Fatal("the icon still shows the pause")
	}

	tray.click("Quick Add…")
	s.typeMemory("Add sunrise to the daily view")
	if listed := s.cairn("list", "--json", "--block", "side_project"); !bytes.Contains(listed, []byte("Add sunrise")) {
		t.Fatalf("the active Block holds %s", listed)
	}
}

func TestNewClientRaisesAPromptThatNamesIt(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	s.launchWith("We chose Postgres for billing")
	tray.awaitState(serving)
	s.closeWindow()

	ask := func() string { return s.callTool("quill", "recall", map[string]string{"query": "billing"}) }
	if reply := ask(); strings.Contains(reply, "Postgres") {
		t.Fatalf("a client that nobody approved was given %s", reply)
	}
	s.awaitVault()
	s.awaitText("quill asks to use your memory")
	tray.awaitEntry("“quill” asks for access…")

	s.activate("Allow")
	s.await("the client to be let in", func() bool { return strings.Contains(ask(), "Postgres") })
	s.await("the tray to stop asking", func() bool { return !slices.Contains(tray.labels(), "“quill” asks for access…") })
}

func TestTrayShowsThatTheVaultIsLocked(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	keychain := tray.startKeychain()
	s.cairn("remember", "We chose Postgres for billing")
	s.cairn("stop")
	if err := keychain.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-keychain.ended

	s.startApp()
	tray.awaitState("The vault is locked")
}

func TestTrayLocksAndTheWindowUnlocks(t *testing.T) {
	const passphrase = "heron by the sluice"
	s := newSession(t)
	tray := s.startBus()
	s.launchWith("We chose Postgres for billing")
	s.cairn("grant", "editor", "personal", "read")
	set := s.command(built("bin/cairn"), "passphrase", "set")
	set.Stdin = strings.NewReader(passphrase)
	if said, err := set.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	tray.awaitState(serving)
	whileServing := tray.icon()
	s.closeWindow()

	tray.click("Lock")
	tray.awaitState("The vault is locked")
	if labels := strings.Join(tray.labels(), ", "); strings.Contains(labels, "personal") || tray.icon() == whileServing {
		t.Fatalf("the icon does not show the lock, or the menu names a Block: %s", labels)
	}
	ask := func() string { return s.callTool("editor", "recall", map[string]string{"query": "billing"}) }
	if reply := ask(); !strings.Contains(reply, "Ask the user to unlock") {
		t.Fatalf("a client is told %s", reply)
	}

	tray.click("Unlock…")
	s.awaitText("Your vault is locked")
	if s.says("Postgres") {
		t.Fatal("the locked window shows a memory")
	}
	s.run("xdotool", "windowactivate", "--sync", s.window(), "type", passphrase)
	s.press("Return")
	tray.awaitState(serving)
	s.awaitText("We chose Postgres for billing")
	if reply := ask(); !strings.Contains(reply, "Postgres") {
		t.Fatalf("after unlocking a client is told %s", reply)
	}
}
