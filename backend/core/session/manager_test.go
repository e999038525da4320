package session_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/core/session"
	"cairn/backend/features/config"
	"cairn/backend/features/memories"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

const passphrase = "heron by the sluice"

type kept struct {
	*session.Manager[*app.App]
	t     *testing.T
	ahead atomic.Int64
	// open has a true for each start of the application, and a false for each end.
	open []bool
}

func newKept(t *testing.T, dir string) *kept {
	t.Parallel()
	k := &kept{t: t}
	start := time.Now()
	k.Manager = coretest.Must(session.NewManager(t.Context(), core.Options{
		Home: home.Dir(dir), Models: t.TempDir(), Offline: true, Curator: settings.Off,
		Clock: func() time.Time { return start.Add(time.Duration(k.ahead.Load())) },
	}, k.start))(t)
	t.Cleanup(func() { _ = k.Close() })
	return k
}

func (k *kept) start(parts *session.Parts) *app.App {
	k.open = append(k.open, true)
	parts.InBackground(func(ctx context.Context) {
		<-ctx.Done()
		k.open = append(k.open, false)
	})
	return app.New(parts)
}

func (k *kept) pass(d time.Duration) { k.ahead.Add(int64(d)) }

func (k *kept) remember(ctx context.Context, caller wire.Caller, text string) error {
	return k.Use(ctx, func(ctx context.Context, s *app.App) error {
		_, err := app.Feature[*memories.Service](s).Remember(ctx, caller, wire.RememberRequest{Text: text})
		return err
	})
}

func (k *kept) count() (count int) {
	coretest.Check(k.t, k.Use(k.t.Context(), func(ctx context.Context, s *app.App) error {
		list, err := app.Feature[*memories.Service](s).List(ctx, wire.Owner(), wire.ListRequest{})
		count = len(list.Memories)
		return err
	}))
	return count
}

func (k *kept) isLocked() bool {
	k.LockIfIdle()
	return coretest.Must(app.Status(k.Manager, k.t.Context(), wire.Owner(), wire.Nothing{}))(k.t).Locked
}

// hang starts a call that ends only when it is told to.
func (k *kept) hang() <-chan error {
	began, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- k.Use(k.t.Context(), func(ctx context.Context, _ *app.App) error {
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
	// Background work may tick the feed too.
	await := func(seen wire.Revision, locked bool) <-chan wire.Revision {
		changed := make(chan wire.Revision, 1)
		go func() {
			for seen.Locked != locked && ctx.Err() == nil {
				seen, _ = k.Changes(ctx, wire.Owner(), wire.ChangesRequest{After: seen.Revision})
			}
			changed <- seen
		}()
		return changed
	}
	hanging, locked := k.hang(), await(wire.Revision{}, true)
	coretest.Must(k.Lock(ctx, wire.Owner(), wire.Nothing{}))(t)
	for _, err := range []error{<-hanging, k.remember(ctx, wire.Owner(), "Too late")} {
		if !strings.Contains(coretest.Refused(0, session.WordedFor(wire.Caller{Client: "ide"}, err))(t, memory.Locked), "Ask the user to unlock") {
			t.Errorf("a client is told %v", err)
		}
	}
	unlocked := await(<-locked, false)
	coretest.Must(k.Unlock(ctx, wire.Owner(), schema.Secret{}))(t)
	<-unlocked
	coretest.Equal(t, k.open, true, false, true)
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
		coretest.Must(k.Rotate(ctx, wire.Owner(), wire.RotateRequest{}))(t)
	}
	done.Store(true)
	writers.Wait()
	if got := k.count(); got != int(stored.Load()) {
		t.Errorf("%d of %d writes are there", got, stored.Load())
	}
}

func TestTheVaultOpensAgainAfterAFailureWithoutItsPassphrase(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	coretest.Must(k.SetPassphrase(ctx, wire.Owner(), wire.KeyChange{NewPassphrase: passphrase}))(t)
	hanging, failure := k.hang(), errors.New("no room")
	if err := k.WhileClosed(ctx, func(*vault.Keys) error { return failure }); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	coretest.Refused(0, <-hanging)(t, memory.Unavailable)
	coretest.Check(t, k.remember(ctx, wire.Owner(), "Open again"))
}

func TestOnlyUseKeepsTheVaultFromLockingWhenIdle(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	if k.pass(24 * time.Hour); k.isLocked() {
		t.Fatal("it locked without being told to")
	}
	coretest.Check(t, k.Use(ctx, func(ctx context.Context, s *app.App) error {
		coretest.Refused(app.Feature[*config.Service](s).Set(ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{Ref: "lock-after"}, Value: "soon"}))(t, memory.Invalid)
		coretest.Must(app.Feature[*config.Service](s).Set(ctx, wire.Owner(), wire.SetRequest{Target: wire.Target{Ref: "lock-after"}, Value: "10"}))(t)
		if k.pass(time.Hour); k.IsIdle() {
			t.Error("it is idle during a call")
		}
		return nil
	}))
	k.pass(9 * time.Minute)
	coretest.Check(t, k.remember(ctx, wire.Owner(), "In time"))
	if k.pass(9 * time.Minute); k.isLocked() {
		t.Fatal("use did not put it off")
	}
	coretest.Check(t, k.remember(wire.Unattended(ctx), wire.Owner(), "By a program"))
	coretest.Refused(0, k.remember(ctx, wire.Caller{Client: "stranger"}, "Refused"))(t, memory.Denied)
	// As after the computer has slept: no timer has run.
	k.pass(2 * time.Minute)
	coretest.Refused(0, k.remember(ctx, wire.Owner(), "Too late"))(t, memory.Locked)

	if coretest.Must(k.Unlock(ctx, wire.Owner(), schema.Secret{}))(t); k.isLocked() {
		t.Fatal("unlocking did not start the time again")
	}
}

