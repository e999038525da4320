// Package tray is Cairn's icon and menu in the system tray. A process has at most one.
package tray

import (
	"context"
	"slices"
	"sync"
	"time"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/wire"
	"cairn/desktop/host"
)

const (
	// An ingest changes the vault many times a second. The tray looks at most this often, and spends a tenth of its time on it.
	lookEvery = 300 * time.Millisecond
	restRatio = 9
	// lookAgain covers what changes without a write, such as the curator coming to rest.
	lookAgain = 3 * time.Second
	// promptEvery keeps a program that changes its name at each call from holding the window up.
	promptEvery = 30 * time.Second
)

// An App is what the tray can have the app do. Neither may block.
type App struct {
	// Show raises the window, and hands the page a choice if there is one.
	Show func(choice string)
	Quit func()
}

// A Tray shows the state of the service, and raises the window for a new client.
type Tray struct {
	service *client.Client
	app     App

	mu    sync.Mutex
	state host.State
	// interrupt ends the wait for a change in the vault.
	interrupt context.CancelFunc

	// waiting is nil until the service has first answered.
	waiting  []string
	prompted time.Time
}

// New returns a Tray that is not shown yet. Its client must not be one that starts a service.
func New(service *client.Client, app App) *Tray {
	return &Tray{service: service, app: app, state: host.State{Phase: host.Starting}, interrupt: func() {}}
}

// SetState tells the tray how the app stands to the vault. It never blocks.
func (t *Tray) SetState(state host.State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.state = state
	t.interrupt()
}

func (t *Tray) run(ctx context.Context) {
	m := newMenu(ctx, t)
	go t.follow(ctx, m.show)
}

// follow calls show after each change, until ctx ends.
func (t *Tray) follow(ctx context.Context, show func(view)) {
	var seen wire.Revision
	for ctx.Err() == nil {
		untilChanged, cancel := context.WithCancel(ctx)
		t.mu.Lock()
		state := t.state
		t.interrupt = cancel
		t.mu.Unlock()

		began := time.Now()
		v := t.look(ctx, state)
		show(v)
		time.Sleep(max(lookEvery, restRatio*time.Since(began)))
		if v.busy {
			time.AfterFunc(lookAgain, cancel)
		}
		var err error
		if seen, err = client.Call(untilChanged, t.service, api.Changes, wire.ChangesRequest{After: seen.Revision}); err != nil {
			// There is no service to say when it is back.
			sleep(untilChanged, lookAgain)
		}
		cancel()
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func (t *Tray) look(ctx context.Context, state host.State) view {
	if state.Phase != host.Owning && state.Phase != host.Attached {
		return viewWithoutService(state)
	}
	ctx = wire.Unattended(ctx)
	status, statusErr := client.Call(ctx, t.service, api.Status, wire.Nothing{})
	if status.Locked {
		return viewOf(status, nil)
	}
	list, listErr := client.Call(ctx, t.service, api.Blocks, wire.BlocksRequest{})
	if statusErr != nil || listErr != nil {
		return viewWithoutService(host.State{Phase: host.Starting})
	}
	t.promptForNewClients(status.WaitingClients)
	return viewOf(status, list.Blocks)
}

// promptForNewClients raises the window, whose page asks about every waiting client. Those that waited at launch are not new.
func (t *Tray) promptForNewClients(waiting []string) {
	isNew := func(name string) bool { return !slices.Contains(t.waiting, name) }
	if t.waiting != nil && slices.ContainsFunc(waiting, isNew) && (len(t.waiting) == 0 || time.Since(t.prompted) > promptEvery) {
		t.prompted = time.Now()
		t.app.Show("")
	}
	t.waiting = append([]string{}, waiting...)
}
