package app

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const passphrase = "heron by the sluice"

type kept struct {
	*session.Manager
	t     *testing.T
	ahead atomic.Int64
}

func newKept(t *testing.T, dir string) *kept {
	t.Parallel()
	k := &kept{t: t}
	start := time.Now()
	k.Manager = must(session.NewManager(t.Context(), core.Options{
		Home: home.Dir(dir), Models: t.TempDir(), Offline: true, Curator: settings.Off,
		Clock: func() time.Time { return start.Add(time.Duration(k.ahead.Load())) },
	}))(t)
	t.Cleanup(func() { _ = k.Close() })
	return k
}

func (k *kept) pass(d time.Duration) { k.ahead.Add(int64(d)) }

func (k *kept) remember(ctx context.Context, caller wire.Caller, text string) error {
	return k.Use(ctx, func(ctx context.Context, s *App) error {
		_, err := s.Remember(ctx, caller, wire.RememberRequest{Text: text})
		return err
	})
}

func (k *kept) count() (count int) {
	check(k.t, k.Use(k.t.Context(), func(ctx context.Context, s *App) error {
		list, err := s.List(ctx, wire.Owner(), wire.ListRequest{})
		count = len(list.Memories)
		return err
	}))
	return count
}

func (k *kept) isLocked() bool {
	k.lockIfIdle()
	return must(Status(k.Manager, k.t.Context(), wire.Owner(), wire.Nothing{}))(k.t).Locked
}

// hang starts a call that ends only when it is told to.
func (k *kept) hang() <-chan error {
	began, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- k.Use(k.t.Context(), func(ctx context.Context, _ *App) error {
			close(began)
			<-ctx.Done()
			return ctx.Err()
		})
	}()
	<-began
	return ended
}

func TestLockEndsLongCallsAndWakesThoseWhoWatch(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	var open []bool
	k.Watch(func(s *App) { open = append(open, s != nil) })
	// Background work may tick the feed too.
	await := func(seen wire.Revision, locked bool) <-chan wire.Revision {
		changed := make(chan wire.Revision, 1)
		go func() {
			for seen.Locked != locked && ctx.Err() == nil {
				seen, _ = k.Changes(ctx, wire.Owner(), wire.ChangesRequest{seen.Revision})
			}
			changed <- seen
		}()
		return changed
	}
	hanging, locked := k.hang(), await(wire.Revision{}, true)
	must(k.Lock(ctx, wire.Owner(), wire.Nothing{}))(t)
	for _, err := range []error{<-hanging, k.remember(ctx, wire.Owner(), "Too late")} {
		if !strings.Contains(refused(0, session.WordedFor(wire.Caller{Client: "ide"}, err))(t, memory.Locked), "Ask the user to unlock") {
			t.Errorf("a client is told %v", err)
		}
	}
	unlocked := await(<-locked, false)
	must(k.Unlock(ctx, wire.Owner(), schema.Secret{}))(t)
	<-unlocked
	equal(t, open, true, false, true)
}

