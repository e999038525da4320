// Package host gives the desktop app a service: one that it starts, or the one that is already running.
// The service is always another process, so that a lock can end the process that held the keys and leave the window open.
package host

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/daemon"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
	"cairn/desktop/machine"
)

const watchEvery = 500 * time.Millisecond

// A Host keeps the app connected to one vault. It is safe for concurrent use.
type Host struct {
	home   home.Dir
	binary string
	// starter starts a service when there is none. watcher never does.
	starter, watcher *client.Client
	starts           chan struct{}
	changed          func(State)

	mu    sync.Mutex
	state State
}

// New returns a Host that calls changed, which must not block, with each new state.
// binary is the command-line program, or empty if there is none.
func New(dir home.Dir, binary string, changed func(State)) *Host {
	return &Host{
		home: dir, binary: binary, starter: client.New(dir, binary), watcher: client.New(dir, ""),
		starts: make(chan struct{}, 1), changed: changed, state: State{Phase: Starting},
	}
}

// Machine returns the handler for this machine's AI tools, histories and files.
func (h *Host) Machine() http.Handler { return machine.Handler(h.home, h.binary) }

// BinaryBeside returns the command-line program in this executable's folder, or "" if it is not there.
func BinaryBeside() string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	binary := filepath.Join(filepath.Dir(self), "cairn")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if _, missing := os.Stat(binary); err != nil || missing != nil {
		return ""
	}
	return binary
}

// Run returns when ctx ends, or when the user stops the service that the app started. By then that service has given up the vault.
func (h *Host) Run(ctx context.Context) error {
	defer h.starter.Close()
	defer h.watcher.Close()
	serving := Attached
	for ctx.Err() == nil {
		h.set(State{Phase: Starting})
		if started, err := h.connect(ctx); err != nil {
			h.set(failed(err))
		} else if started {
			serving = Owning
		}
		if stopped := h.watch(ctx, serving); stopped {
			return nil
		}
	}
	if serving == Owning {
		if _, err := client.Stop(context.WithoutCancel(ctx), h.home); !errors.Is(err, client.ErrNotRunning) {
			return err
		}
	}
	return nil
}

// connect starts a service if there is none. Its handshake also replaces one that is older than this build.
func (h *Host) connect(ctx context.Context) (started bool, err error) {
	_, err = client.Call(ctx, h.watcher, api.Status, wire.Nothing{})
	started = errors.Is(err, client.ErrNotRunning)
	if started && h.binary == "" {
		return false, memory.Errorf(memory.Unavailable, "The program cairn, which serves the vault, is not beside the app.").
			WithHint("Install Cairn again.")
	}
	_, err = client.Call(ctx, h.starter, api.Status, wire.Nothing{})
	return started, err
}

// watch follows services as they come and go, until Start is called, ctx ends, or the user stops the app's own.
func (h *Host) watch(ctx context.Context, serving Phase) (stopped bool) {
	var seen wire.Revision
	for {
		var err error
		seen, err = client.Call(ctx, h.watcher, api.Changes, wire.ChangesRequest{After: seen.Revision})
		switch {
		case ctx.Err() != nil:
			return false
		case err == nil:
			h.set(State{Phase: serving})
		case serving == Owning && daemon.WasStopped(h.home):
			return true
		case h.State().Phase != Failed && len(h.starts) == 0:
			h.set(State{Phase: Stopped})
		}
		select {
		case <-ctx.Done():
			return false
		case <-h.starts:
			return false
		case <-time.After(watchEvery):
		}
	}
}

// Start tries the vault again, if the service is stopped or failed. It does not wait for the outcome.
func (h *Host) Start() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.state.Phase != Stopped && h.state.Phase != Failed {
		return
	}
	h.setLocked(State{Phase: Starting})
	select {
	case h.starts <- struct{}{}:
	default:
	}
}

// RoundTrip implements http.RoundTripper. A write is something that the user just did, so it restarts
// a service that has stopped. A read may be the window refreshing itself, and never does.
func (h *Host) RoundTrip(request *http.Request) (*http.Response, error) {
	reads := request.Method == http.MethodGet || request.URL.Path == api.Recall.Path
	if phase := h.State().Phase; !reads && phase != Starting && phase != Failed {
		return h.starter.RoundTrip(request)
	}
	return h.watcher.RoundTrip(request)
}
