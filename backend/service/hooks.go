package service

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/backend/memory"
)

const (
	hookPrefix = "hook/"
	maxHooks   = 20
)

// A Hook is a command that is given each of some events, as JSON on its standard input.
type Hook struct {
	ID     string      `json:"id"`
	Events []EventKind `json:"events"`
	// Command is the full path of a program, then its arguments. No shell reads it.
	Command []string `json:"command"`
	// BlockID, if set, keeps it to one Block.
	BlockID memory.ID `json:"block_id,omitempty"`
}

// A HookInfo is a hook, with how it has done since the vault was opened.
type HookInfo struct {
	Hook
	Block    string `json:"block,omitempty"`
	Runs     int    `json:"runs"`
	Failures int    `json:"failures"`
	// Problem says why its last run failed, if it did.
	Problem string `json:"problem,omitempty"`
}

// HookList is the result of Hooks and RemoveHook.
type HookList struct {
	Hooks []HookInfo `json:"hooks"`
}

func (c *catalog) hooks() []Hook {
	var hooks []Hook
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		var hook Hook
		if strings.HasPrefix(key, hookPrefix) && json.Unmarshal([]byte(c.Settings[key]), &hook) == nil {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// Hooks lists the commands that run on events.
func (s *Service) Hooks(_ context.Context, caller Caller, _ Nothing) (HookList, error) {
	list := HookList{Hooks: []HookInfo{}}
	if err := caller.mustOwn(); err != nil {
		return list, err
	}
	for _, hook := range s.currentCatalog().hooks() {
		list.Hooks = append(list.Hooks, s.describeHook(hook))
	}
	return list, nil
}

func (s *Service) describeHook(hook Hook) HookInfo {
	info := s.hooks.record(hook.ID)
	info.Hook = hook
	if block := s.currentCatalog().blockByID(hook.BlockID); block != nil {
		info.Block = block.Name
	}
	return info
}

// A HookRequest asks for a command to be run on events, of one Block if it names one.
type HookRequest struct {
	Events  []EventKind `json:"events"`
	Command []string    `json:"command"`
	Block   string      `json:"block,omitempty"`
}

func (req HookRequest) check() error {
	if len(req.Command) == 0 || !filepath.IsAbs(req.Command[0]) {
		return memory.Errorf(memory.Invalid, "A hook needs the full path of a program.").WithHint("`cairn on` looks it up for you.")
	}
	if size := len(strings.Join(req.Command, " ")); size > memory.MaxLabelBytes {
		return tooLarge("A hook's command", size, memory.MaxLabelBytes).WithHint("Put it in a script.")
	}
	errs := []error{inRange("number of events", len(req.Events), 1, len(EventKinds))}
	for _, kind := range req.Events {
		errs = append(errs, oneOf("kind of event", kind, EventKinds...))
	}
	return firstError(errs...)
}

// AddHook has a command run on each later event. Adding the same one again changes nothing.
func (s *Service) AddHook(ctx context.Context, caller Caller, req HookRequest) (HookInfo, error) {
	hook := Hook{ID: memory.NewID().Short(), Events: slices.Compact(slices.Sorted(slices.Values(req.Events))), Command: req.Command}
	err := s.changeAsOwner(ctx, caller, func(e *edit) error {
		if err := req.check(); err != nil {
			return err
		}
		if req.Block != "" {
			block, err := e.required(req.Block, memory.Read)
			if err != nil {
				return err
			}
			hook.BlockID = block.ID
		}
		known := e.hooks()
		if same := findIn(known, func(h *Hook) bool {
			return h.BlockID == hook.BlockID && slices.Equal(h.Events, hook.Events) && slices.Equal(h.Command, hook.Command)
		}); same != nil {
			hook = *same
			return nil
		}
		if len(known) >= maxHooks {
			return memory.Errorf(memory.TooLarge, "A vault can have %d hooks.", maxHooks).WithHint("Remove one with `cairn on remove`.")
		}
		encoded, err := json.Marshal(hook)
		return firstError(err, e.putSetting(hookPrefix+hook.ID, string(encoded)))
	})
	if err != nil {
		return HookInfo{}, err
	}
	return s.describeHook(hook), nil
}

// RemoveHook stops a hook, and drops the events that wait for it.
func (s *Service) RemoveHook(ctx context.Context, caller Caller, req Target) (HookList, error) {
	err := s.changeAsOwner(ctx, caller, func(e *edit) error {
		key := hookPrefix + cleanRef(req.Ref)
		if e.Settings[key] == "" {
			return memory.Errorf(memory.NotFound, "No hook has that id.").WithHint("`cairn on` lists them.")
		}
		return e.putSetting(key, "")
	})
	if err != nil {
		return HookList{}, err
	}
	return s.Hooks(ctx, caller, Nothing{})
}

func (s *Service) hookWarnings() (warnings []string) {
	for _, hook := range s.currentCatalog().hooks() {
		if problem := s.hooks.record(hook.ID).Problem; problem != "" {
			warnings = append(warnings, "Hook "+hook.ID+" failed: "+problem+". Mend it, or run `cairn on remove "+hook.ID+"`.")
		}
	}
	return warnings
}
