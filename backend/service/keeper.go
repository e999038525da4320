package service

import (
	"context"
	"errors"
	"sync"
	"time"

	"cairn/backend/memory"
	"cairn/backend/vault"
)

// drainGrace is how long calls have to finish by themselves when the vault is about to close.
const drainGrace = time.Second

// A Keeper holds the Service while the vault is unlocked, and nothing of the vault while it is locked.
// It is safe for concurrent use.
type Keeper struct {
	opts    Options
	started time.Time

	// turn is held by whatever opens or closes the vault, or changes its keys.
	turn     sync.Mutex
	guesses  guesses
	watchers []func(*Service)
	ended    bool
	unlocked changeFeed

	mu sync.Mutex
	// session is nil while the vault is locked or busy.
	session *session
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
type session struct {
	*Service
	calls sync.WaitGroup
	// closing ends when no more calls are let in, and closed when those still running must stop.
	closing, closed context.Context
	refuse          context.CancelFunc
	cut             context.CancelCauseFunc
}

var errReopening = memory.Errorf(memory.Unavailable, "The vault was closed for a moment during the call.").WithHint("Try again: nothing is stored twice.")

// NewKeeper opens or creates the vault in opts.Home, unless it is locked or its key is out of reach.
// The caller must make sure that no other process has it open.
func NewKeeper(ctx context.Context, opts Options) (*Keeper, error) {
	opts = opts.withDefaults()
	if err := firstError(checkCuratorMode(opts.Curator), vault.FinishRestore(string(opts.Home))); err != nil {
		return nil, err
	}
	k := &Keeper{opts: opts, started: opts.Clock(), lockedAt: opts.Clock(), stopped: make(chan struct{})}
	if !k.staysLocked() {
		err := k.open(ctx, nil)
		if memory.CodeOf(err) == memory.Locked {
			k.keyless = err
		} else if err != nil {
			return nil, err
		}
	}
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	k.stop = stop
	go k.lockWhenIdle(background)
	return k, nil
}

// Use runs call on the open Service, which call must not keep. Its context ends when the vault is
// about to close. While the vault is locked, Use fails with memory.Locked.
func (k *Keeper) Use(ctx context.Context, call func(context.Context, *Service) error) error {
	if IsUnattended(ctx) {
		return k.Observe(ctx, call)
	}
	k.lockIfIdle() // the computer may have slept through the moment
	k.retryKey(ctx)
	k.noteCall(+1, false)
	err := k.Observe(ctx, call)
	k.noteCall(-1, memory.CodeOf(err) != memory.Denied)
	return err
}

// Observe is Use for a call that is no sign of a user, such as a poll: it does not put off the idle lock.
func (k *Keeper) Observe(ctx context.Context, call func(context.Context, *Service) error) error {
	s, err := k.enter(ctx)
	if err != nil {
		return err
	}
	defer s.calls.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	err = call(ctx, s.Service)
	if err != nil && s.closed.Err() != nil {
		return context.Cause(s.closed)
	}
	return err
}

// enter counts a call in. The caller must count it out.
func (k *Keeper) enter(ctx context.Context) (*session, error) {
	for {
		k.mu.Lock()
		s, busy, keyless := k.session, k.busy, k.keyless
		if s != nil {
			s.calls.Add(1)
		}
		k.mu.Unlock()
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

// WhileClosed drains the calls, closes the Service, runs change, and opens the vault again with the
// keys as change left them, even if it failed. Other calls wait. It must not be called from inside Use.
func (k *Keeper) WhileClosed(ctx context.Context, change func(*vault.Keys) error) error {
	return k.withKeys(func(*vault.Keys) error { return k.whileClosed(ctx, change) })
}

// withKeys takes the turn, and runs change if the vault is open.
func (k *Keeper) withKeys(change func(*vault.Keys) error) error {
	k.turn.Lock()
	defer k.turn.Unlock()
	if k.session == nil {
		return firstError(k.keyless, errLocked)
	}
	k.noteCall(0, true)
	return change(k.session.vault.Keys())
}

func (k *Keeper) whileClosed(ctx context.Context, change func(*vault.Keys) error) error {
	defer k.holdCalls()()
	keys, err := k.close(errReopening)
	if err == nil {
		err = change(keys)
	}
	if openErr := k.open(context.WithoutCancel(ctx), keys); openErr != nil {
		k.opts.Log.Error("cannot open the vault again", "error", openErr)
		keys.Wipe()
		k.set(func() { k.keyless = openErr })
		return firstError(err, openErr)
	}
	return err
}

// holdCalls makes calls that find no session wait until release, rather than hear that the vault is locked.
func (k *Keeper) holdCalls() (release func()) {
	busy := make(chan struct{})
	k.set(func() { k.busy = busy })
	return func() {
		k.set(func() { k.busy = nil })
		close(busy)
	}
}

func (k *Keeper) set(change func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change()
}

// open starts a session. With no keys, those of the keychain or key file are used.
func (k *Keeper) open(ctx context.Context, keys *vault.Keys) error {
	opts := k.opts
	opts.keys = keys
	opened, err := Open(ctx, opts)
	if err != nil {
		return err
	}
	s := &session{Service: opened}
	s.closing, s.refuse = context.WithCancel(context.Background())
	s.closed, s.cut = context.WithCancelCause(context.Background())
	k.set(func() { k.session, k.keyless, k.idle.since = s, nil, k.wallTime() })
	k.unlocked.publish()
	k.announce(opened)
	return nil
}

// close ends the session, and returns its keys. Calls that it cuts short fail with reason.
func (k *Keeper) close(reason error) (*vault.Keys, error) {
	s := k.session
	k.set(func() { k.session, k.lockedAt = nil, k.opts.Clock() })
	s.refuse()
	patience := time.AfterFunc(drainGrace, func() { s.cut(reason) })
	s.calls.Wait()
	patience.Stop()
	s.cut(reason)
	k.announce(nil)
	return s.vault.Keys(), s.Close()
}

// Watch calls notify now and after each opening with the Service, and with nil before each closing.
// Notify must not call the Keeper.
func (k *Keeper) Watch(notify func(*Service)) {
	k.turn.Lock()
	defer k.turn.Unlock()
	k.watchers = append(k.watchers, notify)
	if k.session == nil {
		notify(nil)
	} else {
		notify(k.session.Service)
	}
}

func (k *Keeper) announce(s *Service) {
	for _, notify := range k.watchers {
		notify(s)
	}
}

// Close closes the vault for good.
func (k *Keeper) Close() error {
	k.stop()
	<-k.stopped
	k.turn.Lock()
	defer k.turn.Unlock()
	k.ended = true
	if k.session == nil {
		return nil
	}
	keys, err := k.close(context.Canceled)
	keys.Wipe()
	return err
}

// Wait is the Service's, and goes on waiting after the vault was closed for a moment.
func (k *Keeper) Wait(ctx context.Context, caller Caller, req Nothing) (status Status, err error) {
	for err = errReopening; errors.Is(err, errReopening); {
		err = k.Use(ctx, func(ctx context.Context, s *Service) (err error) {
			status, err = s.Wait(ctx, caller, req)
			return err
		})
	}
	return status, err
}

// Changes is the Service's, and also returns when the vault is locked or unlocked.
func (k *Keeper) Changes(ctx context.Context, caller Caller, req ChangesRequest) (revision Revision, err error) {
	if err := caller.mustOwn(); err != nil {
		return Revision{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, changeWait)
	defer cancel()
	for ctx.Err() == nil {
		_, unlocked := k.unlocked.current()
		if s, err := k.enter(ctx); err == nil {
			if revision = s.changesUntilClosing(ctx, req); s.closing.Err() == nil {
				return revision, nil
			}
			continue
		} else if ctx.Err() != nil {
			break
		}
		// Negative, so that it is no revision of an open vault.
		if k.set(func() { revision = Revision{-k.lockedAt.UnixMicro(), true} }); revision.Revision != req.After {
			return revision, nil
		}
		select {
		case <-unlocked:
		case <-ctx.Done():
		}
	}
	return Revision{req.After, req.After < 0}, nil
}

func (s *session) changesUntilClosing(ctx context.Context, req ChangesRequest) Revision {
	defer s.calls.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closing, cancel)()
	revision, _ := s.Changes(ctx, Owner(), req) // only a caller who is not the owner can fail
	return revision
}
