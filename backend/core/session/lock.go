package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// lockedMark is a file that keeps a vault with no passphrase locked when the service starts again.
const lockedMark = "locked"

var errLocked = memory.Errorf(memory.Locked, "Cairn's vault is locked.").
	WithHint("Ask the user to unlock it in Cairn's window or with `cairn unlock`, then try again.")

// LockedFor returns what caller is told while the vault is locked.
func LockedFor(caller wire.Caller) error {
	if caller.IsOwner() {
		return memory.Errorf(memory.Locked, "The vault is locked.").WithHint("Unlock it in Cairn's window or with `cairn unlock`.")
	}
	return errLocked
}

// WordedFor fits a Manager's error to caller: only the owner learns why a key is out of reach.
func WordedFor(caller wire.Caller, err error) error {
	if errors.Is(err, errLocked) || memory.CodeOf(err) == memory.Locked && !caller.IsOwner() {
		return LockedFor(caller)
	}
	return err
}

// HasPassphrase needs no key.
func HasPassphrase(dir home.Dir) bool {
	_, keys, err := vault.Describe(string(dir))
	return err == nil && keys.Kind == schema.PassphraseSlot
}

func (k *Manager[A]) staysLocked() bool {
	_, keys, err := vault.Describe(string(k.opts.Home))
	_, unmarked := os.Stat(k.opts.Home.Join(lockedMark))
	return err == nil && (keys.Kind == schema.PassphraseSlot || unmarked == nil)
}

// Lock closes the vault, and zeroes its keys. Copies of them and of its text stay in freed memory until the process ends.
func (k *Manager[A]) Lock(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.KeyStatus, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.KeyStatus{}, err
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	err := k.lock()
	return k.keyStatus(k.session), err
}

func (k *Manager[A]) lock() error {
	// Without the mark it is locked all the same, until the service next starts.
	if err := home.WriteFile(k.opts.Home.Join(lockedMark), nil, 0o600); err != nil {
		k.opts.Log.Error("cannot note that the vault is locked", "error", err)
	}
	if k.set(func() { k.keyless = nil }); k.session == nil {
		return nil
	}
	keys, err := k.close(errLocked)
	keys.Wipe()
	if k.onLock != nil && k.staysLocked() {
		k.onLock()
	}
	k.opts.Log.Info("locked")
	return err
}

// OnLock calls notify as the open vault is locked, if a new Manager would find it locked too. Notify must not call the Manager.
func (k *Manager[A]) OnLock(notify func()) {
	k.turn.Lock()
	defer k.turn.Unlock()
	k.onLock = notify
}

// Unlock opens the vault. A recovery key also replaces a keychain entry or key file that was lost.
func (k *Manager[A]) Unlock(ctx context.Context, caller wire.Caller, secret schema.Secret) (wire.KeyStatus, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.KeyStatus{}, err
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	var err error
	if k.session == nil {
		err = k.unlock(ctx, secret)
	} else if secret != (schema.Secret{}) {
		err = k.prove(secret)
	}
	if err == nil && secret.RecoveryKey != "" {
		keys := k.session.vault.Keys()
		err = lists.FirstError(keys.Repair(), keys.NoteRecoveryKeySaved(k.opts.Clock()))
		k.session.AnnounceChange()
	}
	return k.keyStatus(k.session), err
}

func (k *Manager[A]) unlock(ctx context.Context, secret schema.Secret) error {
	if k.ended {
		return context.Canceled
	}
	var keys *vault.Keys
	err := k.guesses.try(k.opts.Clock, secret, func() (err error) {
		keys, err = vault.Unlock(string(k.opts.Home), k.opts.Keychain, secret)
		return err
	})
	if err != nil {
		return err
	}
	defer k.holdCalls()()
	if err := k.open(context.WithoutCancel(ctx), keys); err != nil {
		keys.Wipe()
		return err
	}
	k.opts.Log.Info("unlocked")
	if err := os.Remove(k.opts.Home.Join(lockedMark)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		k.opts.Log.Error("cannot note that the vault is unlocked", "error", err)
	}
	return nil
}

// prove checks a secret against the open vault's keyring.
func (k *Manager[A]) prove(secret schema.Secret) error {
	return k.guesses.try(k.opts.Clock, secret, func() error { return k.session.vault.Keys().Check(secret) })
}

// retryKey asks the keychain or key file again for a key that was out of reach.
func (k *Manager[A]) retryKey(ctx context.Context) {
	var keyless error
	if k.set(func() { keyless = k.keyless }); keyless == nil {
		return
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	// Calls that queued behind an attempt share its result, so that a keychain prompts once for them all.
	if !errors.Is(k.keyless, keyless) {
		return
	}
	if err := k.unlock(ctx, schema.Secret{}); err != nil {
		k.set(func() { k.keyless = err })
	}
}

const (
	freeGuesses  = 3
	maxGuessWait = time.Minute
)

// guesses slows down wrong passphrases: after three, each doubles the wait before the next is heard.
type guesses struct {
	wrong int
	next  time.Time
}

func (g *guesses) try(now func() time.Time, secret schema.Secret, attempt func() error) error {
	if secret.Passphrase == "" || secret.RecoveryKey != "" {
		return attempt() // a recovery key cannot be guessed
	}
	if wait := g.next.Sub(now()); wait > 0 {
		return memory.Errorf(memory.Unavailable, "There were too many wrong passphrases, so this one was not tried.").
			WithHint("Try again in %v, or use the recovery key.", (wait + time.Second - 1).Truncate(time.Second))
	}
	err := attempt()
	if err == nil {
		*g = guesses{}
	} else if errors.Is(err, vault.ErrWrongSecret) {
		if g.wrong++; g.wrong >= freeGuesses {
			g.next = now().Add(min(maxGuessWait, 2*time.Second<<min(g.wrong-freeGuesses, 8)))
		}
	}
	return err
}
