//go:build unix

package e2e

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"cairn/backend/home"
	"cairn/backend/socket"
)

func TestTenCommandsAtOnceShareOneOwner(t *testing.T) {
	m := newMachine(t)
	var writers, askers []*process
	for i := range 5 {
		writers = append(writers, m.start(nil, "remember", "Shelf "+strconv.Itoa(i)+" is full"))
		askers = append(askers, m.start(nil, "status", "--json"))
	}
	for i, asker := range askers {
		equal(t, "errors", writers[i].wait().stderr, "")
		equal(t, "owner", int(gjson.Get(asker.wait().stdout, "pid").Int()), m.owner())
	}
	equal(t, "memories", len(m.memories()), len(writers))
	equal(t, "services", m.running("serve"), 1)
}

func TestServeAndStop(t *testing.T) {
	m := newMachine(t)
	equal(t, "stopped before any start", m.json("stop").Get("stopped").Bool(), false)
	serve := func() *process {
		p := m.start(nil, "serve")
		eventually(t, "it serves", func() bool { return strings.Contains(p.stderr.String(), "Serving") })
		equal(t, "owner", m.owner(), p.Process.Pid)
		return p
	}
	first := serve()
	contains(t, m.fails("serve").stderr, "already running", "cairn stop")
	equal(t, "stopped", int(m.json("stop").Get("pid").Int()), first.Process.Pid)
	equal(t, "status after stop", first.wait().status, 0)
	equal(t, "status after Ctrl+C", serve().interrupt().status, 0)
	equal(t, "stopped again", m.json("stop").Get("stopped").Bool(), false)
}

func TestServiceKeepsNoPipeOfItsStarter(t *testing.T) {
	m := newMachine(t)
	r, w := m.pipe()
	cmd := m.command(binary, "status")
	// As a shell passes the pipe of >(...), and make that of its job server.
	cmd.ExtraFiles = []*os.File{w}
	equal(t, "status", m.spawn(cmd).wait().status, 0)
	must(t, w.Close())
	must(t, r.SetReadDeadline(time.Now().Add(patience)))
	_, err := io.ReadAll(r)
	must(t, err)
}

func TestNewerBinaryTakesOver(t *testing.T) {
	older := newMachine(t)
	newer := older.with()
	newer.binary = newerBinary(t)
	older.json("remember", "Rent is 900")
	first := older.owner()

	equal(t, "memories", newer.memories(), []string{"Rent is 900"})
	older.awaitExit(first)
	second := newer.owner()
	equal(t, "version that the older one reaches", older.json("status").Get("version").String(), "9.0.0")
	equal(t, "owner", older.owner(), second)
}

func TestServiceEndsWithItsHome(t *testing.T) {
	m := newMachine(t)
	m.json("wait")
	owner := m.owner()
	must(t, os.RemoveAll(m.vault))
	m.awaitExit(owner)
	if _, err := os.Stat(m.vault); !os.IsNotExist(err) {
		t.Errorf("the folder came back: %v", err)
	}
}

func TestWriteAfterRemovingTheHomeGoesToANewVault(t *testing.T) {
	m := newMachine(t)
	// So long that the socket lies outside it, and outlives it.
	m.useVault(m.path(strings.Repeat("long", 30)))
	m.json("remember", "Rent is 900")
	m.json("wait")
	first := m.owner()
	must(t, os.RemoveAll(m.vault))
	m.json("remember", "Rent is 950")
	m.awaitExit(first)
	m.kill(m.owner())
	equal(t, "memories", m.memories(), []string{"Rent is 950"})
	m.json("verify")
}

func TestRemovedSocketComesBack(t *testing.T) {
	m := newMachine(t)
	owner := m.owner()
	must(t, os.Remove(socket.Address(home.Dir(m.vault))))
	equal(t, "owner", m.owner(), owner)
}

func TestCommandLinksNoGUILibrary(t *testing.T) {
	t.Parallel()
	modules, err := exec.Command("go", "version", "-m", binary).Output()
	must(t, err)
	contains(t, string(modules), "cobra")
	lacks(t, string(modules), "wailsapp", "fyne.io")
	needs(t, "ldd")
	libraries, err := exec.Command("ldd", binary).Output()
	must(t, err)
	lacks(t, string(libraries), "gtk", "webkit", "X11", "wayland")
}
