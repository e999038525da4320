// Package coretest has what the tests of several packages share, and does for them what takes the vault itself.
package coretest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/core/session"
	"cairn/backend/curate/modelled"
	"cairn/backend/home"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
	"cairn/backend/modelhost"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// Options are for a new vault in a temporary home, with no embedder or curator unless a change gives it one.
func Options(t *testing.T, changes ...func(*core.Options)) core.Options {
	opts := core.Options{Home: home.Dir(filepath.Join(t.TempDir(), "home")), Models: t.TempDir(), Offline: true, Curator: settings.Off}
	for _, change := range changes {
		change(&opts)
	}
	return opts
}

// RealModels gives a vault the real model cache, or skips the test.
func RealModels(t *testing.T) func(*core.Options) {
	_, models := llmtest.Assets(t)
	return func(opts *core.Options) { opts.Models = models }
}

// A Clock runs like the real one, and can be put ahead of it.
type Clock struct{ ahead atomic.Int64 }

// Drive makes it the vault's clock.
func (c *Clock) Drive(opts *core.Options) {
	opts.Clock = func() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }
}

// Pass puts the clock ahead.
func (c *Clock) Pass(d time.Duration) { c.ahead.Add(int64(d)) }

// VerifyAndClose is how a test leaves its vault.
func VerifyAndClose(t *testing.T, parts *session.Parts) {
	t.Helper()
	if verdict, err := parts.Snapshots.Verify(context.Background(), wire.Owner(), wire.VerifyRequest{}); !verdict.OK {
		t.Errorf("verify: %v %v", verdict.Problems, err)
	}
	Check(t, parts.Close())
}

// Check ends the test at an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must returns a check that a call succeeded, which gives its result.
func Must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// Refused returns a check that a call failed with this code, and named a next step.
func Refused[T any](_ T, err error) func(*testing.T, memory.Code) (hint string) {
	return func(t *testing.T, want memory.Code) string {
		t.Helper()
		known, ok := errors.AsType[*memory.Error](err)
		if !ok || known.Code != want || known.Hint == "" {
			t.Fatalf("got %v (%s), want %s with a hint", err, memory.CodeOf(err), want)
		}
		return known.Hint
	}
}

// Equal compares two lists.
func Equal[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// Chat returns a batch of one conversation whose turns alternate, the user first.
func Chat(key, folder string, texts ...string) memory.Batch {
	t := memory.Transcript{Format: "test", Key: key, Folder: folder}
	for i, text := range texts {
		id := fmt.Sprint("m", i+1)
		t.Turns = append(t.Turns, memory.Turn{ID: id, Key: key + id, Role: []memory.Role{memory.User, memory.Assistant}[i%2], Text: text})
	}
	return memory.Batch{Transcripts: []memory.Transcript{t}}
}

// PassSelfTest records that the chat model with this key is fit for all work.
func PassSelfTest(t *testing.T, store *core.Store, key string) {
	t.Helper()
	fit := Must(json.Marshal(modelled.Fitness{
		Lessons: true, Facts: true, Judges: true, Summarises: true, CalmUpTo: 0.2, DoubtAbove: 0.6, SureAbove: 0.9,
	}))(t)
	Check(t, store.WriteAsOwner(t.Context(), wire.Owner(), func(w *core.Writer) error {
		return w.PutSetting(modelhost.SelfTestPrefix+key, string(fit))
	}))
}
