package session

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/internal/vault"
	"cairn/backend/home"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// drainGrace is how long calls have to finish by themselves when the vault is about to close.
const drainGrace = time.Second

// A Manager holds the application while the vault is unlocked, and nothing of the vault while it is locked.
// It is safe for concurrent use.
type Manager[A any] struct {
	// start makes the application of each opening.
	start   func(*Parts) A
	opts    core.Options
	started time.Time

	// turn is held by whatever opens or closes the vault, or changes its keys.
	turn     sync.Mutex
	guesses  guesses
	onLock   func()
	ended    bool
	unlocked core.ChangeFeed

	mu sync.Mutex
	// session is nil while the vault is locked or busy.
	session *session[A]
	// busy is set while calls must wait to learn whether the vault will be open, and then closed.
	busy chan struct{}
	// keyless is why a vault that the user did not lock could not be opened.
	keyless  error
	lockedAt time.Time
	idle     idleness

	stop    context.CancelFunc
	stopped chan struct{}
}

// A session is one opening of the vault.
type session[A any] struct {
	*Parts
	app   A
	calls sync.WaitGroup
	// closing ends when no more calls are let in, and closed when those still running must stop.
	closing, closed context.Context
	refuse          context.CancelFunc
	cut             context.CancelCauseFunc
}

// ErrReopening ends a call that was cut short by a rotation or a restore.
var ErrReopening = memory.Errorf(memory.Unavailable, "The vault was closed for a moment during the call.").
	WithHint("Try again: nothing is stored twice.")

// NewManager opens or creates the vault in opts.Home, unless it is locked or its key is out of reach.
// The caller must make sure that no other process has it open.
func NewManager[A any](ctx context.Context, opts core.Options, start func(*Parts) A) (*Manager[A], error) {
	opts = opts.WithDefaults()
	if err := settings.CheckCuratorMode(opts.Curator); err != nil {
		return nil, err
	}
	if err := vault.FinishRestore(string(opts.Home)); err != nil {
		return nil, err
	}
	m := &Manager[A]{start: start, opts: opts, started: opts.Clock(), lockedAt: opts.Clock(), stopped: make(chan struct{})}
	if !m.staysLocked() {
		err := m.open(ctx, nil)
		if memory.CodeOf(err) == memory.Locked {
			m.keyless = err
		} else if err != nil {
			return nil, err
		}
	}
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	m.stop = stop
	go m.lockWhenIdle(background)
	return m, nil
}

// Use runs call on the open application, which call must not keep. Its context ends when the vault is
// about to close. While the vault is locked, Use fails with memory.Locked.
func (m *Manager[A]) Use(ctx context.Context, call func(context.Context, A) error) error {
	if wire.IsUnattended(ctx) {
		return m.Observe(ctx, call)
	}
	m.lockIfIdle() // the computer may have slept through the moment
	m.retryKey(ctx)
	m.noteCall(+1, false)
	err := m.Observe(ctx, call)
	m.noteCall(-1, memory.CodeOf(err) != memory.Denied)
	return err
}

// Observe is Use for a call that is no sign of a user, such as a poll: it does not put off the idle lock.
func (m *Manager[A]) Observe(ctx context.Context, call func(context.Context, A) error) error {
	return m.observe(ctx, func(ctx context.Context, s *session[A]) error { return call(ctx, s.app) })
}

func (m *Manager[A]) observe(ctx context.Context, call func(context.Context, *session[A]) error) error {
	s, err := m.enter(ctx)
	if err != nil {
		return err
	}
	defer s.calls.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	err = call(ctx, s)
	if err != nil && s.closed.Err() != nil {
		return context.Cause(s.closed)
	}
	return err
}

