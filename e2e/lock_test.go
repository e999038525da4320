//go:build unix

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// awaitRuns waits until a foreground service has started so many times.
func (m *machine) awaitRuns(service *process, runs int) {
	m.Helper()
	eventually(m, "it serves", func() bool { return strings.Count(service.stderr.String(), "Serving") == runs })
}

func TestSocketAndPortStayOpenWhileALockReplacesTheService(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	service := m.start(nil, "serve")
	m.awaitRuns(service, 1)
	m.json("grant", "agent", "personal", "read")
	m.json("http", "on", "--port", "0")
	made := m.json("token", "create", "agent")
	ask := func() int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, made.Get("url").String()+"/v1/blocks", nil)
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+made.Get("token").String())
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	const locks = 5
	for range locks {
		m.json("lock")
		equal(t, "the port's answer while locked", ask(), http.StatusLocked)
		m.json("unlock")
		equal(t, "the port's answer after an unlock", ask(), http.StatusOK)
	}
	m.awaitRuns(service, 1+locks)
	m.json("lock")
	equal(t, "stopped", int(m.json("stop").Get("pid").Int()), service.Process.Pid)
	equal(t, "its status", service.wait().status, 0)
}

func TestIdleLockReplacesTheServiceAndAChangeOfKeysDoesNot(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	service := m.start(nil, "serve")
	defer service.interrupt()
	m.awaitRuns(service, 1)
	m.jsonFrom(passphrase, "passphrase", "set")
	m.json("config", "set", "lock-after", "1s")
	m.awaitRuns(service, 2)
	contains(t, m.fails("list").stderr, "locked")
}

func TestLockThatCannotBeNotedStillHolds(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	m.json("remember", "Rent is 900")
	if must(t, os.Chmod(m.vault, 0o500)); os.WriteFile(filepath.Join(m.vault, "probe"), nil, 0o600) == nil {
		t.Skip("this account can write to any folder")
	}
	defer func() { must(t, os.Chmod(m.vault, 0o700)) }()
	m.run("lock")
	contains(t, m.fails("list").stderr, "locked")
}
