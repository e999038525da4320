package service

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/ingest"
	"cairn/backend/memory"
)

const sourcePrefix = "source/"

// A Followed is a history that the service reads as it grows.
type Followed struct {
	ingest.Source
	// Problem says what went wrong when it was last read, if anything.
	Problem string `json:"problem,omitempty"`
}

// FollowedList is the result of Sources, Follow and Unfollow.
type FollowedList struct {
	Sources []Followed `json:"sources"`
}

func (c *catalog) followed() []ingest.Source {
	var sources []ingest.Source
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		var source ingest.Source
		if strings.HasPrefix(key, sourcePrefix) && json.Unmarshal([]byte(c.Settings[key]), &source) == nil {
			sources = append(sources, source)
		}
	}
	return sources
}

func followLabel(source string) string { return "followed " + source }

// Sources lists the histories that are followed.
func (s *Service) Sources(_ context.Context, caller Caller, _ Nothing) (FollowedList, error) {
	if err := caller.mustOwn(); err != nil {
		return FollowedList{}, err
	}
	list := FollowedList{Sources: []Followed{}}
	for _, source := range s.currentCatalog().followed() {
		entry := Followed{Source: source}
		if problem, ok := s.follower.problems.Load(source.ID); ok {
			entry.Problem = problem.(string)
		}
		list.Sources = append(list.Sources, entry)
	}
	return list, nil
}

// A FollowRequest gives a history as the caller found it. The service cannot look for itself: an IDE
// may have started it without the variables that say where histories are.
type FollowRequest struct {
	Source ingest.Source `json:"source"`
}

// Follow reads a history now, in the background, and from then on whatever is added to it.
func (s *Service) Follow(ctx context.Context, caller Caller, req FollowRequest) (FollowedList, error) {
	source := ingest.Source{ID: req.Source.ID, Title: req.Source.Title, Format: req.Source.Format, Paths: req.Source.Paths}
	return s.changeSources(ctx, caller, func(e *edit) error {
		_, err := checkName("source", source.ID)
		if err != nil || len(source.Paths) == 0 || slices.ContainsFunc(source.Paths, func(path string) bool { return !filepath.IsAbs(path) }) {
			return memory.Errorf(memory.Invalid, "A source needs an id and the full paths of its folders.").WithHint("`cairn sources` finds them.")
		}
		encoded, err := json.Marshal(source)
		return firstError(err, e.putSetting(sourcePrefix+source.ID, string(encoded)))
	})
}

// ReadSources returns once all that the followed histories hold can be found by its words.
func (s *Service) ReadSources(ctx context.Context, caller Caller, _ Nothing) (FollowedList, error) {
	if err := caller.mustOwn(); err != nil {
		return FollowedList{}, err
	}
	if err := s.awaitSources(ctx); err != nil {
		return FollowedList{}, err
	}
	return s.Sources(ctx, caller, Nothing{})
}

// Unfollow stops reading a history. What was read stays.
func (s *Service) Unfollow(ctx context.Context, caller Caller, req Target) (FollowedList, error) {
	return s.changeSources(ctx, caller, func(e *edit) error {
		if e.Settings[sourcePrefix+req.Ref] == "" {
			return memory.Errorf(memory.NotFound, "No source of that name is followed.").WithHint("`cairn sources` lists them.")
		}
		return e.putSetting(sourcePrefix+req.Ref, "")
	})
}

func (s *Service) changeSources(ctx context.Context, caller Caller, apply func(*edit) error) (FollowedList, error) {
	if err := s.changeAsOwner(ctx, caller, apply); err != nil {
		return FollowedList{}, err
	}
	return s.Sources(ctx, caller, Nothing{})
}

// stopFollowingRun keeps a source from bringing straight back what is being undone.
func (e *edit) stopFollowingRun(run *memory.Ingest) error {
	if source, followed := strings.CutPrefix(run.Label, followLabel("")); followed && run.Automatic {
		return e.putSetting(sourcePrefix+source, "")
	}
	return nil
}
