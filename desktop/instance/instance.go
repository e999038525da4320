// Package instance keeps the app to one process for each vault. It uses a file lock and an
// owner-only socket, where Wails's own lock would need D-Bus.
package instance

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/gofrs/flock"

	"cairn/backend/home"
	"cairn/backend/socket"
)

const (
	// claimWait covers a first process that is still starting, or is quitting.
	claimWait  = 20 * time.Second
	claimRetry = 50 * time.Millisecond
)

// The reasons why this process should open no window.
var (
	ErrRaised = errors.New("the window of another process was raised")
	ErrSilent = errors.New("the app is already open and does not answer: quit it from the tray, or end its process")
)

// An Instance is this process's claim to be the vault's one app.
type Instance struct {
	lock     *flock.Flock
	listener net.Listener
}

// Claim makes this process the app, which calls raise whenever it is launched again.
// If another process is, Claim asks it to raise its window and fails with ErrRaised.
func Claim(ctx context.Context, vault home.Dir, raise func()) (*Instance, error) {
	// A folder of its own gives it a lock and a socket apart from the service's.
	dir := home.Dir(vault.Join("desktop"))
	if err := dir.Create(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, claimWait)
	defer cancel()
	lock := flock.New(dir.Lock())
	for ; ctx.Err() == nil; time.Sleep(claimRetry) {
		locked, err := lock.TryLock()
		switch {
		case err != nil:
			return nil, err
		case locked:
			return listen(dir, lock, raise)
		case knock(ctx, dir):
			return nil, ErrRaised
		}
	}
	return nil, ErrSilent
}

func listen(dir home.Dir, lock *flock.Flock, raise func()) (*Instance, error) {
	listener, err := socket.Listen(dir)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			raise()
			_, _ = conn.Write([]byte{1}) // a launch that hears nothing knocks again
			_ = conn.Close()
		}
	}()
	return &Instance{lock, listener}, nil
}

// knock reports whether the app answered.
func knock(ctx context.Context, dir home.Dir) bool {
	conn, err := socket.Dial(ctx, dir)
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_, err = conn.Read(make([]byte, 1))
	return err == nil
}

// StopAnswering makes a later launch wait for this process to end, and then open a window of its own.
func (i *Instance) StopAnswering() { _ = i.listener.Close() }

// Release gives up the claim.
func (i *Instance) Release() {
	i.StopAnswering()
	_ = i.lock.Close()
}
