//go:build unix

package e2e

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// patience bounds every wait. It is far above what any takes, so that a busy machine fails nothing.
const patience = time.Minute

// A machine is one user's account: a home folder, a vault and an environment that has nothing of the developer's.
type machine struct {
	*testing.T
	// root is the folder that all else lies in.
	root                string
	binary, home, vault string
	env                 []string
}

// newMachine also makes the test a parallel one, and stops its service at the end.
func newMachine(t *testing.T) *machine {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	m := &machine{T: t, root: home, binary: binary, home: home, vault: filepath.Join(home, "vault"), env: environment(home)}
	t.Cleanup(func() { stopService(m.env) })
	return m
}

func environment(home string) []string {
	dependOnSources()
	env := []string{
		"HOME=" + home, "CAIRN_HOME=" + filepath.Join(home, "vault"), "CAIRN_MODELS=" + modelsDir, "CAIRN_LLAMA_LIB=" + libDir,
		"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH"), "HF_HUB_OFFLINE=1", "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1",
		// It adds memories in its own time. The tests that are about it turn it on, and wait for it.
		"CAIRN_CURATOR=off",
	}
	// On a desktop, Cairn would find the developer's own keychain without being told.
	if _, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid())); err == nil {
		env = append(env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(home, "no-bus"))
	}
	return env
}

func stopService(env []string) {
	stop := exec.Command(binary, "stop")
	stop.Env = env
	_ = stop.Run()
}

// setenv adds to the environment, in which the last value of a name counts.
func (m *machine) setenv(settings ...string) { m.env = append(slices.Clip(m.env), settings...) }

func (m *machine) useVault(path string) {
	m.vault = path
	m.setenv("CAIRN_HOME=" + path)
}

// withoutEmbedder spares a test of many texts their embedding.
func (m *machine) withoutEmbedder() *machine {
	m.setenv("CAIRN_MODELS=" + m.path("models"))
	return m
}

// with returns the same machine, with more in its environment.
func (m *machine) with(settings ...string) *machine {
	other := *m
	other.setenv(settings...)
	return &other
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) write(name, content string) string {
	m.Helper()
	must(m, os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	must(m, os.WriteFile(m.path(name), []byte(content), 0o644))
	return m.path(name)
}

func (m *machine) read(name string) string {
	m.Helper()
	content, err := os.ReadFile(m.path(name))
	must(m, err)
	return string(content)
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(m.Context(), patience)
	m.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = m.env, m.home, patience
	return cmd
}

func (m *machine) start(stdin io.Reader, args ...string) *process {
	m.Helper()
	cmd := m.command(m.binary, args...)
	cmd.Stdin = stdin
	return m.spawn(cmd)
}

func (m *machine) run(args ...string) outcome { return m.start(nil, args...).wait() }

// json runs a command that must succeed, and returns the one object that it prints.
func (m *machine) json(args ...string) gjson.Result {
	m.Helper()
	return m.jsonFrom("", args...)
}

func (m *machine) jsonFrom(stdin string, args ...string) gjson.Result {
	m.Helper()
	got := m.start(strings.NewReader(stdin), append([]string{"--json"}, args...)...).wait()
	if got.status != 0 || !isObject(got.stdout) {
		m.Fatalf("cairn %q: %+v", args, got)
	}
	return gjson.Parse(got.stdout)
}

// fails runs a command that must fail with a cause and a next step, and returns what it said.
func (m *machine) fails(args ...string) outcome {
	m.Helper()
	got := m.run(append(args, "--json")...)
	if got.status != 1 || !isObject(got.stdout) || strings.Count(got.stderr, "\n") < 2 {
		m.Fatalf("cairn %q should fail with one JSON object, a cause and a next step: %+v", args, got)
	}
	return got
}

func (m *machine) owner() int { return int(m.json("status").Get("pid").Int()) }

func (m *machine) memories(flags ...string) []string {
	return texts(m.json(append([]string{"list"}, flags...)...).Get("memories.#.text"))
}

func (m *machine) messages(block string) []string {
	return texts(m.json("messages", "--block", block).Get("messages.#.text"))
}
