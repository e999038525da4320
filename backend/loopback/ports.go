// Package loopback opens the ports that the user turns on: HTTP, for clients with a token, and the drop-in for OpenMemory.
//
// A port only establishes who is calling. It passes each call to the owner's socket as that client, so the service's
// access check decides the rest.
package loopback

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"net"
	"os"
	"sync"
	"time"

	"cairn/backend/client"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// choicesFile is outside the vault, so that a locked one can still be asked for.
const choicesFile = "ports.json"

// retryEvery is how often a port that is taken is tried again.
const retryEvery = 3 * time.Second

// A choice is what the user wants of a port.
type choice struct {
	On     bool `json:"on"`
	Number int  `json:"port"`
}

var (
	names    = []string{wire.HTTPPort, wire.OpenMemoryPort}
	defaults = map[string]choice{wire.HTTPPort: {Number: 7419}, wire.OpenMemoryPort: {Number: 8765}}
)

// Ports implements wire.Ports. It is safe for concurrent use.
type Ports struct {
	home    home.Dir
	log     *slog.Logger
	service *client.Client

	mu       sync.Mutex
	choices  map[string]choice
	open     map[string]*port
	problems map[string]error
	retry    *time.Timer
	closed   bool
}

// New reads which ports the user has turned on. It opens none.
func New(dir home.Dir, log *slog.Logger) *Ports {
	p := &Ports{
		home: dir, log: log, service: client.New(dir, ""), choices: maps.Clone(defaults),
		open: map[string]*port{}, problems: map[string]error{},
	}
	stored, err := os.ReadFile(dir.Join(choicesFile))
	if err == nil {
		err = json.Unmarshal(stored, &p.choices)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) || p.choices == nil {
		p.choices = maps.Clone(defaults)
		p.problems[wire.HTTPPort] = memory.Errorf(memory.Damaged, "%s cannot be read, so no port is open.", dir.Join(choicesFile)).
			WithHint("`cairn http on` or `cairn http off` writes it afresh.")
	}
	return p
}

// Open opens the ports that are on. One that is taken stops nothing, and is tried again until it is free.
func (p *Ports) Open() {
	p.mu.Lock()
	defer p.mu.Unlock()
	waiting := false
	for _, name := range names {
		if p.closed || !p.choices[name].On || p.open[name] != nil {
			continue
		}
		opened, err := p.listen(name, p.choices[name].Number)
		if err == nil {
			p.open[name] = opened
			delete(p.problems, name)
			continue
		}
		if p.problems[name] == nil {
			p.log.Warn("cannot open a port", "port", name, "error", err)
		}
		p.problems[name], waiting = err, true
	}
	if p.retry != nil {
		p.retry.Stop()
	}
	if waiting {
		p.retry = time.AfterFunc(retryEvery, p.Open)
	}
}

func (p *Ports) listen(name string, number int) (*port, error) {
	if name == wire.OpenMemoryPort {
		return listen(name, number, newOpenMemoryDoor(p.service))
	}
	return listen(name, number, newTokenDoor(p.service))
}

// List implements wire.Ports.
func (p *Ports) List() (list []wire.Port) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, name := range names {
		chosen := p.choices[name]
		if open := p.open[name]; open != nil {
			chosen.Number = open.number
		}
		info := wire.Port{Name: name, On: chosen.On, Number: chosen.Number, URL: wire.PortURL(chosen.Number)}
		if problem := p.problems[name]; problem != nil {
			info.Problem = problem.Error()
		}
		list = append(list, info)
	}
	return list
}

// Set implements wire.Ports.
func (p *Ports) Set(name string, on bool, number int) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return memory.Errorf(memory.Unavailable, "The service is stopping.").WithHint("Try again.")
	}
	old := p.open[name]
	var opened *port
	switch {
	case on && old != nil && old.number == number:
		return nil
	case on:
		if opened, err = p.listen(name, number); err != nil {
			return err
		}
		number = opened.number
	}
	choices := maps.Clone(p.choices)
	choices[name] = choice{on, number}
	if err := p.save(choices); err != nil {
		opened.close()
		return err
	}
	old.close()
	p.choices, p.open[name] = choices, opened
	delete(p.problems, name)
	return nil
}

func (p *Ports) save(choices map[string]choice) error {
	encoded, err := json.MarshalIndent(choices, "", "  ")
	if err == nil {
		err = home.WriteFile(p.home.Join(choicesFile), append(encoded, '\n'), 0o600)
	}
	if err != nil {
		return memory.Errorf(memory.Unavailable, "The choice of ports cannot be saved: %w.", err).
			WithHint("Check that you can write to %s.", p.home)
	}
	return nil
}

// HangUp implements wire.Ports.
func (p *Ports) HangUp(digest string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if open := p.open[wire.HTTPPort]; open != nil {
		open.door.(*tokenDoor).hangUp(digest)
	}
}

// Listeners returns those of the open ports.
func (p *Ports) Listeners() (listeners []net.Listener) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, open := range p.open {
		if open != nil {
			listeners = append(listeners, open.listeners...)
		}
	}
	return listeners
}

// Close closes the ports, which stay on for the next owner of the vault.
func (p *Ports) Close() {
	p.mu.Lock()
	open := p.open
	p.closed, p.open = true, nil
	if p.retry != nil {
		p.retry.Stop()
	}
	p.mu.Unlock()
	for _, each := range open {
		each.close()
	}
	p.service.Close()
}
