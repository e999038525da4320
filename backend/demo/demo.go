// Package demo writes a sample vault: half a year of an invented person's work and life, played through the
// real service on a clock that starts in the past. What the curator makes of it is its own doing.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// An event is something that happened a number of days ago.
type event struct {
	daysAgo float64
	happen  func(*stage) error
}

// A stage is the service that events happen to.
type stage struct {
	*app.App
	ctx context.Context
	// behind is how far the service's clock is behind the real one.
	behind atomic.Int64
	// ids holds the memories that later events refer to.
	ids map[string]memory.ID
}

func (s *stage) now() time.Time { return time.Now().Add(-time.Duration(s.behind.Load())) }

func (s *stage) rewind(daysAgo float64) { s.behind.Store(int64(daysAgo * 24 * float64(time.Hour))) }

// Write makes the sample vault in dir, which must be new or empty. Its key is in a key file, so no keychain is touched.
// It uses the embedder in models if that is there, and downloads nothing.
func Write(ctx context.Context, dir home.Dir, models string) (err error) {
	if found, err := os.ReadDir(string(dir)); len(found) > 0 || err != nil && !errors.Is(err, os.ErrNotExist) {
		return memory.Errorf(memory.Exists, "%s is not an empty folder.", dir).
			WithHint("Name a new one: sample data is never added to a vault.")
	}
	story := slices.Concat(setting, aboutMe, work, workTalks, episodes, sideProject, personal, health, unsorted, reads())
	slices.SortStableFunc(story, func(a, b event) int { return cmp.Compare(b.daysAgo, a.daysAgo) })

	s := &stage{ctx: ctx, ids: map[string]memory.ID{}}
	s.rewind(story[0].daysAgo)
	if s.App, err = app.OpenAlone(ctx, core.Options{Home: dir, Models: models, Offline: true, Curator: "rules", Clock: s.now}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	for i, e := range story {
		s.rewind(e.daysAgo)
		if err = e.happen(s); err == nil {
			// The curator decides on the day.
			_, err = s.Wait(ctx, wire.Owner(), wire.Nothing{})
		}
		if err != nil {
			return fmt.Errorf("sample event %d, of %v days ago: %w", i, e.daysAgo, err)
		}
	}
	return nil
}
