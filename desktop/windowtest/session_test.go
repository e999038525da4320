//go:build windowtest

package windowtest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

// patience bounds every wait. It is far above what any takes.
const patience = 90 * time.Second

// A session is a throw-away desktop login: a display, a home folder and a vault. Its bus address leads nowhere until startBus.
type session struct {
	*testing.T
	folder string
	env    []string
	reader *dbus.Conn
}

func newSession(t *testing.T) *session {
	t.Helper()
	// Not t.TempDir, whose long names overflow a socket's path.
	folder, err := os.MkdirTemp("", "cairn-window-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	s := &session{T: t, folder: folder}
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "XDG_RUNTIME_DIR=" + folder, "LANG=C.UTF-8",
		"CAIRN_HOME=" + s.vault(), "CAIRN_MODELS=" + built("cache/models"), "CAIRN_CURATOR=off",
		"HF_HUB_OFFLINE=1", "AT_SPI_BUS_ADDRESS=unix:path=" + filepath.Join(folder, "reader"),
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(folder, "bus"),
		"DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + filepath.Join(folder, "no-system-bus"),
	}
	t.Cleanup(func() { _ = s.command(built("bin/cairn"), "stop").Run() })
	s.reader = s.newBus("reader")
	display := s.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", "1280x860x24", "-fbdir", folder, "-nolisten", "tcp", "-noreset")
	s.env = append(s.env, "DISPLAY=:"+display)
	ready := filepath.Join(folder, "openbox-ready")
	s.start(s.command("openbox", "--sm-disable", "--startup", fmt.Sprintf("touch %q", ready)))
	s.await("the window manager", func() bool { _, err := os.Stat(ready); return err == nil })
	return s
}

func (s *session) vault() string { return filepath.Join(s.folder, "my vault") }

func built(path string) string {
	abs, _ := filepath.Abs(filepath.Join("..", "..", "build", path))
	return abs
}

func (s *session) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = s.env, s.folder
	return cmd
}

// run returns a program's output, and fails the test if the program does.
func (s *session) run(program string, args ...string) []byte {
	s.Helper()
	var complaint bytes.Buffer
	cmd := s.command(program, args...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s", cmd, err, &complaint)
	}
	return output
}

// A process runs until it ends or the test does.
type process struct {
	*exec.Cmd
	ended chan struct{}
	said  bytes.Buffer
}

func (s *session) start(cmd *exec.Cmd) *process {
	s.Helper()
	p := &process{Cmd: cmd, ended: make(chan struct{})}
	cmd.Stderr, cmd.WaitDelay = &p.said, time.Second
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	go func() {
		_ = cmd.Wait()
		close(p.ended)
	}()
	s.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		if <-p.ended; s.Failed() && p.said.Len() > 0 {
			s.Logf("%s said:\n%s", filepath.Base(cmd.Path), &p.said)
		}
	})
	return p
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// firstLine starts a server that prints a line when it is ready.
func (s *session) firstLine(program string, args ...string) string {
	s.Helper()
	cmd := s.command(program, args...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		s.Fatal(err)
	}
	s.start(cmd)
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		s.Fatalf("%s did not start: %v", program, err)
	}
	return strings.TrimSpace(line)
}

func (s *session) await(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s. The window says: %s", what, s.transcript())
		}
	}
}

func (s *session) awaitCleanExit(p *process) {
	s.Helper()
	s.await(filepath.Base(p.Path)+" to end", func() bool { return !p.running() })
	if !p.ProcessState.Success() {
		s.Fatalf("%s ended with %v", filepath.Base(p.Path), p.ProcessState)
	}
}

func (s *session) cairn(args ...string) []byte {
	s.Helper()
	return s.run(built("bin/cairn"), args...)
}

func (s *session) ownerPID() int {
	s.Helper()
	var status struct{ PID int }
	if err := json.Unmarshal(s.cairn("status", "--json"), &status); err != nil {
		s.Fatal(err)
	}
	return status.PID
}

// callTool makes one call through `cairn mcp`, and returns the reply.
func (s *session) callTool(client, tool string, arguments map[string]string) string {
	s.Helper()
	cmd := s.command(built("bin/cairn"), "mcp", "--client", client)
	requests, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if inErr != nil || outErr != nil {
		s.Fatal(inErr, outErr)
	}
	s.start(cmd)
	defer requests.Close()
	type object = map[string]any
	replies := bufio.NewScanner(output)
	for id, request := range []object{
		{"method": "initialize", "params": object{"protocolVersion": "2025-06-18", "clientInfo": object{"name": client, "version": "1"}}},
		{"method": "tools/call", "params": object{"name": tool, "arguments": arguments}},
	} {
		request["jsonrpc"], request["id"] = "2.0", id
		if err := json.NewEncoder(requests).Encode(request); err != nil || !replies.Scan() {
			s.Fatalf("no reply to %s: %v", request["method"], err)
		}
	}
	return replies.Text()
}

// getOverHTTP opens the HTTP port, and returns its answer to a client that is given a token.
func (s *session) getOverHTTP(client, path string) string {
	s.Helper()
	s.cairn("http", "on", "--port", "0")
	var made struct{ URL, Token string }
	if err := json.Unmarshal(s.cairn("token", "create", client, "--json"), &made); err != nil {
		s.Fatal(err)
	}
	request, err := http.NewRequestWithContext(s.Context(), http.MethodGet, made.URL+path, nil)
	if err != nil {
		s.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+made.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // the caller checks what came
	return string(body)
}
