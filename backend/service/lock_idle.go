package service

import (
	"context"
	"strconv"
	"strings"
	"time"

	"cairn/backend/memory"
)

const (
	idleCheck    = 5 * time.Second
	minLockAfter = time.Second
	maxLockAfter = 30 * 24 * time.Hour
)

var lockAfterSetting = &setting{"lock-after", switchedOff, "Lock the vault when nobody has used it for this long, as in 15m or 8h", parseLockAfter}

func parseLockAfter(typed string) (string, error) {
	typed = strings.ToLower(strings.ReplaceAll(typed, " ", ""))
	if typed == switchedOff || typed == "never" || typed == "0" {
		return switchedOff, nil
	}
	if _, err := strconv.Atoi(typed); err == nil {
		typed += "m"
	}
	if after, err := time.ParseDuration(typed); err != nil || after < minLockAfter || after > maxLockAfter {
		return "", memory.Errorf(memory.Invalid, "%q is not a time from a second to 30 days.", memory.Head(typed, memory.MaxNameRunes)).
			WithHint("Write it as 15m or 8h, or say off.")
	}
	return typed, nil
}

// idleness tracks the calls of tools, commands and the window. Asking for the status, background work and refused calls do not count.
type idleness struct {
	running int
	since   time.Time
}

type unattendedKey struct{}

// Unattended marks calls that a program makes by itself, such as a window's refreshes. They do not put off the idle lock.
func Unattended(ctx context.Context) context.Context {
	return context.WithValue(ctx, unattendedKey{}, true)
}

// IsUnattended reports whether ctx is marked so.
func IsUnattended(ctx context.Context) bool { return ctx.Value(unattendedKey{}) != nil }

// Presence does nothing but count as use of the vault.
func (s *Service) Presence(_ context.Context, caller Caller, _ Nothing) (Nothing, error) {
	return Nothing{}, caller.mustOwn()
}

// wallTime has no monotonic reading, which would stand still while the computer sleeps.
func (k *Keeper) wallTime() time.Time { return k.opts.Clock().Round(0) }

func (k *Keeper) noteCall(running int, counts bool) {
	k.set(func() {
		if k.idle.running += running; counts {
			k.idle.since = k.wallTime()
		}
	})
}

func (k *Keeper) isIdle() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.session == nil || k.idle.running > 0 {
		return false
	}
	after, err := time.ParseDuration(k.session.currentCatalog().text(lockAfterSetting))
	return err == nil && k.wallTime().Sub(k.idle.since) >= after
}

func (k *Keeper) lockIfIdle() {
	if !k.isIdle() {
		return
	}
	k.turn.Lock()
	defer k.turn.Unlock()
	if !k.isIdle() {
		return
	}
	if err := k.lock(); err != nil {
		k.opts.Log.Error("cannot close the idle vault cleanly", "error", err)
	}
}

func (k *Keeper) lockWhenIdle(ctx context.Context) {
	defer close(k.stopped)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(idleCheck):
			k.lockIfIdle()
		}
	}
}
