// Package host gives the desktop app a service: its own, or that of the process that already owns the vault.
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
	"cairn/backend/wire"
	"cairn/desktop/machine"
)

const (
	watchEvery = 500 * time.Millisecond
	// handOverWait is how long a newer binary has to start serving before the service counts as stopped.
	handOverWait = time.Minute
)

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

// Run returns when ctx ends, or when the user stops the service that this process runs. By then it has given up the vault.
func (h *Host) Run(ctx context.Context) error {
	defer h.starter.Close()
	defer h.watcher.Close()
	replaced := false
	for ctx.Err() == nil {
		h.set(State{Phase: Starting})
		var owner *daemon.Daemon
		// Once replaced, this build may be too old for the vault, and leaves it to the program on disk.
		err := daemon.ErrOwned
		if !replaced {
			owner, err = daemon.Start(ctx, h.home)
		}
		if errors.Is(err, daemon.ErrOwned) {
			// The starter's handshake also replaces an owner that is older than this build.
			_, err = client.Call(ctx, h.starter, api.Status, wire.Nothing{})
		}
		if owner != nil {
			h.set(State{Phase: Owning})
			var stop api.StopRequest
			stopWatching := client.WatchForUpgrade(h.home, h.binary)
			stop, err = owner.Run(ctx)
			if stopWatching(); ctx.Err() != nil || (err == nil && !stop.Upgrade) {
				return err
			}
			replaced = stop.Upgrade
			h.set(State{Phase: Starting})
		}
		if err != nil {
			h.set(failed(err))
		}
		h.watch(ctx)
	}
	return nil
}

// watch follows other processes' services as they come and go, until Start is called or ctx ends.
func (h *Host) watch(ctx context.Context) {
	began := time.Now()
	var seen wire.Revision
	for {
		var err error
		seen, err = client.Call(ctx, h.watcher, api.Changes, wire.ChangesRequest{After: seen.Revision})
		switch phase := h.State().Phase; {
		case ctx.Err() != nil:
			return
		case err == nil:
			h.set(State{Phase: Attached})
		case phase == Attached, phase == Starting && time.Since(began) > handOverWait:
			h.set(State{Phase: Stopped})
		}
		select {
		case <-ctx.Done():
			return
		case <-h.starts:
			return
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
// another process's service that has stopped. A read may be the window refreshing itself, and never does.
func (h *Host) RoundTrip(request *http.Request) (*http.Response, error) {
	reads := request.Method == http.MethodGet || request.URL.Path == api.Recall.Path
	if phase := h.State().Phase; !reads && (phase == Attached || phase == Stopped) {
		return h.starter.RoundTrip(request)
	}
	return h.watcher.RoundTrip(request)
}