func TestWrongPassphrasesAreSlowedDownEverywhere(t *testing.T) {
	k, ctx := newKept(t, t.TempDir()), t.Context()
	right, wrong := schema.Secret{Passphrase: passphrase}, schema.Secret{Passphrase: "a wrong guess"}
	recovery := coretest.Must(k.RecoveryKey(ctx, wire.Owner(), schema.Secret{}))(t)
	coretest.Must(k.SetPassphrase(ctx, wire.Owner(), wire.KeyChange{NewPassphrase: passphrase}))(t)
	coretest.Refused(k.RecoveryKey(ctx, wire.Owner(), schema.Secret{}))(t, memory.Denied)
	coretest.Refused(k.RecoveryKey(ctx, wire.Owner(), wrong))(t, memory.Denied)
	coretest.Refused(k.RemovePassphrase(ctx, wire.Owner(), wrong))(t, memory.Denied)
	coretest.Must(k.Lock(ctx, wire.Owner(), wire.Nothing{}))(t)
	coretest.Refused(k.Unlock(ctx, wire.Owner(), wrong))(t, memory.Denied)

	first := coretest.Refused(k.Unlock(ctx, wire.Owner(), right))(t, memory.Unavailable)
	k.pass(2 * time.Second)
	coretest.Refused(k.Unlock(ctx, wire.Owner(), wrong))(t, memory.Denied)
	second := coretest.Refused(k.Unlock(ctx, wire.Owner(), right))(t, memory.Unavailable)
	if !strings.Contains(first, "in 2s") || !strings.Contains(second, "in 4s") {
		t.Errorf("the waits are %q and %q", first, second)
	}
	coretest.Must(k.Unlock(ctx, wire.Owner(), schema.Secret{RecoveryKey: recovery.Key}))(t)
}

func TestAFormat1VaultHasARecoveryKeyThatOutlastsARotation(t *testing.T) {
	dir := t.TempDir()
	coretest.Check(t, os.CopyFS(dir, os.DirFS("../../app/testdata/format-1/home")))
	k, ctx := newKept(t, dir), t.Context()
	before := k.count()
	recovery := coretest.Must(k.RecoveryKey(ctx, wire.Owner(), schema.Secret{}))(t)
	if !slices.Contains(coretest.Must(k.Rotate(ctx, wire.Owner(), wire.RotateRequest{}))(t).Warnings(), wire.RecoveryKeyWarning) {
		t.Error("there is no warning before it is saved")
	}
	coretest.Must(k.Lock(ctx, wire.Owner(), wire.Nothing{}))(t)
	coretest.Check(t, os.Remove(filepath.Join(dir, "vault.key")))
	coretest.Refused(k.Unlock(ctx, wire.Owner(), schema.Secret{}))(t, memory.Locked)
	if slices.Contains(coretest.Must(k.Unlock(ctx, wire.Owner(), schema.Secret{RecoveryKey: recovery.Key}))(t).Warnings(), wire.RecoveryKeyWarning) {
		t.Error("the warning stays after the key was used")
	}
	if after := k.count(); after != before || before == 0 {
		t.Errorf("%d memories became %d", before, after)
	}
}
