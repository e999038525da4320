//go:build windowtest

package windowtest

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cairn/backend/client"
	"cairn/backend/home"
)

const serving = "Serving your AI tools"

func TestClosedWindowKeepsServingUntilTheTrayQuits(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	app := s.launch()
	tray.awaitState(serving)
	s.cairn("remember", "We chose Postgres for billing")
	s.cairn("grant", "editor", "personal", "read")

	s.closeWindow()
	if reply := s.callTool("editor", "recall", map[string]string{"query": "billing"}); !strings.Contains(reply, "Postgres") {
		t.Fatalf("with the window closed, recall gave %s", reply)
	}
	s.assertOwner(app)

	// What was written while the window was closed is there when it opens.
	tray.click("Open Cairn")
	s.await("the memory to be listed", func() bool { return s.shows(selectedRow) })

	tray.click("Quit")
	s.awaitCleanExit(app)
	s.assertNoOwner()
}

func TestSecondLaunchRaisesTheWindowWithoutABus(t *testing.T) {
	s := newSession(t)
	app := s.launch()
	s.closeWindow()

	s.awaitCleanExit(s.start(s.command(built("bin/cairn-desktop"))))
	s.awaitVault()
	s.assertOwner(app)

	if err := app.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	s.awaitCleanExit(app)
	s.assertNoOwner()
}

func TestStopCommandEndsTheAppThatOwnsTheVault(t *testing.T) {
	s := newSession(t)
	app := s.launch()
	s.cairn("stop")
	s.awaitCleanExit(app)
}

func TestAppAttachesToARunningOwner(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	s.cairn("remember", "We chose Postgres for billing")
	owner := s.ownerPID()

	app := s.launch()
	s.await("the owner's memory to be listed", func() bool { return s.shows(selectedRow) })
	tray.awaitState(serving)
	if now := s.ownerPID(); now != owner {
		t.Fatalf("the owner changed from %d to %d", owner, now)
	}

	s.cairn("stop")
	tray.awaitState("Not running")
	s.await("the window to offer a start", func() bool { return !s.shows(sidebar) && s.shows(accent) })
	s.assertNoOwner()

	owner = s.ownerPID()
	tray.awaitState(serving)
	s.awaitVault()
	tray.click("Quit")
	s.awaitCleanExit(app)
	if now := s.ownerPID(); now != owner {
		t.Fatalf("quitting an attached app replaced owner %d with %d", owner, now)
	}
}

func TestAppStaysOpenWhenANewerBuildTakesOver(t *testing.T) {
	s := newSession(t)
	newer := s.buildNewerCLI()
	app := s.launch()
	s.assertOwner(app)

	s.run(newer, "remember", "Written by the newer build")
	s.await("the memory to be listed", func() bool { return s.shows(selectedRow) })
	if owner := s.ownerPID(); owner == app.Process.Pid || !app.running() {
		t.Fatalf("owner %d, app %d (running: %t): want the app open and another owner", owner, app.Process.Pid, app.running())
	}
}

func TestAppWithoutADisplaySaysWhatToRun(t *testing.T) {
	s := newSession(t)
	cmd := s.command(built("bin/cairn-desktop"))
	cmd.Env = append(cmd.Env, "DISPLAY=")
	said, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(said), "cairn serve") || strings.Contains(string(said), "goroutine") {
		t.Fatalf("got %v, and:\n%s", err, said)
	}
}

func (s *session) assertOwner(app *process) {
	s.Helper()
	if owner := s.ownerPID(); owner != app.Process.Pid {
		s.Fatalf("process %d owns the vault, want the app, %d", owner, app.Process.Pid)
	}
}

// assertNoOwner asks by stopping it, since nearly every command would start one.
func (s *session) assertNoOwner() {
	s.Helper()
	if owner, err := client.Stop(s.Context(), home.Dir(s.vault())); !errors.Is(err, client.ErrNotRunning) {
		s.Fatalf("process %d was serving (%v), want none", owner.PID, err)
	}
}

func (s *session) buildNewerCLI() string {
	s.Helper()
	binary := filepath.Join(s.folder, "newer-cairn")
	build := exec.Command("go", "build", "-ldflags", "-X cairn/backend/version.number=999.0.0", "-o", binary, "cairn/backend/cmd/cairn")
	if output, err := build.CombinedOutput(); err != nil {
		s.Fatalf("%v\n%s", err, output)
	}
	return binary
}
