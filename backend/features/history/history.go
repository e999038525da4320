// Package history stores conversations and notes: ingests, followed sources, project rules and the inbox.
package history

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/ingest"
	"cairn/backend/intake"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.System
	// follower reads the followed sources. problems has, by a source's id, what went wrong with it last.
	follower core.Worker
	problems sync.Map
}

// New returns the Service of an open vault.
func New(system *core.System) *Service {
	s := &Service{System: system, follower: core.NewWorker()}
	s.OnCommit(func(c core.Commit) {
		if c.After != c.Before || c.Erased {
			s.follower.Wake()
		}
	})
	s.InBackground(s.keepFollowing)
	return s
}

func followed(c *access.Catalog) []ingest.Source {
	var sources []ingest.Source
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		var source ingest.Source
		if strings.HasPrefix(key, settings.SourcePrefix) && json.Unmarshal([]byte(c.Settings[key]), &source) == nil {
			sources = append(sources, source)
		}
	}
	return sources
}

// Sources lists the histories that are followed.
func (s *Service) Sources(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.FollowedList, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.FollowedList{}, err
	}
	list := wire.FollowedList{Sources: []wire.Followed{}}
	for _, source := range followed(s.Catalog()) {
		entry := wire.Followed{Source: source}
		if problem, ok := s.problems.Load(source.ID); ok {
			entry.Problem = problem.(string)
		}
		list.Sources = append(list.Sources, entry)
	}
	return list, nil
}

// Follow reads a history now, in the background, and from then on whatever is added to it.
func (s *Service) Follow(ctx context.Context, caller wire.Caller, req wire.FollowRequest) (wire.FollowedList, error) {
	source := ingest.Source{ID: req.Source.ID, Title: req.Source.Title, Format: req.Source.Format, Paths: req.Source.Paths}
	return s.changeSources(ctx, caller, func(w *core.Writer) error {
		relative := slices.ContainsFunc(source.Paths, func(path string) bool { return !filepath.IsAbs(path) })
		if _, err := intake.CheckName("source", source.ID); err != nil || len(source.Paths) == 0 || relative {
			return memory.Errorf(memory.Invalid, "A source needs an id and the full paths of its folders.").
				WithHint("`cairn sources` finds them.")
		}
		w.NotUndoable("Began to follow", strconv.Quote(source.ID))
		encoded, err := json.Marshal(source)
		if err != nil {
			return err
		}
		return w.PutSetting(settings.SourcePrefix+source.ID, string(encoded))
	})
}

// ReadSources returns once all that the followed histories hold can be found by its words.
func (s *Service) ReadSources(ctx context.Context, caller wire.Caller, _ wire.Nothing) (wire.FollowedList, error) {
	if err := caller.MustOwn(); err != nil {
		return wire.FollowedList{}, err
	}
	if err := s.AwaitSources(ctx); err != nil {
		return wire.FollowedList{}, err
	}
	return s.Sources(ctx, caller, wire.Nothing{})
}

// Unfollow stops reading a history. What was read stays.
func (s *Service) Unfollow(ctx context.Context, caller wire.Caller, req wire.Target) (wire.FollowedList, error) {
	return s.changeSources(ctx, caller, func(w *core.Writer) error {
		if w.Settings[settings.SourcePrefix+req.Ref] == "" {
			return memory.Errorf(memory.NotFound, "No source of that name is followed.").WithHint("`cairn sources` lists them.")
		}
		w.Undoable("Stopped following", strconv.Quote(req.Ref))
		return w.PutSetting(settings.SourcePrefix+req.Ref, "")
	})
}

func (s *Service) changeSources(ctx context.Context, caller wire.Caller, apply func(*core.Writer) error) (wire.FollowedList, error) {
	if err := s.WriteAsOwner(ctx, caller, apply); err != nil {
		return wire.FollowedList{}, err
	}
	return s.Sources(ctx, caller, wire.Nothing{})
}