// enter counts a call in. The caller must count it out.
func (m *Manager[A]) enter(ctx context.Context) (*session[A], error) {
	for {
		m.mu.Lock()
		s, busy, keyless := m.session, m.busy, m.keyless
		if s != nil {
			s.calls.Add(1)
		}
		m.mu.Unlock()
		switch {
		case s != nil:
			return s, nil
		case busy == nil && keyless != nil:
			return nil, keyless
		case busy == nil:
			return nil, errLocked
		}
		select {
		case <-busy:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// WhileClosed drains the calls, closes the vault, runs change, and opens the vault again with the
// keys as change left them, even if it failed. Other calls wait. It must not be called from inside Use.
func (m *Manager[A]) WhileClosed(ctx context.Context, change func(*keyring.Keys) error) error {
	return m.withKeys(func(*keyring.Keys) error { return m.whileClosed(ctx, change) })
}

// withKeys takes the turn, and runs change if the vault is open.
func (m *Manager[A]) withKeys(change func(*keyring.Keys) error) error {
	m.turn.Lock()
	defer m.turn.Unlock()
	if m.session == nil {
		return lists.FirstError(m.keyless, errLocked)
	}
	m.noteCall(0, true)
	return change(m.session.vault.Keys())
}

func (m *Manager[A]) whileClosed(ctx context.Context, change func(*keyring.Keys) error) error {
	defer m.holdCalls()()
	keys, err := m.close(ErrReopening)
	if err == nil {
		err = change(keys)
	}
	if openErr := m.open(context.WithoutCancel(ctx), keys); openErr != nil {
		m.opts.Log.Error("cannot open the vault again", "error", openErr)
		keys.Wipe()
		m.set(func() { m.keyless = openErr })
		return lists.FirstError(err, openErr)
	}
	return err
}

// holdCalls makes calls that find no session wait until release, rather than hear that the vault is locked.
func (m *Manager[A]) holdCalls() (release func()) {
	busy := make(chan struct{})
	m.set(func() { m.busy = busy })
	return func() {
		m.set(func() { m.busy = nil })
		close(busy)
	}
}

func (m *Manager[A]) set(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// open starts a session. With no keys, those of the keychain or key file are used.
func (m *Manager[A]) open(ctx context.Context, keys *keyring.Keys) error {
	opened, err := open(ctx, m.opts, keys)
	if err != nil {
		return err
	}
	s := &session[A]{Parts: opened, app: m.start(opened)}
	opened.Start(ctx)
	s.closing, s.refuse = context.WithCancel(context.Background())
	s.closed, s.cut = context.WithCancelCause(context.Background())
	m.set(func() { m.session, m.keyless, m.idle.since = s, nil, m.wallTime() })
	m.unlocked.Publish()
	return nil
}

// close ends the session, and returns its keys. Calls that it cuts short fail with reason.
func (m *Manager[A]) close(reason error) (*keyring.Keys, error) {
	s := m.session
	m.set(func() { m.session, m.lockedAt = nil, m.opts.Clock() })
	s.refuse()
	patience := time.AfterFunc(drainGrace, func() { s.cut(reason) })
	s.calls.Wait()
	patience.Stop()
	s.cut(reason)
	return s.vault.Keys(), s.Close()
}

// Close closes the vault for good.
func (m *Manager[A]) Close() error {
	m.stop()
	<-m.stopped
	m.turn.Lock()
	defer m.turn.Unlock()
	m.ended = true
	if m.session == nil {
		return nil
	}
	keys, err := m.close(context.Canceled)
	keys.Wipe()
	return err
}

// Changes is the Store's, and also returns when the vault is locked or unlocked.
func (m *Manager[A]) Changes(ctx context.Context, caller wire.Caller, req wire.ChangesRequest) (revision wire.Revision, err error) {
	if err := caller.MustOwn(); err != nil {
		return wire.Revision{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, core.ChangeWait)
	defer cancel()
	for ctx.Err() == nil {
		_, unlocked := m.unlocked.Current()
		if s, err := m.enter(ctx); err == nil {
			if revision = s.changesUntilClosing(ctx, req); s.closing.Err() == nil {
				return revision, nil
			}
			continue
		} else if ctx.Err() != nil {
			break
		}
		// Negative, so that it is no revision of an open vault.
		if m.set(func() { revision = wire.Revision{Revision: -m.lockedAt.UnixMicro(), Locked: true} }); revision.Revision != req.After {
			return revision, nil
		}
		select {
		case <-unlocked:
		case <-ctx.Done():
		}
	}
	return wire.Revision{Revision: req.After, Locked: req.After < 0}, nil
}

func (s *session[A]) changesUntilClosing(ctx context.Context, req wire.ChangesRequest) wire.Revision {
	defer s.calls.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closing, cancel)()
	revision, _ := s.Changes(ctx, wire.Owner(), req) // only a caller who is not the owner can fail
	return revision
}

// Explain words a failure for its caller. SQLite has many ways to fail on a full disk, so the disk is asked when no cause is known.
func (m *Manager[A]) Explain(caller wire.Caller, err error) error {
	if memory.CodeOf(err) == memory.Internal && !errors.Is(err, context.Canceled) {
		if full := home.CheckRoom(string(m.opts.Home), 0); full != nil {
			return fmt.Errorf("%w (%w)", full, err)
		}
	}
	return WordedFor(caller, err)
}
