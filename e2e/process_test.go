//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// A process is a command whose output can be read while it runs.
type process struct {
	*exec.Cmd
	stdout, stderr transcript
}

type outcome struct {
	stdout, stderr string
	status         int
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// spawn starts cmd, which is killed at the end of the test.
func (m *machine) spawn(cmd *exec.Cmd) *process {
	m.Helper()
	p := &process{Cmd: cmd}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	if err := cmd.Start(); err != nil {
		m.Errorf("start %s: %v", cmd.Path, err)
	}
	return p
}

func (p *process) wait() outcome {
	_ = p.Wait() // the status says it
	return outcome{p.stdout.String(), p.stderr.String(), p.ProcessState.ExitCode()}
}

func (p *process) interrupt() outcome {
	_ = p.Process.Signal(os.Interrupt)
	return p.wait()
}

// pipe returns an input that stays open until the test closes it, or ends.
func (m *machine) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	must(m, err)
	m.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func (m *machine) awaitExit(pid int) {
	m.Helper()
	eventually(m, "the process ends", func() bool { return hasEnded(pid) })
}

// hasEnded takes a zombie for gone: in a container nobody may reap a detached process.
func hasEnded(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return len(state) == 0 || strings.Contains(string(state), "Z")
}

func (m *machine) kill(pid int) {
	m.Helper()
	if pid <= 1 {
		m.Fatalf("%d is no process of this test", pid)
	}
	must(m, syscall.Kill(pid, syscall.SIGKILL))
	m.awaitExit(pid)
}

// running counts the processes of this machine whose command line has these words.
func (m *machine) running(words string) (count int) {
	m.Helper()
	lines, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
	must(m, err)
	for line := range strings.Lines(string(lines)) {
		if strings.Contains(line, words) && strings.Contains(line, m.root+"/") {
			count++
		}
	}
	return count
}