func TestWritesDuringRotationsWaitAndAreKept(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	var writers sync.WaitGroup
	var stored atomic.Int32
	var done atomic.Bool
	for range 3 {
		writers.Go(func() {
			for !done.Load() {
				text := "Tray " + string(memory.NewID())
				err := k.remember(ctx, wire.Owner(), text)
				for errors.Is(err, session.ErrReopening) {
					err = k.remember(ctx, wire.Owner(), text)
				}
				if err != nil {
					t.Error(err)
				}
				stored.Add(1)
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
	for range 3 {
		for before := stored.Load(); stored.Load() == before; {
			time.Sleep(time.Millisecond)
		}
		must(k.Rotate(ctx, wire.Owner(), wire.RotateRequest{}))(t)
	}
	done.Store(true)
	writers.Wait()
	if got := k.count(); got != int(stored.Load()) {
		t.Errorf("%d of %d writes are there", got, stored.Load())
	}
}

func TestTheVaultOpensAgainAfterAFailureWithoutItsPassphrase(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	must(k.SetPassphrase(ctx, wire.Owner(), wire.KeyChange{NewPassphrase: passphrase}))(t)
	hanging, failure := k.hang(), errors.New("no room")
	if err := k.WhileClosed(ctx, func(*vault.Keys) error { return failure }); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	refused(0, <-hanging)(t, memory.Unavailable)
	check(t, k.remember(ctx, wire.Owner(), "Open again"))
}

func TestOnlyUseKeepsTheVaultFromLockingWhenIdle(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	if k.pass(24 * time.Hour); k.isLocked() {
		t.Fatal("it locked without being told to")
	}
	check(t, k.Use(ctx, func(ctx context.Context, s *App) error {
		refused(s.Set(ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{"lock-after"}, Value: "soon"}))(t, memory.Invalid)
		must(s.Set(ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{"lock-after"}, Value: "10"}))(t)
		if k.pass(time.Hour); k.isIdle() {
			t.Error("it is idle during a call")
		}
		return nil
	}))
	k.pass(9 * time.Minute)
	check(t, k.remember(ctx, wire.Owner(), "In time"))
	if k.pass(9 * time.Minute); k.isLocked() {
		t.Fatal("use did not put it off")
	}
	check(t, k.remember(wire.Unattended(ctx), wire.Owner(), "By a program"))
	refused(0, k.remember(ctx, wire.Caller{Client: "stranger"}, "Refused"))(t, memory.Denied)
	// As after the computer has slept: no timer has run.
	k.pass(2 * time.Minute)
	refused(0, k.remember(ctx, wire.Owner(), "Too late"))(t, memory.Locked)

	if must(k.Unlock(ctx, wire.Owner(), schema.Secret{}))(t); k.isLocked() {
		t.Fatal("unlocking did not start the time again")
	}
}

func TestWrongPassphrasesAreSlowedDownEverywhere(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	right, wrong := schema.Secret{Passphrase: passphrase}, schema.Secret{Passphrase: "a wrong guess"}
	recovery := must(k.RecoveryKey(ctx, wire.Owner(), schema.Secret{}))(t)
	must(k.SetPassphrase(ctx, wire.Owner(), wire.KeyChange{NewPassphrase: passphrase}))(t)
	refused(k.RecoveryKey(ctx, wire.Owner(), schema.Secret{}))(t, memory.Denied)
	refused(k.RecoveryKey(ctx, wire.Owner(), wrong))(t, memory.Denied)
	refused(k.RemovePassphrase(ctx, wire.Owner(), wrong))(t, memory.Denied)
	must(k.Lock(ctx, wire.Owner(), wire.Nothing{}))(t)
	refused(k.Unlock(ctx, wire.Owner(), wrong))(t, memory.Denied)

	first := refused(k.Unlock(ctx, wire.Owner(), right))(t, memory.Unavailable)
	k.pass(2 * time.Second)
	refused(k.Unlock(ctx, wire.Owner(), wrong))(t, memory.Denied)
	second := refused(k.Unlock(ctx, wire.Owner(), right))(t, memory.Unavailable)
	if !strings.Contains(first, "in 2s") || !strings.Contains(second, "in 4s") {
		t.Errorf("the waits are %q and %q", first, second)
	}
	must(k.Unlock(ctx, wire.Owner(), schema.Secret{RecoveryKey: recovery.Key}))(t)
}

func TestAFormat1VaultHasARecoveryKeyThatOutlastsARotation(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format-1/home")))
	k, ctx := newKept(t, dir), t.Context()
	before := k.count()
	recovery := must(k.RecoveryKey(ctx, wire.Owner(), schema.Secret{}))(t)
	if !slices.Contains(must(k.Rotate(ctx, wire.Owner(), wire.RotateRequest{}))(t).Warnings(), wire.RecoveryKeyWarning) {
		t.Error("there is no warning before it is saved")
	}
	must(k.Lock(ctx, wire.Owner(), wire.Nothing{}))(t)
	check(t, os.Remove(k.Home.Join("vault.key")))
	refused(k.Unlock(ctx, wire.Owner(), schema.Secret{}))(t, memory.Locked)
	if slices.Contains(must(k.Unlock(ctx, wire.Owner(), schema.Secret{RecoveryKey: recovery.Key}))(t).Warnings(), wire.RecoveryKeyWarning) {
		t.Error("the warning stays after the key was used")
	}
	if after := k.count(); after != before || before == 0 {
		t.Errorf("%d memories became %d", before, after)
	}
}
