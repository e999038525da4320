// Package hooks runs the user's commands on events.
package hooks

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cairn/backend/core"
	"cairn/backend/core/access"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// A Service has the use cases.
type Service struct {
	*core.System
	mu      sync.Mutex
	running map[string]*runner
}

// New returns the Service of an open vault.
func New(system *core.System) *Service {
	s := &Service{System: system, running: map[string]*runner{}}
	s.OnCommit(func(c core.Commit) {
		if c.After != c.Before {
			s.matchRunners()
		}
	})
	s.matchRunners()
	return s
}

const maxHooks = 20

func hooksOf(c *access.Catalog) (hooks []wire.Hook) {
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		var hook wire.Hook
		if strings.HasPrefix(key, settings.HookPrefix) && json.Unmarshal([]byte(c.Settings[key]), &hook) == nil {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// Hooks lists the commands that run on events.
func (s *Service) Hooks(_ context.Context, caller wire.Caller, _ wire.Nothing) (wire.HookList, error) {
	list := wire.HookList{Hooks: []wire.HookInfo{}}
	if err := caller.MustOwn(); err != nil {
		return list, err
	}
	for _, hook := range hooksOf(s.Catalog()) {
		list.Hooks = append(list.Hooks, s.describeHook(hook))
	}
	return list, nil
}

func (s *Service) describeHook(hook wire.Hook) (info wire.HookInfo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.running[hook.ID]; r != nil {
		info = r.info
	}
	info.Hook = hook
	if block := s.Catalog().BlockByID(hook.BlockID); block != nil {
		info.Block = block.Name
	}
	return info
}

func checkHook(req wire.HookRequest) error {
	if len(req.Command) == 0 || !filepath.IsAbs(req.Command[0]) {
		return memory.Errorf(memory.Invalid, "A hook needs the full path of a program.").WithHint("`cairn on` looks it up for you.")
	}
	if size := len(strings.Join(req.Command, " ")); size > memory.MaxLabelBytes {
		return wire.TooLarge("A hook's command", size, memory.MaxLabelBytes).WithHint("Put it in a script.")
	}
	return lists.FirstError(wire.InRange("number of events", len(req.Events), 1, len(wire.EventKinds)),
		lists.Each(req.Events, func(kind wire.EventKind) error { return wire.OneOf("kind of event", kind, wire.EventKinds...) }))
}

// AddHook has a command run on each later event. Adding the same one again changes nothing.
func (s *Service) AddHook(ctx context.Context, caller wire.Caller, req wire.HookRequest) (wire.HookInfo, error) {
	hook := wire.Hook{ID: memory.NewID().Short(), Events: slices.Compact(slices.Sorted(slices.Values(req.Events))), Command: req.Command}
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		if err := checkHook(req); err != nil {
			return err
		}
		if req.Block != "" {
			block, err := w.NamedBlock(req.Block, memory.Read)
			if err != nil {
				return err
			}
			hook.BlockID = block.ID
		}
		known := hooksOf(w.Catalog)
		if same := lists.Find(known, func(h *wire.Hook) bool {
			return h.BlockID == hook.BlockID && slices.Equal(h.Events, hook.Events) && slices.Equal(h.Command, hook.Command)
		}); same != nil {
			hook = *same
			return nil
		}
		if len(known) >= maxHooks {
			return memory.Errorf(memory.TooLarge, "A vault can have %d hooks.", maxHooks).WithHint("Remove one with `cairn on remove`.")
		}
		w.Undoable("Added the hook", hook.ID)
		encoded, err := json.Marshal(hook)
		if err != nil {
			return err
		}
		return w.PutSetting(settings.HookPrefix+hook.ID, string(encoded))
	})
	if err != nil {
		return wire.HookInfo{}, err
	}
	return s.describeHook(hook), nil
}

// RemoveHook stops a hook, and drops the events that wait for it.
func (s *Service) RemoveHook(ctx context.Context, caller wire.Caller, req wire.Target) (wire.HookList, error) {
	err := s.WriteAsOwner(ctx, caller, func(w *core.Writer) error {
		key := settings.HookPrefix + wire.CleanRef(req.Ref)
		if w.Settings[key] == "" {
			return memory.Errorf(memory.NotFound, "No hook has that id.").WithHint("`cairn on` lists them.")
		}
		w.Undoable("Removed the hook", wire.CleanRef(req.Ref))
		return w.PutSetting(key, "")
	})
	if err != nil {
		return wire.HookList{}, err
	}
	return s.Hooks(ctx, caller, wire.Nothing{})
}

// HookWarnings names the hooks whose last run failed.
func (s *Service) HookWarnings() (warnings []string) {
	for _, hook := range hooksOf(s.Catalog()) {
		if problem := s.describeHook(hook).Problem; problem != "" {
			warnings = append(warnings, "Hook "+hook.ID+" failed: "+problem+". Mend it, or run `cairn on remove "+hook.ID+"`.")
		}
	}
	return warnings
}
