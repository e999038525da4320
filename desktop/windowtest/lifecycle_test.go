//go:build windowtest

package windowtest

import (
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"cairn/backend/client"
	"cairn/backend/home"
	"cairn/desktop/geometry"
)

const serving = "Serving your AI tools"

func TestClosedWindowKeepsServingUntilTheTrayQuits(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	app := s.launchWith("We chose Postgres for billing")
	tray.awaitState(serving)
	s.cairn("grant", "editor", "personal", "write")

	s.closeWindow()
	s.callTool("editor", "remember", map[string]string{"text": "Deploys freeze on Fridays"})
	if reply := s.callTool("editor", "recall", map[string]string{"query": "billing"}); !strings.Contains(reply, "Postgres") {
		t.Fatalf("with the window closed, recall gave %s", reply)
	}
	if reply := s.getOverHTTP("editor", "/v1/memories"); !strings.Contains(reply, "Postgres") {
		t.Fatalf("with the window closed, the HTTP port gave %s", reply)
	}
	s.assertOwner(app)

	// What was written while the window was closed is there when it opens.
	tray.click("Open Cairn")
	s.awaitVault()
	s.awaitText("Deploys freeze on Fridays")

	tray.click("Quit")
	s.awaitCleanExit(app)
	s.assertNoOwner()
}

func TestSecondLaunchRaisesTheWindowWithoutABus(t *testing.T) {
	s := newSession(t)
	app := s.launch()
	s.closeWindow()

	s.awaitCleanExit(s.startApp())
	s.awaitVault()
	s.assertOwner(app)

	if err := app.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	s.awaitCleanExit(app)
	s.assertNoOwner()
}

func TestWindowRemembersItsSize(t *testing.T) {
	s := newSession(t)
	app := s.launch()
	s.run("xdotool", "windowsize", "--sync", s.window(), "940", "620")
	s.await("the size to be saved", func() bool { return geometry.Load(home.Dir(s.vault())).Width == 940 })
	s.press("ctrl+q")
	s.awaitCleanExit(app)

	s.launch()
	if size := s.windowImage().Rect.Size(); size != image.Pt(940, 620) {
		t.Fatalf("the window opened at %v, want 940 by 620", size)
	}
}

func TestLoginEntryStartsTheAppInTheTray(t *testing.T) {
	s := newSession(t)
	tray := s.startBus()
	app := s.launchWith("We chose Postgres for billing")
	tray.awaitState(serving)
	s.press("ctrl+comma")
	s.activate("Start at login")
	var entry []byte
	s.await("the entry", func() bool {
		entry, _ = os.ReadFile(filepath.Join(s.folder, ".config", "autostart", "cairn.desktop"))
		return entry != nil
	})
	tray.click("Quit")
	s.awaitCleanExit(app)

	// A login knows nothing of CAIRN_HOME.
	command := regexp.MustCompile(`(?m)^Exec=(.*)$`).FindSubmatch(entry)[1]
	app = s.start(s.command("sh", "-c", "unset CAIRN_HOME; exec "+string(command)))
	tray.forgetIcon()
	tray.awaitState(serving)
	s.assertOwner(app)
	s.await("no window", func() bool { return s.window() == "" })
	tray.click("Open Cairn")
	s.awaitVault()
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
	s.awaitText("We chose Postgres")
	tray.awaitState(serving)
	if now := s.ownerPID(); now != owner {
		t.Fatalf("the owner changed from %d to %d", owner, now)
	}

	s.cairn("stop")
	tray.awaitState("Not running")
	s.awaitText("Cairn is not running")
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
	app := s.launchWith("Written by this build")
	s.assertOwner(app)
	older := s.ownerPID()

	s.run(newer, "remember", "Written by the newer build")
	s.awaitText("Written by the newer build")
	if owner := s.ownerPID(); owner == older || !app.running() {
		t.Fatalf("owner %d, before %d (app running: %t): want the app open and another owner", owner, older, app.running())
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

// assertOwner checks that the service is a process that the app started.
func (s *session) assertOwner(app *process) {
	s.Helper()
	parent := strings.TrimSpace(string(s.run("ps", "-o", "ppid=", "-p", strconv.Itoa(s.ownerPID()))))
	if parent != strconv.Itoa(app.Process.Pid) {
		s.Fatalf("process %s started the service, want the app, %d", parent, app.Process.Pid)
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
